import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/run.js";

/** The directories of www, lowest layer first. Each may import only from itself and from lower layers. */
const LAYERS = [
  ["lib", "draw"],
  ["tasks", "i18n"],
  ["table", "element"],
  ["figures", "embed"],
  ["entries", "render"],
  ["site", "cli"],
];

const getDirectory = (path) => path.split(sep)[0];
const getLayerIndex = (path) => LAYERS.findIndex((layer) => layer.includes(getDirectory(path)));

test("imports between the directories of www go only to lower layers", () => {
  const cwd = join(root, "www");
  const files = globSync("*/**/*.ts", { cwd, exclude: ["examples/**"] });
  assert.deepEqual(new Set(files.map(getDirectory)), new Set(LAYERS.flat()));
  // Type-only and dynamic imports count too.
  const imports = files.flatMap((file) =>
    (readFileSync(join(cwd, file), "utf8").match(/(?<=(?:from |import ?\(?)")\.[^"]*/g) ?? [])
      .map((specifier) => ({ file, target: join(dirname(file), specifier) }))
      .filter(({ target }) => getDirectory(target) !== getDirectory(file)),
  );
  assert.ok(imports.length > 100);
  assert.deepEqual(
    imports.filter(({ file, target }) => getLayerIndex(target) >= getLayerIndex(file)),
    [],
  );
});
