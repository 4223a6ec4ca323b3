// A reporter for Jest.
"use strict";
const { write } = require("./report.cjs");

const state = (status) => (status === "passed" || status === "failed" ? status : "skipped");

module.exports = class {
  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const test of testResults) {
      write("test", {
        file,
        titles: [...test.ancestorTitles, test.title],
        state: state(test.status),
        line: test.location?.line,
        milliseconds: test.duration,
        message: test.failureMessages[0],
        stack: test.failureMessages.join("\n"),
      });
    }
    if (testExecError && !/must contain at least one test/.test(testExecError.message)) {
      write("file", { file, state: "failed", stack: `${testExecError.stack ?? ""}\n${failureMessage}` });
    }
  }

  onRunComplete(_, { runExecError }) {
    if (!runExecError) write("end");
  }
};
