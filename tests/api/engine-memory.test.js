import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, LimitError, memoryUsage } from "sliding-window-lab";
import { createSubscribedQuery, MODELS } from "../support/engine.js";
import { createRandom } from "../support/random.js";
import { generateArbitraryQuery, generateQuery, generateSteps, SESSION_KINDS } from "../support/random-queries.js";

const createSequence = (length, from = 0) => Float64Array.from({ length }, (_, index) => from + index);
const createLimitedEngine = (text) => createSubscribedQuery(text, {}, { memoryLimit: 100_000 });

/** Calls `push` until it throws a LimitError, and returns the number of accepted tuples. */
function pushUntilLimit(push) {
  let count = 0;
  assert.throws(() => {
    for (; count < 10_000; count++) push(count);
  }, LimitError);
  return count;
}

test("a text larger than the limit is rejected alone, and a full window takes texts of any other size", () => {
  const { engine, query } = createLimitedEngine("SELECT text FROM s [ROWS 2]");
  const push = (length) => engine.push("s", { text: "x".repeat(length) });
  [1, 2].forEach(push);
  assert.throws(() => push(200_000), { name: "LimitError", code: "memory-limit" });
  [90_000, 50_000, 3, 4].forEach(push);
  assert.deepEqual(query.current().rows, [{ text: "xxx" }, { text: "xxxx" }]);
});

test("at the limit, a tuple that frees memory is accepted", () => {
  for (const window of ["[ROWS 2]", "[RANGE 5]", "[TUMBLE 5]", "[SESSION 5]", ""]) {
    const { engine } = createLimitedEngine(`SELECT sum(t) FROM s ${window}`);
    engine.stream("s", { slack: 10_000 });
    const bufferedCount = pushUntilLimit((t) => engine.push("s", { t }));
    assert.equal(engine.stats().held, bufferedCount, window);
    engine.push("s", { t: 50_000 });
    assert.equal(engine.stats().held, 1, window);
  }
  const { engine } = createLimitedEngine("SELECT * FROM s [PARTITION BY key ROWS 1]");
  const keyCount = pushUntilLimit((key) => engine.push("s", { key }));
  engine.push("s", { key: 0 });
  assert.equal(engine.stats().tuples, keyCount);
});

test("allocated memory stays within 1.5 times the limit", () => {
  const partitioned = Array.from(
    { length: 10 },
    (_, index) => `SELECT id, sum(t), max(t) FROM s [PARTITION BY id ROWS ${index + 1}] GROUP BY id`,
  );
  const body = "x".repeat(50_000);
  for (const [texts, createTuple] of [
    [["SELECT id, last(body) FROM s GROUP BY id"], (t) => ({ t, id: t, body })],
    [["SELECT last(body) FROM s GROUP BY id", "SELECT body FROM s [ROWS 2]"], (t) => ({ t, id: t, body })],
    [["SELECT count(body) FROM s [RANGE 20]"], (t) => ({ t, body: "x".repeat(200 * t) })],
    [partitioned, (t) => ({ t, id: t })],
    [new Array(10).fill("SELECT id, sum(t) FROM s GROUP BY id"), (t) => ({ t, id: t })],
    [new Array(4).fill("SELECT id, sum(t) FROM s [TUMBLE 1000000] GROUP BY id"), (t) => ({ t, id: t })],
    [new Array(4).fill("SELECT sum(t) FROM s [PARTITION BY id SESSION 1000000]"), (t) => ({ t, id: t })],
    [["SELECT count(*) FROM s [PARTITION BY id SESSION 1000000]"], (t) => ({ t, id: t })],
  ]) {
    for (const memoryLimit of [1_000_000, 1_200_000, 1_400_000, 1_700_000]) {
      using engine = new Engine({ memoryLimit });
      for (const text of texts) engine.query(text);
      const bytesBefore = memoryUsage().live;
      let [peakBytes, errorCount] = [0, 0];
      for (let t = 0; errorCount < 50 && engine.queries.length === texts.length; t++) {
        try {
          engine.push("s", createTuple(t));
        } catch (error) {
          assert.ok(error instanceof LimitError);
          errorCount++;
        }
        peakBytes = Math.max(peakBytes, memoryUsage().live - bytesBefore);
      }
      assert.ok(peakBytes > 0.6 * memoryLimit && peakBytes <= 1.5 * memoryLimit, `${texts[0]}: ${peakBytes}`);
    }
  }
});

