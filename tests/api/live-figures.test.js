// The live figures without a DOM. A static figure of the same tuples is the reference.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../../scripts/bundle.js";

const contents = `export * from "./entries/index.js";
  export { Attributes } from "./element/attributes.js";
  export { registry } from "./element/registry.js";
  export { memoryUsage } from "./lib/wasm.js";`;
const options = { stdin: { contents, resolveDir: "www" }, platform: "node", format: "esm", write: false };
const source = `${(await bundle({ ...options, minify: false })).outputFiles[0].text}\n//# sourceURL=figures.js`;
const { Attributes, memoryUsage, queryReports, registry } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);

async function createFigure(t, name, values, input) {
  const definition = await registry.parts[name]();
  for (const binary of definition.binaries) binary.start();
  const host = { step: 0, language: "en", refresh() {}, emit() {}, formatError: (error) => error.message };
  host.seek = (step) => Object.assign(host, { step });
  const figure = definition.create(host);
  t.after(() => figure.dispose());
  const configure = (changes, names = Object.keys(changes)) => {
    const attributes = new Attributes({ ...values, ...changes });
    return figure.configure({ attributes, input, changedNames: new Set(names), signal: t.signal });
  };
  await configure({}, [...definition.attributes, "input"]);
  const measureHeight = (panels, width) => {
    const view = { step: figure.lastStep, progress: 1, width, language: "en", controls: new Set() };
    return Math.round(figure.draw({ ...view, panels: new Set(panels), interactive: false }).height);
  };
  /** Returns the state of the static figure that Embed gives at `step`. */
  const getEmbeddedState = async (step) => {
    host.step = step;
    const attributes = { ...values, ...figure.getAttributes(), live: null };
    return (await createFigure(t, name, attributes)).figure.getState(Number(attributes.step));
  };
  return { figure, definition, host, configure, measureHeight, getEmbeddedState };
}

const createList = (length, createItem, start = 0) => Array.from({ length }, (_, index) => createItem(start + index));
const createValue = (index) => (index * 7919) % 101;
/** The key "rare" occurs once, so a partitioned window holds a tuple from long before the history. */
const createTuple = (index) => ({ t: index, k: index === 3 ? "rare" : "abc"[index % 3], v: createValue(index) });
const createDelayedTuple = (index) => ({ ...createTuple(index), t: index - (createValue(index) % 9) });

function pushInBatches(figure, items) {
  for (let start = 0, size = 1; start < items.length; start += size, size = ((size * 7) % 97) + 1)
    figure.push(items.slice(start, start + size));
}

const QUERY_CASES = [
  { query: "SELECT avg(v) FROM s [RANGE 2500]" },
  { query: "SELECT count(*), sum(v) FROM s", isUnbounded: true },
  { query: "SELECT k, max(v) FROM s [PARTITION BY k ROWS 3] GROUP BY k ORDER BY k" },
  { query: "SELECT sum(v) FROM s [ROWS 10 SLIDE 7]" },
  { query: "SELECT * FROM s [ROWS 4] WHERE v > 30" },
  { query: "SELECT histogram(v, 0, 100, 5) FROM s [RANGE 50]" },
  { query: "SELECT count(*) FROM s [TUMBLE 100]", slack: "4" },
];

for (const { isUnbounded, ...attributes } of QUERY_CASES) {
  test(`a live figure gives the whole feed's results in the height that it reserved: ${attributes.query}`, async (t) => {
    const tuples = createList(6000, attributes.slack ? createDelayedTuple : createTuple);
    const live = await createFigure(t, "query", { ...attributes, live: "", history: "50" });
    const { figure, definition } = live;
    const layouts = [
      [definition.defaultPanels, 900],
      [["arrival", "windows", "reports", "storage"], 900],
      [definition.defaultPanels, 328],
    ];
    const measureHeights = () => layouts.map((layout) => live.measureHeight(...layout));
    const initialHeights = measureHeights();
    for (const end of [1, 2, 5, 200, 6000]) {
      pushInBatches(figure, tuples.slice(figure.lastStep, end));
      // The element pads a picture that is shorter than at first, and would scale down one that is taller.
      const changes = measureHeights().map((height, index) => height - initialHeights[index]);
      assert.ok(
        changes.every((change) => change <= 0 && change > -8),
        `${changes} after ${end} tuples`,
      );
    }
    assert.deepEqual([figure.firstStep, figure.lastStep], [5950, 6000]);

    const queries = [{ text: attributes.query }];
    const disorder = attributes.slack && { slack: 4, order: "arrival" };
    const reference = await createFigure(
      t,
      "query",
      {},
      { streams: [{ name: "s", rows: tuples }], queries, ...disorder },
    );
    for (const step of [6000, 5950, 5977]) {
      const state = figure.getState(step);
      assert.deepEqual(state, reference.figure.getState(step));
      if (!isUnbounded)
        assert.deepEqual((await live.getEmbeddedState(step)).queries[0].current, state.queries[0].current);
    }
  });
}

