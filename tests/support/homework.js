import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/run.js";

export const readAnswersFixture = (name) => readFileSync(join(root, "tests/fixtures/answers", name), "utf8");

/** Creates a temporary directory with `files`, and returns functions that run the CLI in it and read its files. */
export function createCourse(t, files) {
  const directory = mkdtempSync(join(tmpdir(), "homework-"));
  t.after(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  const options = { cwd: directory, encoding: "utf8" };
  return {
    directory,
    runCli: (line) => spawnSync(process.execPath, [join(root, "dist/cli.js"), ...line.split(" ")], options),
    readFile: (name) => readFileSync(join(directory, name), "utf8"),
  };
}