test("a full engine admits a tuple that closes sessions, or that expires another stream's tuples", () => {
  const sessionEngine = new Engine({ memoryLimit: 100_000 });
  // With three queries, none has half of the limit, which would stop it.
  for (let index = 0; index < 3; index++)
    sessionEngine.query("SELECT median(t), last(body) FROM s [PARTITION BY k SESSION 5]");
  pushUntilLimit((k) => sessionEngine.push("s", { t: 0, k, body: "x".repeat(5000) }));
  sessionEngine.push("s", { t: 100, k: -1 });
  assert.deepEqual(
    sessionEngine.queries[0].windows()[0].sessions.map(({ key }) => key),
    [[-1]],
  );

  const { engine } = createLimitedEngine("SELECT t FROM quiet [RANGE 5]");
  const query = engine.query("SELECT t FROM s [RANGE 5]");
  engine.push("s", { t: 0 });
  const count = pushUntilLimit(() => engine.push("quiet", { t: 1 }));
  assert.throws(() => engine.push("s", { t: 2 }), LimitError);
  assert.deepEqual([engine.time, engine.stats().tuples], [1, count + 1]);
  engine.push("s", { t: 100 });
  assert.deepEqual([query.current().rows, engine.stats().tuples], [[{ t: 100 }], 1]);
});

test("a batch larger than the limit passes through a small window, and clones leave the count unchanged", () => {
  const { engine } = createLimitedEngine("SELECT count(DISTINCT body) FROM s [ROWS 2]");
  for (let round = 0; round < 20; round++) {
    using _clone = engine.clone();
    engine.pushAll("s", { body: Array.from({ length: 50 }, (_, index) => String(index).padEnd(10_000)) });
  }
  const { bytes } = engine.stats();
  assert.ok(bytes > 20_000 && bytes < 50_000, String(bytes));
});

test("a query whose own state outgrows the limit stops alone", () => {
  for (const text of ["count(DISTINCT url) FROM s", "median(t) FROM s", "count(*) FROM s GROUP BY url"]) {
    const engine = new Engine({ memoryLimit: 100_000 });
    const [largeQuery, smallQuery] = [`SELECT ${text}`, "SELECT count(*) AS n FROM s [ROWS 10]"].map((queryText) =>
      engine.query(queryText),
    );
    const errors = [];
    largeQuery.subscribeColumns(
      () => {},
      ({ name, code }) => errors.push([name, code]),
    );
    const t = createSequence(20_000);
    engine.pushAll("s", { t, url: Array.from(t, (time) => `/page/${time}`) });
    assert.deepEqual([errors, engine.queries], [[["LimitError", "state-too-large"]], [smallQuery]], text);
    assert.deepEqual([smallQuery.current(), engine.stats().tuples], [{ time: 19_999, rows: [{ n: 10 }] }, 10]);
  }
});

test("texts that only a query's state holds count as its own, so it stops alone", () => {
  for (const text of [
    "id, last(body) FROM s GROUP BY id",
    "count(DISTINCT body) FROM s",
    "count(*) FROM s GROUP BY body",
    "id, first(body) FROM s [TUMBLE 100000] GROUP BY id",
    "count(*) FROM s [SESSION 5] GROUP BY body",
    "count(*) FROM s [PARTITION BY body SESSION 100000]",
  ]) {
    for (const length of [30, 64, 2000, 50_000]) {
      using engine = new Engine({ memoryLimit: 1_000_000 });
      const errorCodes = [];
      engine.query(`SELECT ${text}`).subscribeColumns(
        () => {},
        ({ code }) => errorCodes.push(code),
      );
      for (let id = 0; errorCodes.length === 0; id++) engine.push("s", { t: id, id, body: String(id).padEnd(length) });
      assert.deepEqual(errorCodes, ["state-too-large"], `${text}, ${length}`);
    }
  }
});

test("queries that grow on the tuples which a full window admits stop until the engine is within 1.5 times its limit", () => {
  using engine = new Engine({ memoryLimit: 1_000_000 });
  const windowQuery = engine.query("SELECT max(t) AS newest FROM s [ROWS 10]");
  const errorCodes = [];
  for (let index = 0; index < 10; index++) {
    engine.query("SELECT ISTREAM t, sum(t) FROM s GROUP BY t").subscribeColumns(
      () => {},
      ({ code }) => errorCodes.push(code),
    );
  }
  for (let t = 0; t < 10_000; t++) {
    engine.push("s", { t });
    assert.ok(engine.stats().bytes <= 1_500_000, `at ${t}`);
  }
  assert.deepEqual(errorCodes, new Array(10).fill("state-too-large"));
  assert.deepEqual(windowQuery.current().rows, [{ newest: 9999 }]);
});

