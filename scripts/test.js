import { readdirSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "../tests/support/find-browser.js";
import { install, root, run } from "./run.js";
import { FAST_TEST_FILES, runTestFiles } from "./test-files.js";

const EXAMPLES = readdirSync(join(root, "examples")).map((file) => file.replace(".rs", ""));

// A missing browser is reported before the long build, not after it.
findBrowser("chromium");

run("node scripts/build.js");
run("cargo fmt --all --check");
run("cargo clippy --workspace --all-targets -- -D warnings");
run("cargo clippy --target wasm32-unknown-unknown -- -D warnings");
run("biome ci --error-on-warnings");
run("cargo test");
run("cargo doc --no-deps");
for (const example of EXAMPLES) run(`cargo run --quiet --example ${example}`);

install(join(root, "tests", "reference"));
runTestFiles(FAST_TEST_FILES);
