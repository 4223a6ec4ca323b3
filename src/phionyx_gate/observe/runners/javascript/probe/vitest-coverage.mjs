// A coverage provider for Vitest that only measures reach, so that none need be installed.
import { createRequire } from "node:module";
import { resolve } from "node:path";

// This file is run from a copy, away from the others.
const reach = createRequire(process.env.CLAIM_GATE_PROBE + "/")("./reach.cjs");
const nothing = () => {};

export default {
  startCoverage: reach.start,
  takeCoverage: reach.take,
  stopCoverage: nothing,
  getProvider() {
    let options, vitest;
    return {
      name: "reach",
      initialize(context) {
        vitest = context;
        options = { ...(vitest._coverageOptions ?? vitest.config.coverage), reporter: [] };
      },
      resolveOptions: () => options,
      onAfterSuiteRun({ coverage, projectName, testFiles = [] }) {
        const project = vitest.projects.find(({ config }) => config.name === projectName) ?? vitest;
        for (const file of testFiles) reach.report(resolve(project.config.root, file), coverage);
      },
      clean: nothing,
      generateCoverage: nothing,
      reportCoverage: nothing,
    };
  },
};
