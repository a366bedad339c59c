// The query figure with lateness judged by window, without a DOM.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../../scripts/bundle.js";

const contents = `export * from "./entries/index.js";
  export { Attributes } from "./element/attributes.js";
  export { registry } from "./element/registry.js";
  export { QueryExecution } from "./figures/query/execution.js";
  export { listSpans } from "./figures/query/spans.js";
  export { resolveInput } from "./figures/query/streams.js";`;
const options = { stdin: { contents, resolveDir: "www" }, platform: "node", format: "esm", write: false };
const source = `${(await bundle({ ...options, minify: false })).outputFiles[0].text}\n//# sourceURL=figures.js`;
const { Attributes, listSpans, QueryExecution, registry, resolveInput } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);
const definition = await registry.parts.query();
for (const binary of definition.binaries) binary.start();

const TIMES = [1, 3, 2, 6, 4, 7, 9, 10, 13, 11, 8, 14];
const DATA = `t,page\n${TIMES.map((time, index) => `${time},${"ACBEDFHIKJGL"[index]}`).join("\n")}`;
const TUMBLE = "SELECT count(*) AS n FROM s [TUMBLE 5]";

async function createFigure(t, values) {
  const host = { step: 0, language: "en", refresh() {}, emit() {}, formatError: (error) => error.message };
  const figure = definition.create(host);
  t.after(() => figure.dispose());
  const attributes = new Attributes({ data: DATA, order: "arrival", query: TUMBLE, ...values });
  await figure.configure({ attributes, changedNames: new Set(definition.attributes), signal: t.signal });
  return figure;
}

test("each query has its own allowed-lateness and emit, and its own count of dropped tuples", async (t) => {
  const query = Array(4).fill(TUMBLE).join(";");
  const figure = await createFigure(t, {
    query,
    "allowed-lateness": "none none 2 4",
    emit: "final changes final final",
  });
  const { refused, queries } = figure.getState(12);
  assert.deepEqual([refused, queries.map((state) => state.refused)], [4, [4, 2, 1, 0]]);
  assert.deepEqual(figure.getState(5).queries[2].reports, [
    { time: 5, rows: [{ n: 4 }], timing: "late", replaces: [] },
  ]);
  // Tuple 9 is dropped by the first query only, and tuple 10 by all but the last.
  assert.deepEqual(queries[1].windows[0].retained[0].tuples, [7, 9, 8, 11]);
  assert.deepEqual(queries[0].windows[0].tuples, [7, 8, 11]);
});

test("allowed-lateness takes a unit, and an invalid value is an error that names it", async (t) => {
  const figure = await createFigure(t, { "time-unit": "s", "allowed-lateness": "4 seconds" });
  assert.equal(figure.getState(12).refused, 0);
  await assert.rejects(createFigure(t, { "allowed-lateness": "1 2" }), /allowed-lateness/);
  await assert.rejects(createFigure(t, { "allowed-lateness": "-1" }), /allowedLateness/);
  await assert.rejects(createFigure(t, { emit: "always" }), /emit.*final, changes/);
  await assert.rejects(createFigure(t, { "allowed-lateness": "0", query: "SELECT * FROM s [ROWS 2]" }), /TUMBLE/);
});

test("the caption tells a straggler, a correction, an expiry, a drop and a merge apart", async (t) => {
  const figure = await createFigure(t, { "allowed-lateness": "2" });
  const getCaption = (step) => figure.getCaption({ step, language: "en", panels: new Set() });
  assert.match(getCaption(3), /behind the watermark, but joins \[0, 5\), still open/);
  assert.match(getCaption(5), /is late, .* \[0, 5\) reports n = 4, which replaces n = 3/);
  assert.match(getCaption(6), /\[0, 5\) expires/);
  assert.match(getCaption(8), /moves to 10\. \[5, 10\) reports n = 3/);
  assert.match(getCaption(11), /is dropped: its window \[5, 10\) has expired/);
  const query = "SELECT count(*) AS n FROM s [SESSION 3]";
  const sessions = await createFigure(t, { query, data: "t\n0\n6\n20\n3", "allowed-lateness": "30" });
  assert.match(
    sessions.getCaption({ step: 4, language: "en", panels: new Set() }),
    /merges \[0, 3\] and \[6, 9\] into \[0, 9\]/,
  );
});

test("a live figure with allowed-lateness takes tuples out of order", async (t) => {
  const figure = await createFigure(t, { live: "", order: undefined, "allowed-lateness": "2", history: "50" });
  const tuples = Array.from({ length: 4800 }, (_, index) => ({ t: TIMES[index % 12] + 15 * Math.floor(index / 12) }));
  for (let start = 0; start < tuples.length; start += 100) figure.push(tuples.slice(start, start + 100));
  const { refused, queries } = figure.getState(4800);
  assert.deepEqual([refused, queries[0].windows[0].retained[0].tuples], [400, [4795, 4797, 4796, 4799]]);
});

for (const window of ["TUMBLE 4", "RANGE 6 SLIDE 2", "SESSION 1", "PARTITION BY k SESSION 3"]) {
  test(`at each step, every bar of [${window}] has the whole result of its own tuples`, () => {
    let checkedCount = 0;
    for (const [seed, emit] of ["final", "changes", "final", "changes"].entries()) {
      const rows = Array.from({ length: 24 }, (_, index) => ({
        t: 10 + Math.round(1.5 * index) - ((((index + seed) * 7919) % 101) % 9),
        k: "ab"[((index * 31) % 7) % 2],
      }));
      const text = `SELECT k, count(*) AS n FROM s [${window}] GROUP BY k`;
      const queries = [{ text, closed: "left", allowedLateness: 2 * seed, emit }];
      const execution = new QueryExecution(
        resolveInput({ streams: [{ name: "s", rows }], queries, order: "arrival", end: true }),
      );
      Array.from(execution.build(0));
      for (let step = 1; step <= rows.length + 1; step++) {
        const snapshot = execution.getSnapshot(step);
        const spans = listSpans(execution, snapshot, 0, [-100, 100]).filter(({ tuples }) => tuples.length > 0);
        for (const { to, state, tuples, report } of spans) {
          const isExpired = step > rows.length || (state !== "open" && to + 2 * seed <= snapshot.eventTime);
          assert.equal(state === "expired", isExpired);
          assert.equal(!report, state === "open" && emit === "final");
          if (!report) continue;
          const groups = Object.entries(Object.groupBy(tuples, (tuple) => rows[tuple].k));
          assert.deepEqual(
            Object.fromEntries(report.revision.rows.map(({ k, n }) => [k, n])),
            Object.fromEntries(groups.map(([k, members]) => [k, members.length])),
          );
          checkedCount++;
        }
        const drawnTuples = new Set(spans.flatMap(({ tuples }) => tuples));
        assert.equal(drawnTuples.size, Math.min(step, rows.length) - execution.timeline.lateTuples.count(step));
      }
      execution.dispose();
    }
    assert.ok(checkedCount > 100);
  });
}
