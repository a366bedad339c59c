// The Node test files of the two tiers. `npm test` runs the fast tier, and `npm run test:slow` the slow one.

import { globSync } from "node:fs";
import { root, run } from "./run.js";

const SLOW_PATTERNS = ["tests/packaging/*.test.js", "tests/stress/{figures,leaks,limits}.test.js"];

export const SLOW_TEST_FILES = globSync(SLOW_PATTERNS, { cwd: root });
export const FAST_TEST_FILES = globSync("tests/{api,browser,reference,stress}/*.test.js", {
  cwd: root,
  exclude: SLOW_PATTERNS,
});

export function runTestFiles(files, flags = "") {
  run(`node --expose-gc ${flags} --test --test-reporter=spec --test-concurrency=2 ${files.join(" ")}`);
}