test("small tuples evict the large ones that overfilled a ROWS window", () => {
  using engine = new Engine({ memoryLimit: 4_000_000 });
  const query = engine.query("SELECT count(body) AS n, last(body) AS body FROM s [ROWS 1000]");
  for (let index = 0; index < 1000; index++) engine.push("s", { body: "" });
  pushUntilLimit((index) => engine.push("s", { body: String(index).padEnd(50_000) }));
  for (let index = 0; index < 1000; index++) engine.push("s", { body: `line ${index}` });
  assert.deepEqual(query.current().rows, [{ n: 1000, body: "line 999" }]);
  assert.ok(engine.stats().bytes < 1_000_000);
});

test("one tuple that opens very many windows stops its query before it exhausts memory", () => {
  for (const grouping of ["", "GROUP BY x"]) {
    using engine = new Engine({ memoryLimit: 1_000_000 });
    const text = `SELECT histogram(x, 0, 1, 10000) FROM s [RANGE 100000 SLIDE 1] ${grouping}`;
    engine.query(text, { closed: "left", allowedLateness: 0 });
    const { reserved } = memoryUsage();
    assert.throws(() => engine.push("s", { t: 0, x: 0.5 }), { code: "state-too-large" });
    assert.ok(memoryUsage().reserved - reserved < 100_000_000);
  }
});

test("random queries under a tight limit pass it by one batch at most, and leave nothing behind", () => {
  const random = createRandom(31);
  const startRandomQuery = (engine) => {
    const createSessionQuery = () =>
      generateQuery(random, { kinds: [random.pick(SESSION_KINDS)], slide: 0, aggregate: "sum(X)" });
    const { text, options } = random.chance(0.2)
      ? createSessionQuery()
      : generateArbitraryQuery(random, random.pick([1, 1, 2]));
    const subscribeMethod = random.pick(["subscribe", "subscribeColumns"]);
    engine.query(text, options)[subscribeMethod](
      () => random.chance(0.02) && random.pick(engine.queries).dispose(),
      () => {},
    );
  };
  let rejectionCount = 0;
  for (let round = 0; round < 300; round++) {
    const memoryLimit = random.int(10_000, 20_000);
    const engine = new Engine({ memoryLimit, model: random.pick(MODELS), keepTuples: random.chance(0.3) });
    engine.stream("s", { slack: random.pick([0, 3, 20]), onRefused() {} });
    for (let count = 0; count < 3; count++) startRandomQuery(engine);
    const tuples = generateSteps(random, 80).flatMap(({ tuple }) => tuple ?? []);
    while (tuples.length > 0) {
      try {
        engine.pushAll("s", tuples.splice(0, random.int(1, 9)));
      } catch (error) {
        assert.equal(error.code, "memory-limit");
        rejectionCount++;
      }
      if (random.chance(0.2)) startRandomQuery(engine);
      for (const query of engine.queries) query.windows();
      // The first batch of each new query allocates its pages and buffers.
      assert.ok(engine.stats().bytes <= 1.5 * memoryLimit + 20_000, String(engine.stats().bytes));
    }
    engine.end();
    for (const query of engine.queries) query.dispose();
    const { tuples: storedCount, bytes, storages } = engine.stats();
    assert.deepEqual([storedCount, bytes, storages], [0, 0, 0]);
    engine.dispose();
  }
  assert.ok(rejectionCount > 100);
});

test("a filter stores only what passes, and a periodic summary no tuples, unless they are to be kept", () => {
  const t = createSequence(1000, 0.5);
  for (const [text, storedCount] of [
    ["SELECT t FROM s WHERE t < 10", 10],
    ["SELECT sum(t), avg(t), variance(t), max(t), first(t), count(*) FROM s [RANGE 2000 SLIDE 100]", 0],
    ["SELECT median(t) FROM s [RANGE 2000 SLIDE 100]", 1000],
  ]) {
    const [defaultResult, keepTuplesResult] = [false, true].map((keepTuples) => {
      const { engine, query } = createSubscribedQuery(text, {}, { keepTuples });
      engine.pushAll("s", { t });
      return [engine.stats().tuples, query.windows()[0].size, query.current().rows.length];
    });
    assert.deepEqual([defaultResult, keepTuplesResult[0]], [[storedCount, ...keepTuplesResult.slice(1)], 1000], text);
  }
});