test("a rejected push throws, and changes nothing", async (t) => {
  const { figure } = await createFigure(t, "query", { live: "", query: "SELECT sum(v) FROM s [RANGE 10 SECONDS]" });
  assert.throws(() => figure.push([{ v: 1 }]), { code: "unit-without-time" });
  assert.throws(() => figure.push([{ t: 1, v: "slow" }]), TypeError);
  assert.equal(figure.lastStep, 0);
  figure.push([{ t: 5, v: 1 }]);
  const state = figure.getState(1);
  const cyclic = { t: 9000 };
  cyclic.self = cyclic;
  const validTuples = createList(500, createTuple, 6);
  for (const invalidTuple of [null, "text", [], { v: 1 }, { t: new Date(9000) }, cyclic]) {
    assert.throws(() => figure.push([...validTuples, invalidTuple]), { name: "TypeError", message: /data\[500\]/ });
  }
  assert.throws(
    () => figure.push([...validTuples, { t: 9000, v: "slow" }]),
    ({ details }) => details.index === 500,
  );
  assert.throws(() => figure.push([...validTuples, { t: 4, v: 1 }]), { name: "LateTupleError", index: 500 });
  assert.throws(() => figure.push(validTuples, "other"), { code: "input-choice" });
  assert.deepEqual([figure.lastStep, figure.getState(1)], [1, state]);
  figure.push([{ t: 5, v: 2 }]);
  assert.deepEqual(figure.getState(2).queries[0].current.rows, [{ "sum(v)": 3 }]);
});

test("a push copies nested fields, reads ISO times, and may go to either stream of a join", async (t) => {
  const query = 'SELECT a.k AS k, b."req.ms" AS ms FROM a [RANGE 1 MINUTE] JOIN b [RANGE 1 MINUTE] ON a.k = b.k';
  const live = await createFigure(t, "query", { live: "", query });
  const tuple = { at: "2024-03-01T00:00:05Z", k: "x", req: { ms: 12 } };
  live.figure.push([{ at: "2024-03-01T00:00:00Z", k: "x" }]);
  live.figure.push([tuple], "b");
  tuple.req.ms = 99;
  const expected = { time: new Date("2024-03-01T00:00:05Z"), rows: [{ k: "x", ms: 12 }], size: 1 };
  assert.deepEqual(live.figure.getState(2).queries[0].current, expected);
  assert.deepEqual((await live.getEmbeddedState(2)).queries[0].current, expected);
});

test("live times keep their microseconds, and take the unit that their name gives", async (t) => {
  for (const [width, tuples] of [
    ["100 MICROSECONDS", ["000100", "000900"].map((fraction) => ({ t: `2024-03-01T00:00:00.${fraction}Z` }))],
    ["1 SECOND", [{ time_s: 1 }, { time_s: 3 }]],
  ]) {
    const live = await createFigure(t, "query", { live: "", query: `SELECT count(*) AS n FROM s [RANGE ${width}]` });
    live.figure.push(tuples);
    for (const state of [live.figure.getState(2), await live.getEmbeddedState(2)])
      assert.deepEqual(state.queries[0].current.rows, [{ n: 1 }]);
  }
});

test("an embed has the whole history once the overview shows it", async (t) => {
  const live = await createFigure(t, "query", { live: "", history: "2000", query: "SELECT max(v) FROM s [ROWS 2]" });
  pushInBatches(live.figure, createList(6000, createTuple));
  assert.ok((await live.getEmbeddedState(6000)).step < 1000);
  assert.ok(live.measureHeight(["overview"], 900) > 100);
  assert.ok((await live.getEmbeddedState(6000)).step > 2000);
});

