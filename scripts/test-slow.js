// The slow tier: the 2 GiB limit tests, the leak tests, the packaging tests, and the fuzzers on binaries with overflow checks.

import { join } from "node:path";
import { packTarball } from "../tests/packaging/project.js";
import { findBrowser } from "../tests/support/find-browser.js";
import { install, root, run } from "./run.js";
import { runTestFiles, SLOW_TEST_FILES } from "./test-files.js";

const FUZZERS = [
  "api/query-language",
  "api/query-properties",
  "api/event-time-properties",
  "api/rolling",
  "stress/random-calls",
];

findBrowser("chromium");
run("node scripts/build.js");
install(join(root, "tests", "packaging"));
process.env.TARBALL = packTarball();
runTestFiles(SLOW_TEST_FILES);

run("node scripts/build-checked.js");
runTestFiles(
  FUZZERS.map((name) => `tests/${name}.test.js`),
  "--import ./tests/support/checked.js",
);
