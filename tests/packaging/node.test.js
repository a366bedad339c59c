import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/run.js";
import { createProject, EXPECTED_USAGE_RESULT, PRINT_USAGE_SCRIPT, runCommand, runNodeForJson } from "./project.js";

const projectDirectory = createProject();
const STRICT_FLAGS = ["--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "false", "--target", "es2022"];
const runTsc = (...args) =>
  runCommand(projectDirectory, join(root, "node_modules", ".bin", "tsc"), [...STRICT_FLAGS, ...args]);

test("import runs a window", () => {
  assert.deepEqual(runNodeForJson(projectDirectory, "--eval", PRINT_USAGE_SCRIPT), EXPECTED_USAGE_RESULT);
});

test("require runs a window, of the same class as import's", () => {
  assert.deepEqual(runNodeForJson(projectDirectory, "require.cjs"), { slots: [9, 1, 4], isOneCopy: true });
});

test("the element can be imported on a server", () => {
  const printScript = 'import("./server.js").then(({ render }) => console.log(JSON.stringify(render())))';
  assert.equal(
    runNodeForJson(projectDirectory, "--eval", printScript),
    '<sliding-window values="9,1,4"></sliding-window>',
  );
});

test("every exported class has its own name", () => {
  const printScript = `for (const entry of ["", "/table", "/element"]) {
    for (const [name, value] of Object.entries(require("sliding-window-lab" + entry))) {
      if (/^[A-Z]/.test(name)) console.log(name, value.name);
    }
  }`;
  const lines = runCommand(projectDirectory, process.execPath, ["--eval", printScript]).trim().split("\n");
  assert.ok(lines.length >= 9);
  for (const line of lines) assert.match(line, /^(\w+) \1$/);
});

test("an uncaught error shows its name and message, and does not flood the terminal", () => {
  const script = 'new (require("sliding-window-lab").Engine)().query("SELECT")';
  const { stderr } = spawnSync(process.execPath, ["--eval", script], { cwd: projectDirectory, encoding: "utf8" });
  assert.match(stderr, /^QueryError: .*expected/m);
  assert.ok(stderr.length < 4000, `${stderr.length} characters`);
});

test("strict TypeScript compiles the library with no DOM or Node types, and the result runs", async () => {
  runTsc("--module", "nodenext", "--lib", "es2022", "--outDir", "compiled", "library.ts");
  const { use } = await import(pathToFileURL(join(projectDirectory, "compiled", "library.js")));
  assert.deepEqual(use(), [3, 8, 14, 8]);
});

test("strict TypeScript for a bundler knows the element and the script's global", () => {
  assert.equal(runTsc("--module", "preserve", "--lib", "es2022,dom", "--noEmit", "page.ts"), "");
});