test("a new query runs over the retained tuples, and the player stays on its tuple", async (t) => {
  const live = await createFigure(t, "query", { live: "", history: "50", query: "SELECT max(t) FROM s [ROWS 2]" });
  pushInBatches(live.figure, createList(6000, createTuple));
  live.host.step = 5990;
  await live.configure({ query: "SELECT min(t) AS oldest FROM s [ROWS 100]" });
  assert.deepEqual(live.figure.getState(live.host.step).queries[0].current.rows, [{ oldest: 5890 }]);
});

test("rows take the place of a table", async (t) => {
  const queries = [{ text: 'SELECT sum("req.ms") AS total FROM s [RANGE 2]' }];
  const rows = [4, 1, 3].map((time) => ({ time, req: { ms: 10 * time } }));
  const reports = await Array.fromAsync(queryReports({ streams: [{ name: "s", rows }], queries }, 0));
  assert.deepEqual(
    reports.map(({ rows }) => rows[0].total),
    [10, 40, 70],
  );
  const { figure } = await createFigure(t, "query", {}, { streams: [{ name: "s", rows: [], time: "time" }], queries });
  assert.equal(figure.lastStep, 0);
  await assert.rejects(createFigure(t, "query", {}, { streams: [{ name: "s", rows: [1] }], queries }), /rows\[0\]/);
});

const VALUE_CASES = [
  ["models", {}, createValue],
  ["models", { mode: "queue" }, (index) => (index > 20 && index % 2 ? "-" : createValue(index))],
  ...["deque", "two-stacks", "two-heaps"].map((algorithm) => ["algorithm", { algorithm }, createValue]),
  ["algorithm", { algorithm: "dgim" }, (index) => createValue(index) % 2],
];

for (const [name, attributes, createItem] of VALUE_CASES) {
  test(`a live ${name} figure matches a static one, given ${JSON.stringify(attributes)}`, async (t) => {
    const values = createList(attributes.mode ? 30_000 : 5000, createItem);
    const live = await createFigure(t, name, { ...attributes, live: "", history: "50" });
    const { figure, definition } = live;
    const initialHeight = live.measureHeight(definition.defaultPanels ?? definition.panels, 900);
    pushInBatches(figure, values);
    for (const item of [Number.NaN, null, {}, "a b"]) assert.throws(() => figure.push([1, item]), /data\[1\]/);
    assert.deepEqual([figure.firstStep, figure.lastStep], [values.length - 50, values.length]);
    const height = live.measureHeight(definition.defaultPanels ?? definition.panels, 900);
    if (!attributes.mode) assert.equal(height, initialHeight);

    const reference = await createFigure(t, name, { ...attributes, values: values.join() });
    const getContents = ({ result, circular, vector }) => result ?? [vector.slots, !attributes.mode && circular.slots];
    for (const step of [figure.lastStep, figure.firstStep]) {
      const view = { step, language: "en", panels: new Set(definition.panels) };
      assert.deepEqual(figure.getState(step), reference.figure.getState(step));
      assert.equal(figure.getCaption(view), reference.figure.getCaption(view));
      // DGIM's buckets depend on the whole feed.
      if (attributes.algorithm !== "dgim")
        assert.deepEqual(getContents(await live.getEmbeddedState(step)), getContents(figure.getState(step)));
    }
  });
}

for (const [name, attributes, createItem] of [
  ["query", { query: "SELECT k, avg(v) FROM s [RANGE 1000] GROUP BY k", slack: "4" }, createDelayedTuple],
  ["models", {}, createValue],
  ["algorithm", {}, createValue],
]) {
  test(`the memory of a live ${name} figure does not grow with its feed`, async (t) => {
    const { figure } = await createFigure(t, name, { ...attributes, live: "", history: "100" });
    const measureBytesAfter = (tupleCount) => {
      while (figure.lastStep < tupleCount) figure.push(createList(500, createItem, figure.lastStep));
      gc();
      return process.memoryUsage().heapUsed + memoryUsage().live;
    };
    const tupleCount = name === "query" ? 60_000 : 600_000;
    const initialBytes = measureBytesAfter(tupleCount / 4);
    assert.ok(measureBytesAfter(tupleCount) - initialBytes < 2 ** 21);
  });
}

test("a live feed in Unix milliseconds has dates in its caption", async (t) => {
  const { figure } = await createFigure(t, "query", { live: "", query: "SELECT sum(v) FROM s [RANGE 3 SECONDS]" });
  figure.push([{ t: 1740823279800, v: 1 }]);
  assert.match(figure.getCaption({ step: 1, language: "en", panels: new Set() }), /2025-03-01 10:01:19\.800/);
});
