// A reporter for Vitest, from version 1 on.
import report from "./report.cjs";

const STATES = { pass: "passed", fail: "failed" };

function describe([error] = []) {
  if (!error) return {};
  const message = `${error.name ?? "Error"}: ${error.message}`;
  const told = [error.actual, error.expected].every((value) => value === undefined || message.includes(value));
  const source = error.loc?.file ?? error.id;
  const frames = error.stacks?.map((frame) => `    at ${frame.file}:${frame.line}:${frame.column}`) ?? [];
  if (source && error.loc?.line) frames.unshift(`    at ${source}:${error.loc.line}`);
  return {
    message: told || !error.diff ? message : `${message}\n${error.diff}`,
    stack: [message, error.diff ?? "", ...(frames.length ? frames : [error.stack])].join("\n"),
  };
}

function writeTasks(file, parent, above, inherited) {
  for (const task of parent.tasks) {
    const titles = [...above, task.name];
    const { state, errors, duration: milliseconds } = task.result ?? {};
    if (task.tasks) {
      if (errors?.length && !task.tasks.length) {
        report.write("test", { file, titles, state: "failed", ...describe(errors) });
      }
      writeTasks(file, task, titles, errors?.length ? errors : inherited);
    } else {
      // The tests under a hook that threw are marked as skipped, though nobody chose to skip them.
      const failure = errors?.length ? errors : inherited;
      const outcome = inherited && task.mode !== "todo" ? "failed" : (STATES[state] ?? "skipped");
      const fields = { file, titles, line: task.location?.line, milliseconds };
      report.write("test", { ...fields, state: outcome, ...describe(failure) });
    }
  }
}

export default class {
  written = new Set();

  onInit(vitest) {
    for (const { config } of [vitest, ...vitest.projects]) {
      config.snapshotOptions.updateSnapshot = "none";
      config.includeTaskLocation = true;
    }
  }

  writeFile(task) {
    if (this.written.has(task.id)) return;
    this.written.add(task.id);
    const errors = task.result?.errors?.length ? task.result.errors : undefined;
    const file = task.filepath;
    const ended = ["pass", "fail", "skip", "todo"].includes(task.result?.state ?? task.mode);
    if (errors && !task.tasks.length) report.write("file", { file, state: "failed", ...describe(errors) });
    else if (ended) writeTasks(file, task, [], errors);
    else report.write("left", { file });
  }

  onTestModuleEnd(module) {
    this.writeFile(module.task);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(modules.map((module) => module.task), errors);
  }

  onFinished(tasks = [], errors = []) {
    if (this.ended) return;
    this.ended = true;
    for (const task of tasks) this.writeFile(task);
    for (const error of errors) {
      report.write("file", { file: error.VITEST_TEST_PATH ?? process.cwd(), state: "failed", ...describe([error]) });
    }
    report.write("end");
  }
}
