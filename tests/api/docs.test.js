// Runs every ```js block of the README and the docs as a module. A line that ends in `; // => value`
// is asserted. Blocks marked ```js browser need a page, and the browser tests cover them.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../../", import.meta.url);
const pages = [
  "README.md",
  ...readdirSync(new URL("docs", root)).flatMap((file) => (file.endsWith(".md") ? [`docs/${file}`] : [])),
];
const readPage = (page) => readFileSync(new URL(page, root), "utf8");

function assertShown(actual, expected) {
  // Typed arrays are otherwise compared by their bytes, and NaN has many.
  const normalize = (value) => (ArrayBuffer.isView(value) ? [value.constructor, ...value] : value);
  assert.deepEqual(normalize(actual), normalize(expected));
}

function toModuleSource(example) {
  const code = example
    .replace(/^\s*(?:(?:const|let) (\w+) = )?(.+); \/\/ => (.+)$/gm, (line, name, actual, expected) =>
      name ? `${line}\nassertShown(${name}, ${expected});` : `assertShown(${actual}, ${expected});`,
    )
    .replace(/(?<=from )"(sliding-window-lab[^"]*)"/g, (_, name) => JSON.stringify(import.meta.resolve(name)));
  return `import assert from "node:assert/strict";\n${assertShown}\n${code}`;
}

const getAnchor = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d -]/gu, "")
    .replaceAll(" ", "-");

for (const page of pages) {
  [...readPage(page).matchAll(/^```js\n(.*?)^```/gms)].forEach(([, example], index) => {
    test(`${page}: example ${index + 1} gives what it shows`, async () => {
      assert.match(example, /; \/\/ => /, "an example shows at least one result");
      await import(`data:text/javascript,${encodeURIComponent(toModuleSource(example))}`);
    });
  });

  test(`${page}: its links resolve`, () => {
    for (const [, path, anchor] of readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = new URL(path, new URL(page, root));
      assert.ok(existsSync(target), path);
      const anchors = anchor && [...readPage(target).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => getAnchor(heading));
      assert.ok(!anchor || anchors.includes(anchor), `${path}#${anchor}`);
    }
  });
}
