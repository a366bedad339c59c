import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";

/** Pushes one tuple at each of `times`, and returns the query and the bounds of each reported window. */
function runQuery(window, times, { origin, timeUnit, reportsSlices } = {}) {
  const engine = new Engine({ timeUnit, keepTuples: true });
  const query = engine.query(`SELECT count(*) AS n FROM s [${window}]`, { origin, closed: "left" });
  if (reportsSlices) query.reportSlices();
  const reportedBounds = [];
  query.subscribe(() => {
    const { from, to, size } = query.windows()[0].reported;
    if (size > 0) reportedBounds.push([from, to]);
  });
  for (const t of times) engine.push("s", { t });
  engine.end();
  return { query, reportedBounds };
}

test("listed window bounds equal the bounds that the engine reports", () => {
  for (const [window, times, options] of [
    ["RANGE 6 SLIDE 4", [-7, -3, 1, 5], { origin: 1 }],
    ["RANGE 0.3 SLIDE 0.1", [0.15, 0.35, 0.55]],
    [`RANGE ${1000 / 60} SLIDE ${1000 / 60}`, [101, 118, 135]],
    ["RANGE 2 MINUTES SLIDE 1 MINUTE", [10, 70], { timeUnit: "s" }],
  ]) {
    const { query, reportedBounds } = runQuery(window, times, options);
    // A left-closed window that ends at the first time does not contain it.
    const bounds = query.listWindowBounds(times[0], times.at(-1), 1, 100).filter(({ to }) => to > times[0]);
    assert.deepEqual(
      bounds.map(({ from, to }) => [from, to]),
      reportedBounds,
      window,
    );
  }
});

test("stride and limit select window indices", () => {
  const { query } = runQuery("RANGE 6 SLIDE 2", [0]);
  assert.deepEqual(query.listWindowBounds(-7, 100, 3, 2), [
    { index: -3, from: -12, to: -6 },
    { index: 0, from: -6, to: 0 },
  ]);
});

test("the slice length is the greatest common divisor of range and slide", () => {
  const { reportedBounds } = runQuery("RANGE 0.6 SLIDE 0.4", [0.1, 0.5], { reportsSlices: true });
  assert.deepEqual(reportedBounds.flat(), [0, 0.2, 0.4, 0.6]);
});
