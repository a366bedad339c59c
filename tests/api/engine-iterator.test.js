import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, LimitError } from "sliding-window-lab";

const collectTotals = (query) => Array.fromAsync(query, ({ rows }) => rows[0].total);
const SUM = "SELECT sum(v) AS total FROM s [ROWS 2]";

for (const [name, stop] of Object.entries({
  "engine.end": (engine) => engine.end(),
  "engine.dispose": (engine) => engine.dispose(),
  "query.dispose": (_, query) => query.dispose(),
})) {
  test(`each loop yields every report, and finishes after ${name}`, async () => {
    const engine = new Engine();
    const query = engine.query(SUM);
    const loops = [collectTotals(query), collectTotals(query)];
    engine.pushAll("s", { t: [1, 2], v: [1, 2] });
    await new Promise(setImmediate);
    engine.push("s", { t: 3, v: 4 });
    stop(engine, query);
    for (const loop of loops) assert.deepEqual(await loop, [1, 3, 6]);
    assert.deepEqual(await collectTotals(query), []);
  });
}

test("a loop receives the last window, also when a subscriber ends the streams", async () => {
  const engine = new Engine();
  const totals = collectTotals(engine.query("SELECT sum(v) AS total FROM s [TUMBLE 10]"));
  engine.query("SELECT v FROM s [ROWS 1] WHERE v = 5").subscribe(({ rows }) => rows.length > 0 && engine.end());
  engine.pushAll("s", { t: [1, 2, 11], v: [1, 2, 5] });
  assert.deepEqual(await totals, [3, 5]);
});

test("return resolves a pending read, and leaves the query running", async () => {
  const engine = new Engine();
  const query = engine.query(SUM);
  const iterator = query[Symbol.asyncIterator]();
  const pendingRead = iterator.next();
  await iterator.return();
  engine.push("s", { t: 1, v: 7 });
  assert.equal((await pendingRead).done, true);
  assert.equal((await iterator.next()).done, true);
  assert.deepEqual(query.current().rows, [{ total: 7 }]);
});

test("100,000 reports may wait, and one more is a LimitError", async () => {
  const pushReports = (length) => {
    const engine = new Engine();
    const totals = collectTotals(engine.query(SUM));
    const values = Float64Array.from({ length }, (_, index) => index);
    engine.pushAll("s", { t: values, v: values });
    engine.end();
    return totals;
  };
  assert.equal((await pushReports(100_000)).length, 100_000);
  await assert.rejects(pushReports(100_001), { name: "LimitError", code: "reports-waiting" });
});

test("a loop throws the error that stops its query", async () => {
  const engine = new Engine({ memoryLimit: 2 ** 20 });
  const query = engine.query("SELECT k, count(*) AS total FROM s [TUMBLE 1000000] GROUP BY k");
  const totals = collectTotals(query);
  for (let t = 0; engine.queries.length > 0; t++) engine.push("s", { t, k: `key ${t}` });
  await assert.rejects(totals, LimitError);
  await assert.rejects(collectTotals(query), LimitError);
});
