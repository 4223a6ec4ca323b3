"""The JavaScript runners."""

from phionyx_gate.observe.toolchains.javascript.tools.tool import TestTool

VITEST = TestTool(
    "vitest",
    "vitest",
    "node {node} {script} {files} {own} --reporter={probe}/vitest-reporter.mjs"
    " --run --bail=0 --passWithNoTests --allowOnly --no-cache {coverage}",
    dropped=r"-[uw]|--(no-)?(watch|ui|open|update|bail|run|cache|coverage(\.enabled)?|passWithNoTests|changed)",
    dropped_with_value=r"--(reporter|outputFile[\w.-]*|coverage\.(?!enabled)[\w.-]+)",
    valued=r"-c|--(config|environment|maxWorkers|mode|pool|project|testTimeout|typecheck\.\w+)",
    tasks=("run", "watch", "dev", ""),
    all_files="run",
    by_paths="run {paths}",
    by_imports="related {paths}",
    traced="--coverage.enabled=true --coverage.provider=custom"
    " --coverage.customProviderModule={probe}/vitest-coverage.mjs",
    untraced="--coverage.enabled=false",
    scripts=("vitest/vitest.mjs",),
)
JEST = TestTool(
    "jest",
    "jest",
    "node {node} {script} {own} --reporters={probe}/jest-reporter.cjs --cacheDirectory={cache}/jest --coverage=false"
    " --ci --bail=0 --passWithNoTests --testLocationInResults --watchman=false --forceExit {coverage} {files}",
    dropped=r"-[uwbo]|--(no-)?(watch\w*|updateSnapshot|bail|json|ci|cache|coverage|collectCoverage|passWithNoTests)"
    r"|--onlyChanged",
    dropped_with_value=r"--(reporters|outputFile|coverage[A-Z]\w*|changedSince|cacheDirectory)",
    valued=r"-c|--(config|env|maxWorkers|testTimeout)",
    by_paths="--runTestsByPath {paths}",
    by_imports="--findRelatedTests {paths}",
    traced="--testRunner={probe}/jest-runner.cjs",
    scripts=("jest/bin/jest.js",),
)
MOCHA = TestTool(
    "mocha",
    "_?mocha",
    "node {node} {script} {own} --require {probe}/mocha-reporter.cjs --reporter {probe}/mocha-reporter.cjs"
    " --no-bail --no-watch --no-parallel --no-forbid-only --exit",
    dropped=r"-[bwp]|--(no-)?(bail|watch|parallel|forbid-only|exit)",
    dropped_with_value=r"-[ROj]|--(reporter|reporter-options?|jobs|watch-files|watch-ignore)",
    scripts=("mocha/bin/mocha.js", "mocha/bin/mocha"),
)
NODE = TestTool(
    "node --test",
    "node",
    "node {node} --require {probe}/node-child.cjs --test --test-reporter={probe}/node-reporter.cjs {own}",
    dropped=r"--watch|--test-update-snapshots|--experimental-test-coverage",
    dropped_with_value=r"--test-(reporter|coverage-)[\w-]*",
    tasks=("--test",),
    module="node:test",
    collects=("**/test-*.*",),
)
BUN = TestTool(
    "bun test",
    "bun",
    "bun test --no-install {own} {files}",
    dropped=r"-u|--(watch|hot|update-snapshots|bail|coverage|dots|only-failures|changed|parallel)",
    dropped_with_value=r"--(reporter[\w-]*|coverage-[\w-]+)",
    valued=r"-[rt]|--(preload|timeout|test-name-pattern|env-file|conditions|retry|max-concurrency)",
    tasks=("test",),
    by_paths="{paths}",
    module="bun:test",
    collects=("**/*[._]{test,spec}.*",),
)
PLAYWRIGHT = TestTool(
    "playwright",
    "playwright",
    "node {node} {script} test {files} {own} --reporter={probe}/playwright-reporter.cjs"
    " --retries=0 --pass-with-no-tests",
    dropped=r"-[xu]|--(ui|debug|headed|update-snapshots|forbid-only|last-failed|only-changed)",
    dropped_with_value=r"-c|--(config|reporter|retries|max-failures|ui-host|ui-port)",
    valued=r"-[gj]|--(project|grep|grep-invert|workers|timeout|trace)",
    tasks=("test",),
    by_paths="{patterns}",
    scripts=("@playwright/test/cli.js", "playwright/cli.js"),
)

TOOLS = (VITEST, JEST, MOCHA, NODE, BUN, PLAYWRIGHT)
"""Where a package names none and has several, the first is taken."""
