import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/run.js";
import {
  createProject,
  createTempDirectory,
  EXPECTED_USAGE_RESULT,
  PRINT_USAGE_SCRIPT,
  runCommand,
  runNodeForJson,
} from "../packaging/project.js";

/** A repository of the working tree, so that changes are tested before they are committed. */
function createSnapshotRepository() {
  const repository = createTempDirectory();
  const files = runCommand(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((file) => file && existsSync(join(root, file)))) {
    cpSync(join(root, file), join(repository, file));
  }
  const runGit = (...args) =>
    runCommand(repository, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  runGit("init");
  runGit("add", "--all");
  runGit("commit", "--no-gpg-sign", "--message", "Snapshot");
  return repository;
}

test("installing from a git URL builds the library and the site", () => {
  // The sources are the same, so the checkout's compiled dependencies can be reused.
  const CARGO_TARGET_DIR = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const projectDirectory = createProject(["--allow-git=root", `git+${pathToFileURL(createSnapshotRepository())}`], {
    CARGO_TARGET_DIR,
  });
  assert.deepEqual(runNodeForJson(projectDirectory, "--eval", PRINT_USAGE_SCRIPT), EXPECTED_USAGE_RESULT);
  for (const file of ["site/index.html", "dist/types/lib/index.d.ts", "../.bin/sliding-window-lab"]) {
    assert.ok(existsSync(join(projectDirectory, "node_modules", "sliding-window-lab", file)), file);
  }
});
