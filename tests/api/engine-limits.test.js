import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, LimitError, memoryUsage } from "sliding-window-lab";
import { createSubscribedQuery, MODELS } from "../support/engine.js";

const createSequence = (length, from = 0) => Float64Array.from({ length }, (_, index) => from + index);

test("bad input names the option and quotes the value, and changes nothing", () => {
  const { engine, query, reports } = createSubscribedQuery(
    "SELECT sum(value) AS x FROM s [RANGE 5] WHERE key <> 'note'",
  );
  engine.push("s", { t: 1, key: "a", value: 1 });
  const initialState = [query.current(), engine.stats(), engine.time];
  const validTuple = { t: 2, key: "a", value: 1 };
  const cases = [
    [() => new Engine({ model: "ring" }), RangeError, /model must be .* "ring"/],
    [() => new Engine({ modle: "vector" }), TypeError, /unknown option "modle"/],
    [() => new Engine({ memoryLimit: "1" }), TypeError, /memoryLimit .* "1"/],
    [() => new Engine({ memoryLimit: 2 ** 32 + 3 }), RangeError, /memoryLimit .* 4294967299/],
    [() => new Engine(null), TypeError, /options .* null/],
    [() => engine.stream("r", { slack: -1 }), RangeError, /slack .* -1/],
    [() => engine.stream("r", { slack: "3" }), RangeError, /slack .* "3"/],
    [() => engine.stream("r", { time: 3 }), TypeError, /time .* 3/],
    [() => engine.query(3), TypeError, /query must be a string, got 3/],
    [() => engine.query("SELECT * FROM s [ROWS 2]", { closed: "both" }), RangeError, /needs a RANGE window/],
    [() => engine.query("SELECT * FROM s [RANGE 2]", { closed: "open" }), RangeError, /closed .* "open"/],
    [() => engine.query("SELECT * FROM s [TUMBLE 2]", { origin: "noon" }), TypeError, /origin .* "noon"/],
    [() => engine.query("SELECT * FROM s [ROWS 2 SLIDE 2]", { origin: 0.5 }), RangeError, /origin .* 0.5/],
    [() => engine.push(1, validTuple), TypeError, /stream must be a string/],
    [() => engine.push("s", 5), TypeError, /tuple must be an object/],
    [() => engine.push("s", [validTuple]), TypeError, /got an array/],
    [() => engine.push("s", { ...validTuple, t: "3" }), TypeError, /t must be a time.* "3"/],
    [() => engine.push("s", { ...validTuple, t: Infinity }), RangeError, /Infinity/],
    [() => engine.push("s", { ...validTuple, t: new Date("no") }), TypeError, /invalid Date/],
    [() => engine.push("s", { ...validTuple, value: "3" }), TypeError, /value needs a number, got the text "3"/],
    [() => engine.push("s", { ...validTuple, value: true }), TypeError, /needs a number, got true/],
    [() => engine.push("s", { ...validTuple, value: 2n ** 60n }), RangeError, /lose digits/],
    [() => engine.push("s", { ...validTuple, key: {} }), TypeError, /"key" of tuple/],
    [() => engine.push("s", { ...validTuple, key: "\ud800" }), RangeError, /lone surrogate/],
    [() => engine.pushAll("s", [validTuple, { ...validTuple, value: "x" }]), TypeError, /tuples\[1\]/],
    [() => engine.pushAll("s", [validTuple, null]), TypeError, /tuples\[1\]/],
    [() => engine.pushAll("s", validTuple), TypeError, /column "t" must be an array/],
    [() => engine.pushAll("s", new Set([validTuple])), TypeError, /array of objects/],
    [() => engine.pushAll("s", { t: [2, 3], value: [1] }), RangeError, /"value" must have 2/],
    [() => engine.advanceTo(Number.NaN), RangeError, /NaN/],
    [() => engine.advanceTo(), TypeError, /time must be a time/],
    [() => query.subscribe("f"), TypeError, /function/],
    [() => query.peek(-1), RangeError, /limit/],
  ];
  for (const [call, { name }, message] of cases) assert.throws(call, { name, message }, String(call));
  assert.deepEqual([query.current(), engine.stats(), engine.time, reports.length], [...initialState, 1]);
  engine.push("s", { t: 2, key: "note", value: "WHERE drops this", unread: [] });
  assert.deepEqual(query.current().rows, [{ x: 1 }]);
});

test("a tuple window costs what its storage model does, and growth counts as moves", () => {
  const [circular, vector] = MODELS.map((model) => {
    const { engine } = createSubscribedQuery("SELECT avg(value) FROM s [PARTITION BY key ROWS 4]", {}, { model });
    engine.pushAll("s", { value: createSequence(20), key: createSequence(20).map((index) => index % 2) });
    return engine.stats();
  });
  assert.deepEqual([circular.storages, circular.tuples, circular.writes, circular.moves], [2, 8, 20, 0]);
  assert.deepEqual([vector.writes, vector.moves], [20, 2 * (10 - 4) * 3]);
  for (const model of MODELS) {
    const { engine } = createSubscribedQuery("SELECT avg(t) FROM s [RANGE 100]", {}, { model });
    engine.pushAll("s", { t: createSequence(9) });
    assert.equal(engine.stats().moves, 4 + 8);
  }
});

