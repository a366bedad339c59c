// ISTREAM and DSTREAM, exact results, and the state that a query retains.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { createSubscribedQuery } from "../support/engine.js";
import { createRandom } from "../support/random.js";

const createSequence = (length) => Float64Array.from({ length }, (_, index) => index);
const listRows = (reports) => reports.flatMap(({ rows }) => rows);

test("ISTREAM and DSTREAM see a row that expires and returns", () => {
  for (const [text, rowCount] of [
    ["ISTREAM k FROM s [RANGE 5]", 3],
    ["DSTREAM k FROM s [RANGE 5]", 2],
    ["ISTREAM k FROM s [RANGE 5] GROUP BY k", 3],
    ["ISTREAM k FROM s [RANGE 5] ORDER BY k LIMIT 1", 3],
    ["ISTREAM a.k AS k FROM s [NOW] AS a, s [NOW] AS b WHERE a.k = b.k", 3],
    ["ISTREAM k FROM s [ROWS 1]", 1],
  ]) {
    const { engine, reports } = createSubscribedQuery(`SELECT ${text}`);
    engine.pushAll("s", { t: [0, 1000, 2000], k: ["a", "a", "a"] });
    assert.deepEqual(listRows(reports), Array(rowCount).fill({ k: "a" }), text);
  }
});

test("the mean of equal values is that value", () => {
  const random = createRandom(51);
  for (const x of [21.7, 0.1, 1e-310, 1.7e308, ...Array.from({ length: 20 }, () => random.next())]) {
    const { engine, reports } = createSubscribedQuery("SELECT ISTREAM avg(x) AS mean FROM s [ROWS 7]");
    engine.pushAll("s", { x: Array(100).fill(x) });
    assert.deepEqual(listRows(reports), [{ mean: x }]);
  }
});

test("repeating contents are no change, with keepTuples or an observer too", () => {
  const pattern = [21.7, 0.3, 19.1, 1e3 / 3, 7.77, 20.2, 0.01];
  const t = createSequence(700);
  for (const window of ["ROWS 7", "ROWS 14 SLIDE 7", "TUMBLE 7", "RANGE 35 SLIDE 7", "RANGE 21 SLIDE 1", "RANGE 7"]) {
    for (const mode of ["default", "keepTuples", "observed"]) {
      const text = `SELECT ISTREAM sum(x), avg(x), variance(x), stddev_pop(x) FROM s [${window}]`;
      const options = window.startsWith("RANGE") ? { closed: "right" } : {};
      const { engine, reports } = createSubscribedQuery(text, options, { keepTuples: mode === "keepTuples" });
      if (mode === "observed") engine.observe(() => {});
      engine.pushAll("s", { t, x: t.map((time) => pattern[time % 7]) });
      assert.deepEqual(listRows(reports.filter(({ time }) => time > 50)), [], `${window}, ${mode}`);
    }
  }
});

test("an observer that is added late gets an expire for each enter", () => {
  for (const window of ["TUMBLE 5", "RANGE 7 SLIDE 3", "SESSION 2"]) {
    const { engine } = createSubscribedQuery(`SELECT sum(t) FROM s [${window}]`);
    engine.pushAll("s", { t: [1, 2] });
    const tuples = { enter: [], expire: [] };
    engine.observe(({ type, tuple }) => tuples[type]?.push(tuple));
    engine.pushAll("s", { t: [3, 5, 6, 12] });
    engine.advanceTo(100);
    assert.deepEqual(tuples, { enter: [2, 3, 4, 5], expire: [2, 3, 4, 5] }, window);
    assert.equal(engine.stats().tuples, 0);
  }
});

test("a session's summary and an ISTREAM filter run in flat memory", () => {
  const t = createSequence(100_000);
  for (const [text, rows] of [
    ["SELECT count(*) AS n FROM s [SESSION 5]", [{ n: 100_000 }]],
    ["SELECT last(x) AS x FROM s [PARTITION BY k SESSION 5]", [{ x: 99_999 }]],
    ["SELECT ISTREAM x FROM s WHERE x > 0", [{ x: 99_999 }]],
    ["SELECT ISTREAM x FROM s", [{ x: 99_999 }]],
  ]) {
    const engine = new Engine({ memoryLimit: 200_000 });
    const query = engine.query(text);
    engine.pushAll("s", { t, x: t, k: t.map((time) => time % 2) });
    assert.ok(engine.stats().tuples <= 1, text);
    engine.end();
    assert.deepEqual(query.current().rows, rows, text);
  }
});

test("LIMIT over many groups gives the first rows of the whole result", () => {
  const random = createRandom(52);
  for (const order of ["", "ORDER BY total DESC", "ORDER BY n, k DESC"]) {
    const engine = new Engine();
    const text = `SELECT k, sum(x) AS total, count(*) AS n FROM s [RANGE 300] GROUP BY k HAVING total <> 3 ${order}`;
    const [wholeQuery, limitedQuery] = [text, `${text} LIMIT 3`].map((queryText) => engine.query(queryText));
    for (let t = 0; t < 3000; t += random.chance(0.002) ? 290 : 1) {
      engine.push("s", { t, k: random.int(0, 400), x: random.int(0, 9) });
      if (random.chance(0.1))
        assert.deepEqual(limitedQuery.current().rows, wholeQuery.current().rows.slice(0, 3), order);
    }
  }
});
