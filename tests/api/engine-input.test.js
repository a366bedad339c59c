import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { Engine, LimitError, memoryUsage, rolling } from "sliding-window-lab";
import { createSubscribedQuery } from "../support/engine.js";

test("input that must be awaited or read first is a TypeError that names the fix, even with onRefused", () => {
  const { engine, query } = createSubscribedQuery("SELECT count(*) AS n FROM s");
  engine.stream("s", { onRefused: () => assert.fail("the call must throw") });
  for (const [input, message] of [
    [Promise.resolve([{}]), /write await tuple/],
    [new ReadableStream(), /pushAll\(stream, await Array\.fromAsync/],
    [Readable.from([{}]), /await Array\.fromAsync/],
    [(async function* () {})(), /await Array\.fromAsync/],
    [{ async *[Symbol.asyncIterator]() {} }, /await Array\.fromAsync/],
    [[{}].values(), /Array\.from\(tuple/],
    [new Response("[{}]"), /JSON\.parse\(await tuple/],
  ]) {
    const expected = { name: "TypeError", code: "unread-input", message };
    assert.throws(() => engine.push("s", input), expected);
    assert.throws(() => engine.pushAll("s", input), expected);
    // The longer batch is transposed to columns.
    for (const length of [40, 600]) assert.throws(() => engine.pushAll("s", new Array(length).fill(input)), expected);
  }
  assert.throws(() => engine.push("s", {}, {}), { name: "TypeError", message: /pushAll/ });
  assert.throws(() => engine.pushAll("s", [{}], [{}]), { name: "TypeError", code: "extra-argument" });
  assert.deepEqual(query.current().rows, [{ n: 0 }]);
});

test("an object that has no fields to read is rejected, and an instance of a class is a tuple", () => {
  const { engine, query } = createSubscribedQuery("SELECT sum(x) AS total FROM s");
  for (const input of [new Set([{}]), new WeakMap(), new Date(), new ArrayBuffer(8), new Float64Array(2)]) {
    assert.throws(() => engine.push("s", input), { code: "wrong-type" });
    assert.throws(() => engine.pushAll("s", input), { code: "wrong-type" });
  }
  class Reading {
    get x() {
      return 2;
    }
  }
  assert.throws(() => engine.pushAll("s", new Reading()), { code: "wrong-type" });
  engine.push("s", new Reading());
  engine.push("s", Object.assign(Object.create(null), { x: 1 }));
  engine.pushAll("s", {});
  assert.deepEqual(query.current().rows, [{ total: 3 }]);
});

test("texts of every length around the inline limit arrive unchanged", () => {
  const { engine, query } = createSubscribedQuery("SELECT k, count(*) AS n FROM s GROUP BY k");
  const keys = Array.from({ length: 40 }, (_, length) => ["\x7f".repeat(length), `${"\0".repeat(length)}é`]).flat();
  for (const k of keys) engine.push("s", { k });
  engine.pushAll("s", { k: keys });
  for (const k of keys) assert.deepEqual(query.get(k), { k, n: 2 });
});

test("a column listener has the rows so far when it is removed in the middle of pushAll", () => {
  for (const subscribeMethod of ["subscribe", "subscribeColumns"]) {
    for (const target of ["query", "engine", "listener"]) {
      const engine = new Engine();
      const [firstQuery, query] = [0, 1].map(() => engine.query("SELECT x FROM s [ROWS 1]"));
      const [received, expected] = [[], []];
      firstQuery[subscribeMethod](({ rows, columns }) => {
        expected.push(...(columns?.x ?? rows.map(({ x }) => x)));
        if (expected.length < 3) return;
        ({ query, engine, listener: { dispose: unsubscribe } })[target].dispose();
        assert.deepEqual(received, expected);
        firstQuery.dispose();
      });
      const unsubscribe = query.subscribeColumns(({ columns }) => received.push(...columns.x));
      engine.pushAll("s", { x: [1, 2, 3, 4, 5] });
      assert.deepEqual(received, subscribeMethod === "subscribe" ? [1, 2, 3] : [1, 2, 3, 4, 5], target);
    }
  }
});

test("resuming at details.index after a LimitError processes each tuple once", () => {
  const engine = new Engine({ memoryLimit: 100_000 });
  const [rejectedIds, acceptedIds] = [[], []];
  engine.stream("s", { onRefused: (_, { id }) => rejectedIds.push(id) });
  const text = "SELECT ISTREAM id, x + 1 FROM s [ROWS 100000]";
  const startQuery = () => engine.query(text).subscribeColumns(({ columns }) => acceptedIds.push(...columns.id));
  // The encoder rejects an array, and the type check rejects text.
  const allTuples = Array.from({ length: 6000 }, (_, id) => ({ id, x: [[], "text"][id % 7] ?? 1 }));
  let resumeCount = 0;
  for (let tuples = allTuples; tuples.length > 0; resumeCount++) {
    startQuery();
    const acceptedCount = acceptedIds.length;
    try {
      engine.pushAll("s", tuples);
      tuples = [];
    } catch (error) {
      assert.ok(error instanceof LimitError);
      assert.equal(error.taken, acceptedIds.length - acceptedCount);
      tuples = tuples.slice(error.details.index);
    }
    engine.queries[0].dispose();
  }
  const ids = allTuples.map(({ id }) => id);
  assert.deepEqual([rejectedIds, acceptedIds], [ids.filter((id) => id % 7 < 2), ids.filter((id) => id % 7 >= 2)]);
  assert.deepEqual([resumeCount > 2, engine.stats().refused], [true, rejectedIds.length]);
});

test("details.index is the batch's length after a query stops, since every tuple was processed", () => {
  const engine = new Engine({ memoryLimit: 100_000 });
  engine.query("SELECT count(DISTINCT x) FROM s");
  assert.throws(
    () => engine.pushAll("s", { x: Float64Array.from({ length: 20_000 }, (_, index) => index) }),
    ({ code, details }) => code === "state-too-large" && details.index === 20_000,
  );
});

test("a stream with no query and no declaration is freed", () => {
  const engine = new Engine();
  engine.stream("declared", { time: "at", slack: 20 });
  const query = engine.query("SELECT count(*) AS n FROM s");
  const useStreams = (start) => {
    for (let t = start; t < start + 1000; t++) {
      engine.push(`unread${t}`, { t });
      using _query = engine.query(`SELECT count(*) FROM read${t} [RANGE 5]`);
      engine.push(`read${t}`, { t });
      engine.push("s", { t });
    }
    return memoryUsage().live;
  };
  const [bytesBefore, bytesAfter] = [0, 1000].map(useStreams);
  assert.ok(bytesAfter - bytesBefore < 30_000, `${bytesAfter - bytesBefore}`);
  const reusedQuery = engine.query("SELECT t FROM unread0");
  engine.push("unread0", { t: 2000 });
  assert.throws(() => engine.push("declared", { at: 0 }), { code: "late" });
  engine.end();
  assert.deepEqual([query.current().rows, reusedQuery.current().rows], [[{ n: 2000 }], [{ t: 2000 }]]);
});

test("a path needs no quotes where it does not start with a window's name", () => {
  const engine = new Engine();
  const queries = [
    "SELECT req.user.id, sum(req.ms) AS ms FROM s [PARTITION BY req.user.id ROWS 1] GROUP BY req.user.id",
    "SELECT a.req.ms AS ms FROM s [ROWS 1] AS a, s [ROWS 1] AS b WHERE b.req.user.id = 7",
  ].map((text) => engine.query(text));
  engine.pushAll(
    "s",
    [1, 2].map((t) => ({ t, req: { ms: 10 * t, user: { id: 7 } } })),
  );
  assert.deepEqual(
    queries.map((query) => query.current().rows),
    [[{ "req.user.id": 7, ms: 20 }], [{ ms: 20 }]],
  );
});

test("a path names the tuple's own field, or else the nested one", () => {
  const tuples = [
    { meta: { at: 1 }, req: { ms: 1 } },
    { meta: { at: 2 }, req: { ms: 100 }, "req.ms": 2 },
    { meta: { at: 3 }, req: { ms: 100 }, "req.ms": null },
    { meta: { at: 4 }, req: null },
    ...Array.from({ length: 40 }, () => ({ meta: { at: 5 }, req: { ms: 1, "a.b": { c: 1 } } })),
  ];
  const text = 'SELECT sum("req.ms") AS ms, sum("req.a.b.c") AS c, count("req.constructor") AS n FROM s [RANGE 9]';
  for (const pushTuples of [
    (engine) => tuples.map((tuple) => engine.push("s", tuple)),
    (engine) => engine.pushAll("s", tuples),
    // A batch of this length is transposed to columns.
    (engine) => engine.pushAll("s", [...new Array(600).fill({ meta: { at: 1 } }), ...tuples]),
    (engine) => {
      engine.pushAll("s", tuples.slice(0, 3));
      engine.pushAll("s", {
        meta: tuples.slice(3).map(({ meta }) => meta),
        req: tuples.slice(3).map(({ req }) => req),
      });
    },
  ]) {
    const { engine, query } = createSubscribedQuery(text);
    engine.stream("s", { time: "meta.at" });
    pushTuples(engine);
    assert.deepEqual(query.current(), { time: 5, rows: [{ ms: 43, c: 40, n: 0 }] });
  }
  const options = { value: "req.ms", times: "meta.at", range: 9, aggregate: "sum" };
  assert.deepEqual([...rolling(tuples.slice(0, 5), options)], [1, 3, 3, 3, 4]);
  assert.deepEqual([...rolling(tuples.slice(3, 5), options)].at(-1), 1);
  assert.throws(() => rolling(tuples, { ...options, value: "req.sm" }), { code: "no-such-field" });
});

test("the late error suggests sorting only if the batch is newest-first", () => {
  const { engine } = createSubscribedQuery("SELECT count(*) FROM s [RANGE 5]");
  const pushTimes = (t) => () => engine.pushAll("s", { t });
  const details = { time: 8, clock: 9, queries: [1], order: "descending", index: 2 };
  assert.throws(pushTimes([9, 9, 8, 1]), { code: "late", message: /newest-first, so sort it/, details });
  assert.throws(pushTimes([9, 8, 10]), ({ code, message }) => code === "late" && !message.includes("sort"));
});