test("memory is given back after a burst, and after a stream's last query", () => {
  const t = createSequence(50_000).map((index) => index / 50_000);
  const burst = { t, key: Array.from(t, String) };
  for (const text of [
    "SELECT median(t), count(DISTINCT key), first(key) FROM s [RANGE 5]",
    "SELECT key, sum(t) FROM s [RANGE 5] GROUP BY key",
    "SELECT ISTREAM key, sum(t) FROM s [TUMBLE 5] GROUP BY key",
    "SELECT DSTREAM * FROM s [RANGE 5]",
    "SELECT count(*) FROM s [PARTITION BY key SESSION 5]",
    "SELECT sum(a.t) FROM s [RANGE 5] AS a, s [RANGE 5] AS b WHERE a.key = b.key",
  ]) {
    const engine = new Engine();
    const bytesBefore = memoryUsage().live;
    const query = engine.query(text);
    engine.pushAll("s", burst);
    const peakBytes = memoryUsage().live - bytesBefore;
    for (const t of [100, 200]) engine.push("s", { t, key: "last" });
    const bytesAfter = memoryUsage().live - bytesBefore;
    assert.ok(bytesAfter < 60_000 && peakBytes > 2_000_000, `${text}: ${peakBytes}, then ${bytesAfter}`);
    engine.pushAll("s", { ...burst, t: t.map((time) => time + 200) });
    query.dispose();
    assert.ok(memoryUsage().live - bytesBefore < 30_000, `${text}: ${memoryUsage().live - bytesBefore}`);
    engine.dispose();
  }
});

test("an idle interval stops no query, and ticks without subscribers are skipped", () => {
  const engine = new Engine({ timeUnit: "ms" });
  const text = "SELECT k, count(*) AS n FROM s [RANGE 1 DAY SLIDE 1 SECOND] GROUP BY k";
  const [subscribedQuery, unsubscribedQuery] = [text, text].map((queryText) => engine.query(queryText));
  let rows = 0;
  subscribedQuery.subscribeColumns(({ times }) => {
    rows += times.length;
  });
  engine.pushAll("s", { t: createSequence(20, 1), k: createSequence(20) });
  engine.push("s", { t: 15 * 3_600_000 + 1, k: 0 });
  assert.deepEqual([rows, unsubscribedQuery.current()], [20 * 15 * 3600, subscribedQuery.current()]);

  subscribedQuery.dispose();
  const unboundedQuery = engine.query("SELECT count(*) AS n FROM s [RANGE UNBOUNDED SLIDE 1]");
  engine.push("s", { t: 1e8 });
  engine.advanceTo(1e13);
  assert.deepEqual(unboundedQuery.current(), { time: 1e13, rows: [{ n: 1 }] });
});

test("a subscriber finds an unsubscribed query as of its own report", () => {
  const { engine, query } = createSubscribedQuery("SELECT count(*) FROM s [RANGE UNBOUNDED SLIDE 100]");
  const unsubscribedQuery = engine.query("SELECT count(*) FROM s [RANGE UNBOUNDED SLIDE 7]");
  const times = [];
  query.subscribe(() => times.push(unsubscribedQuery.current().time));
  engine.push("s", { t: 1 });
  engine.advanceTo(350);
  assert.deepEqual(times, [98, 196, 294]);
});

test("one tuple of 270 huge texts is rejected, and the engine goes on", () => {
  const { engine, query } = createSubscribedQuery("SELECT * FROM s [ROWS 1]");
  const text = "x".repeat(2 ** 24);
  const oversizedTuple = Object.fromEntries(Array.from({ length: 270 }, (_, index) => [`f${index}`, text]));
  assert.throws(() => engine.push("s", oversizedTuple), LimitError);
  engine.push("s", { a: 1 });
  assert.deepEqual(query.current().rows, [{ a: 1 }]);
});

test("a stack overflow during push leaves the engine whole", () => {
  const engine = new Engine();
  const query = engine.query("SELECT key, count(*) AS n, sum(a + b) AS total FROM s [ROWS 1000000] GROUP BY key");
  let overflowCount = 0;
  function pushAtEachDepth() {
    try {
      pushAtEachDepth();
    } catch {}
    if (overflowCount < 0) return;
    try {
      engine.push("s", { key: "k", a: 1, b: 2 });
      overflowCount = -overflowCount;
    } catch (error) {
      assert.ok(error instanceof RangeError);
      overflowCount++;
    }
  }
  pushAtEachDepth();
  engine.push("s", { key: "k", a: 1, b: 2 });
  const [{ n, total }] = query.current().rows;
  assert.deepEqual([overflowCount < 0, n >= 2, total], [true, true, 3 * n]);
});