test("queries share tuples, and each frees what only it needed", () => {
  const engine = new Engine();
  const queries = Array.from({ length: 100 }, (_, index) =>
    engine.query(`SELECT avg(t) FROM s [${index % 2 ? "ROWS" : "RANGE"} ${index + 1}]`),
  );
  const partitionedQuery = engine.query("SELECT * FROM s [PARTITION BY key ROWS 1]");
  engine.pushAll("s", { t: createSequence(500), key: createSequence(500).map((t) => Math.min(t, 1)) });
  assert.deepEqual([engine.stats().tuples, engine.stats().windows], [101, 101]);
  partitionedQuery.dispose();
  for (const query of queries.slice(2)) query.dispose();
  assert.equal(engine.stats().tuples, 2);
});

test("memory follows what the windows hold", () => {
  const engine = new Engine();
  const texts = [
    "SELECT count(*), sum(t) FROM s [RANGE UNBOUNDED]",
    "SELECT ISTREAM t, median(t) FROM s [RANGE 8] GROUP BY t",
    "SELECT frequency(t) FROM s [ROWS 8 SLIDE 1000000]",
    "SELECT max(a.t) FROM s [ROWS 4] AS a, s [NOW] AS b WHERE a.t = b.t",
  ];
  const [unboundedQuery] = texts.map((text) => engine.query(text));
  engine.pushAll("s", { t: createSequence(1000) });
  const { live } = memoryUsage();
  engine.pushAll("s", { t: createSequence(200_000, 1000) });
  assert.ok(memoryUsage().live < live + 2000);
  assert.deepEqual([engine.stats().tuples, engine.stats().groups], [9, 9]);
  for (const query of engine.queries) if (query !== unboundedQuery) query.dispose();
  engine.push("s", { t: 1e6 });
  assert.deepEqual([engine.stats().tuples, unboundedQuery.current().rows[0]["count(*)"]], [0, 201_001]);
});

test("pushAll says how many tuples it took before the memory limit, and a full window still slides", () => {
  const { engine, query } = createSubscribedQuery(
    "SELECT count(*) AS n FROM s [RANGE 10000]",
    {},
    { memoryLimit: 100_000 },
  );
  let acceptedCount;
  assert.throws(
    () => engine.pushAll("s", { t: createSequence(5000) }),
    (error) => {
      acceptedCount = error.taken;
      return error instanceof LimitError && error.message.includes(`took ${acceptedCount} of 5000`);
    },
  );
  const { tuples, bytes } = engine.stats();
  assert.deepEqual([tuples, query.current().rows], [acceptedCount, [{ n: acceptedCount }]]);
  assert.ok(bytes > 75_000 && bytes < 150_000);
  assert.throws(() => engine.push("s", { t: 6000 }), LimitError);
  engine.push("s", { t: 50_000 });
  assert.deepEqual(query.current().rows, [{ n: 1 }]);
});

test("a million reports from one advance are made; one more stops that query alone", () => {
  const engine = new Engine();
  const [unboundedQuery, otherQuery] = ["UNBOUNDED SLIDE 1", "5"].map((window) =>
    engine.query(`SELECT count(*) AS n FROM s [RANGE ${window}]`),
  );
  unboundedQuery.subscribeColumns(() => {});
  engine.push("s", { t: 1 });
  engine.advanceTo(1_000_000);
  assert.equal(unboundedQuery.current().time, 1_000_000);
  const received = [];
  otherQuery.subscribe(({ rows }) => received.push(rows[0].n));
  assert.throws(() => engine.push("s", { t: 1e15 }), { name: "LimitError", message: /more than 1000000 reports/ });
  assert.throws(() => unboundedQuery.current(), LimitError);
  assert.deepEqual([received, engine.queries], [[1], [otherQuery]]);
});

test("a million rows from one arrival are reported; more go to the second callback", () => {
  const engine = new Engine();
  const query = engine.query("SELECT a.x FROM s AS a, s AS b, r [ROWS 1]");
  const received = [];
  engine.pushAll("s", { x: createSequence(1000) });
  query.subscribe(
    ({ rows }) => received.push(rows.length),
    (error) => received.push(error.name),
  );
  engine.push("r", {});
  engine.push("s", { x: 0 });
  assert.deepEqual([received, engine.stats().tuples], [[1_000_000, "LimitError"], 0]);
});

test("a join of many windows stops before it explodes", () => {
  const engine = new Engine();
  engine.query(`SELECT count(*) FROM ${Array.from({ length: 64 }, (_, index) => `s [ROWS 2] AS w${index}`)}`);
  assert.throws(() => engine.pushAll("s", [{}, {}]), LimitError);
});
