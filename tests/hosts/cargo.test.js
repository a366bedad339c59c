import assert from "node:assert/strict";
import { test } from "node:test";
import { root } from "../../scripts/run.js";
import { runCommand } from "../packaging/project.js";

test("cargo packages the crates, with only their sources, and builds those packages", () => {
  runCommand(root, "cargo", ["package", "--allow-dirty"]);
  const files = runCommand(root, "cargo", ["package", "--allow-dirty", "--list"]).trim().split("\n");
  const nonSourceFiles = files.filter((file) => !/^(.*\.rs|Cargo\..*|\.cargo_vcs_info\.json)$/.test(file));
  assert.deepEqual(nonSourceFiles.sort(), ["LICENSE", "LICENSE", "LICENSE", "README.md"]);
});
