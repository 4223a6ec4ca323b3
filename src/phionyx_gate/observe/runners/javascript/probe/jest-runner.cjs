// Jest's own test runner, with the reach of each test file measured around it.
"use strict";
const { realpathSync } = require("node:fs");
const reach = require("./reach.cjs");

const circus = ["jest-cli", "jest-config", "jest-circus/runner"].reduce(
  (from, name) => require.resolve(name, { paths: [from] }),
  realpathSync(process.env.CLAIM_GATE_PROGRAM),
);
const run = require(circus);
reach.start();

module.exports = async (globalConfig, config, environment, runtime, file, ...rest) => {
  try {
    return await (run.default ?? run)(globalConfig, config, environment, runtime, file, ...rest);
  } finally {
    reach.report(file, reach.take());
  }
};
