import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/run.js";

const sources = readdirSync(join(root, "www"), { recursive: true })
  .filter((file) => file.endsWith(".ts") && !/generated|checked/.test(file))
  .map((file) => join(root, "www", file));

/** Imports of types count too. */
function getImports(file) {
  const paths = readFileSync(file, "utf8").match(/(?<=(?:from |import ?\(?)")\.[^"?]*(?=\.js")/g) ?? [];
  return paths.map((path) => `${join(dirname(file), path)}.ts`).filter((path) => sources.includes(path));
}

test("no module of www imports itself through others", () => {
  const [visited, cycles] = [new Set(), []];
  function visit(file, importStack) {
    if (importStack.includes(file))
      cycles.push([...importStack.slice(importStack.indexOf(file)), file].join(" → ").replaceAll(root, ""));
    else if (!visited.has(file)) {
      for (const dependency of getImports(file)) visit(dependency, [...importStack, file]);
      visited.add(file);
    }
  }
  for (const file of sources) visit(file, []);
  assert.ok(visited.size > 100);
  assert.deepEqual(cycles, []);
});
