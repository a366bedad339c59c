import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { CircularWindow, Engine, memoryUsage, Rolling, VectorWindow } from "sliding-window-lab";
import { createIsolatedTest } from "./isolated-test.js";

const test = createIsolatedTest(import.meta.url);
const ROUNDS = 20;
/** Extra initial rounds, during which the runtime's internal tables and JIT code stop growing. */
const WARM_UP_ROUNDS = 10;
const VALUES = new Float64Array(32);

async function measureUsageAfterGc() {
  // Finalizers run in a task after the collection, and leave garbage of their own.
  for (let pass = 0; pass < 4; pass++) {
    gc();
    await setImmediate();
  }
  return { ...memoryUsage(), heap: process.memoryUsage().heapUsed };
}

function createWindow(index) {
  if (index % 3 === 0) {
    const stream = new Rolling({ rows: 16, aggregate: index % 2 ? "median" : "mean" });
    stream.push(index);
    return stream;
  }
  const instance = new (index % 2 ? CircularWindow : VectorWindow)(16);
  instance.pushAll(VALUES);
  instance.push(index);
  return instance;
}

function createEngine(index) {
  const instance = new Engine();
  const query = instance.query("SELECT key, max(t) FROM s [RANGE 5] GROUP BY key");
  query.subscribe(() => instance.time);
  instance.push("s", { t: index, key: `k${index}` });
  return instance;
}

const sharedEngine = new Engine();

function createQuery(index) {
  const instance = sharedEngine.query(`SELECT max(field${index}) FROM s [ROWS ${index + 1}]`);
  sharedEngine.push("s", { [`field${index}`]: 1 });
  return instance;
}

for (const [description, count, create, isDisposed] of [
  ["windows, disposed of,", 1_000_000, createWindow, true],
  ["windows, only dropped,", 1_000_000, createWindow, false],
  ["engines, disposed of,", 40_000, createEngine, true],
  ["engines, only dropped,", 40_000, createEngine, false],
  ["queries of one engine", 40_000, createQuery, true],
]) {
  test(`${count} ${description} leave memory flat`, 400, async () => {
    const usages = [];
    for (let index = 0; index < count + (WARM_UP_ROUNDS * count) / ROUNDS; index++) {
      const instance = create(index);
      if (isDisposed) instance.dispose();
      if ((index + 1) % (count / ROUNDS) === 0) usages.push(await measureUsageAfterGc());
    }
    const [baselineUsage, finalUsage] = [usages[1], usages.at(-1)];
    const usageJson = JSON.stringify(usages);
    assert.ok(finalUsage.live <= baselineUsage.live + 10_000, usageJson);
    assert.ok(finalUsage.reserved <= baselineUsage.reserved * 1.1, usageJson);
    assert.ok(finalUsage.heap <= usages[WARM_UP_ROUNDS + 1].heap + 1_000_000, usageJson);
  });
}

test("long texts reserve at most 1.5 times the memoryLimit", 400, () => {
  const memoryLimit = 16_000_000;
  const engine = new Engine({ memoryLimit });
  engine.query("SELECT id, last(body) FROM s GROUP BY id");
  const bytesBefore = memoryUsage().reserved;
  assert.throws(
    () => {
      for (let id = 0; id < 1000; id++) engine.push("s", { id, body: "x".repeat(50_000) });
    },
    { name: "LimitError" },
  );
  assert.ok(memoryUsage().reserved - bytesBefore <= 1.5 * memoryLimit);
});
