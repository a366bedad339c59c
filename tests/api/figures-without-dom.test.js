// Every figure is configured and drawn in Node, where there is no DOM.

import assert from "node:assert/strict";
import { test } from "node:test";
import { getDirectiveClass } from "lit/directive-helpers.js";
import { bundle } from "../../scripts/bundle.js";

const contents = `export * from "./entries/index.js";
  export { Attributes } from "./element/attributes.js";
  export { readOptions } from "./element/options.js";
  export { FIGURE_NAMES, registry } from "./element/registry.js";`;
// The "node" platform selects Lit's build that loads without a document.
const options = { stdin: { contents, resolveDir: "www" }, platform: "node", format: "esm", write: false };
const source = `${(await bundle({ ...options, minify: false })).outputFiles[0].text}\n//# sourceURL=figures.js`;
const { Attributes, FIGURE_NAMES, readOptions, registry } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);

const OUT_OF_ORDER = { order: "arrival", slack: "2", data: "t,page\n1,A\n3,B\n7,C\n4,D\n6,E\n9,F" };
const TWO_STREAMS = "[o]\nt,item\n1,tea\n3,jam\n8,tea\n[p]\nt,item\n2,tea\n5,jam\n9,jam";

/** The attributes to test for each figure, in addition to its defaults. */
const CASES = {
  models: [{ mode: "queue", "window-width": "2", values: "A,B,-,C,D" }],
  race: [{ tuple: "small" }],
  query: [
    { query: "SELECT key, sum(value) FROM s [PARTITION BY key ROWS 2] GROUP BY key" },
    { query: "SELECT o.item FROM o [RANGE 4] JOIN p [RANGE 4] ON o.item = p.item", data: TWO_STREAMS },
    { query: "SELECT count(*) FROM s [SESSION 2]" },
    { query: "SELECT count(*) FROM s [TUMBLE 5]", ...OUT_OF_ORDER },
  ],
  exercise: [{ seed: "7", sheet: "worksheet" }],
  code: ["vector-push", "ring-get", "queue-push", "window-max"].map((challenge) => ({ challenge })),
  algorithm: ["deque", "two-stacks", "two-heaps", "dgim"].map((algorithm) => ({ algorithm })),
};

/** Concatenates a Lit template's strings and values. Listeners and `nothing` give no text. */
function flattenTemplate(value) {
  if (Array.isArray(value)) return value.map(flattenTemplate).join("");
  // `guard` defers drawing to a callback, which must run without a DOM too.
  const Directive = getDirectiveClass(value);
  if (Directive) return flattenTemplate(new Directive({}).render(...value.values));
  if (value?.strings) return String.raw({ raw: value.strings }, ...value.values.map(flattenTemplate));
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

async function configureFigure(t, definition, attributes) {
  for (const binary of definition.binaries ?? []) binary.start();
  const host = { step: 0, language: "en", refresh() {}, emit() {}, formatError: (error) => error.message };
  const figure = definition.create(host);
  t.after(() => figure.dispose());
  const changedNames = new Set([...definition.attributes, "input"]);
  await figure.configure({ attributes, input: undefined, changedNames, signal: t.signal });
  return figure;
}

for (const name of FIGURE_NAMES) {
  for (const values of [{}, ...CASES[name]]) {
    test(`the ${name} figure draws with no DOM, given ${JSON.stringify(values)}`, async (t) => {
      for (const global of ["document", "window", "Element"]) assert.ok(!(global in globalThis), global);
      const definition = await registry.parts[name]();
      const attributes = new Attributes(values);
      const { panels: defaultPanels, controls } = readOptions(attributes, definition);
      const figure = await configureFigure(t, definition, attributes);
      const layouts = [
        { width: 960, progress: 1, language: "en", panels: defaultPanels },
        { width: 328, progress: 0.5, language: "zh", panels: new Set(definition.panels) },
        { width: 850, height: 400, progress: 1, language: "en", panels: defaultPanels },
      ];
      const steps = new Set([0, figure.lastStep >> 1, figure.lastStep]);
      for (const layout of layouts) {
        const renderedMarkups = new Set();
        for (const step of steps) {
          const view = { ...layout, step, controls, interactive: false };
          const { height, body } = figure.draw(view);
          const markup = flattenTemplate(body);
          assert.ok(height > 0);
          assert.match(markup, /<text/);
          assert.doesNotMatch(markup, /NaN/);
          assert.equal(figure.getState(step).step, step);
          assert.equal(typeof figure.getCaption(view), "string");
          renderedMarkups.add(markup);
        }
        assert.equal(renderedMarkups.size, steps.size, "each step has a different picture");
        assert.ok(figure.getTitle(layout.language));
      }
    });
  }
}
