// Each figure's SVG, compared with a stored one. UPDATE_SNAPSHOTS=1 rewrites the snapshots; review the diff.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, openFigures } from "../support/figures.js";

const session = useBrowser();
const snapshotDirectory = new URL("../fixtures/snapshots/", import.meta.url);

const createQueryAttributes = (text, extraAttributes = "") => `figure="query" query="${text}" ${extraAttributes}`;
const createAlgorithmAttributes = (name, step) => `figure="algorithm" algorithm="${name}" step="${step}"`;
const OUT_OF_ORDER_ATTRIBUTES = 'order="arrival" slack="2" data="t,page\n1,A\n3,B\n7,C\n4,D\n6,E\n9,F"';
const ORDERS_ATTRIBUTE = 'data="[o]\nt,item\n1,tea\n3,jam\n8,tea\n[p]\nt,item\n2,tea\n5,jam\n9,jam"';

/** Each case is `[attributes, toSVG options?]`. */
const CASES = {
  models: ['window-width="4" values="3,1,4,1,5,9" step="5"'],
  "models-moving": ['panels="contest" step="8"', { progress: 0.5, theme: "dark" }],
  "models-narrow": ['panels="stream vector ring pointers caption" step="7"', { width: 328, lang: "zh" }],
  queue: ['mode="queue" window-width="2" values="A,B,-,C,D" step="5"'],
  race: ['figure="race"'],
  query: ['figure="query" step="7"'],
  "query-slide": ['figure="query" panels="query stream result caption" step="7"', { width: 1280, height: 600 }],
  partitions: [
    createQueryAttributes("SELECT key, sum(value) FROM s [PARTITION BY key ROWS 2] GROUP BY key", 'step="8"'),
  ],
  join: [
    createQueryAttributes(
      "SELECT o.item FROM o [RANGE 4] JOIN p [RANGE 4] ON o.item = p.item",
      `step="4" ${ORDERS_ATTRIBUTE}`,
    ),
  ],
  hopping: [
    createQueryAttributes("SELECT sum(value) FROM s [RANGE 6 SLIDE 2]", 'closed="left" panels="windows" step="8"'),
  ],
  sessions: [createQueryAttributes("SELECT count(*) FROM s [SESSION 2]", 'panels="windows overview" step="10"')],
  arrival: [
    createQueryAttributes(
      "SELECT count(*) FROM s [TUMBLE 5]",
      `panels="arrival windows" step="6" ${OUT_OF_ORDER_ATTRIBUTES}`,
    ),
  ],
  lateness: [
    createQueryAttributes(
      "SELECT count(*) FROM s [TUMBLE 2]",
      `panels="arrival windows" step="6" allowed-lateness="1" ${OUT_OF_ORDER_ATTRIBUTES}`,
    ),
  ],
  deque: [createAlgorithmAttributes("deque", 12)],
  "two-stacks": [createAlgorithmAttributes("two-stacks", 9)],
  "two-heaps": [createAlgorithmAttributes("two-heaps", 14)],
  dgim: [createAlgorithmAttributes("dgim", 23)],
  exercise: ['figure="exercise" seed="7" step="3"'],
};

test("each figure matches its SVG snapshot", async (t) => {
  const cases = Object.entries(CASES);
  const page = await openFigures(session, t, cases.map(([, [attributes]]) => buildTag(attributes)).join(""));
  const svgs = await page.$$eval(
    "sliding-window",
    (figures, options) =>
      figures.map((figure, index) => figure.toSVG(undefined, { width: 960, theme: "light", ...options[index] })),
    cases.map(([, [, options]]) => options),
  );
  for (const [index, [name]] of cases.entries()) {
    const file = new URL(`${name}.svg`, snapshotDirectory);
    // One element per line keeps diffs readable.
    const svg = `${svgs[index].replace(/>\s*<(?!\/?tspan|\/text)/g, ">\n<")}\n`;
    if (process.env.UPDATE_SNAPSHOTS) {
      mkdirSync(snapshotDirectory, { recursive: true });
      writeFileSync(file, svg);
    }
    await t.test(name, () => assert.equal(svg, readFileSync(file, "utf8")));
  }
});
