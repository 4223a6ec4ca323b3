// A coverage provider for Vitest that only measures reach, so that none need be installed.
import { createRequire } from "node:module";

// This file is run from a copy, away from the others.
const reach = createRequire(process.env.CLAIM_GATE_PROBE + "/")("./reach.cjs");
const nothing = () => {};

export default {
  startCoverage: reach.start,
  takeCoverage: reach.take,
  stopCoverage: nothing,
  getProvider() {
    let options;
    return {
      name: "reach",
      initialize: (vitest) => (options = { ...(vitest._coverageOptions ?? vitest.config.coverage), reporter: [] }),
      resolveOptions: () => options,
      onAfterSuiteRun: ({ coverage, testFiles = [] }) => testFiles.forEach((file) => reach.report(file, coverage)),
      clean: nothing,
      generateCoverage: nothing,
      reportCoverage: nothing,
    };
  },
};
