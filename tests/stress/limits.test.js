// Each limit from both sides. Those of query text, files and links are tested with their readers, in tests/api.

import assert from "node:assert/strict";
import { CircularWindow, Engine, memoryUsage, Rolling, rolling, VectorWindow } from "sliding-window-lab";
import { parseTable } from "sliding-window-lab/table";
import { createSubscribedQuery, queryRows } from "../support/engine.js";
import { createIsolatedTest } from "./isolated-test.js";

const test = createIsolatedTest(import.meta.url);
const MAX_WIDTH = 2 ** 24;
const GIB = 2 ** 30;
const createSequence = (length) => new Float64Array(length).map((_, index) => index);
const createArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const createExpectedLimitError = (message) => ({ name: "LimitError", message });

/** Repeats `call` until it throws an out-of-memory LimitError. */
function repeatUntilOutOfMemory(call) {
  assert.throws(
    () => {
      for (;;) call();
    },
    createExpectedLimitError(/out of memory/),
  );
}

/**
 * Asserts that the query `text` stops during `pushInput` while another query continues. Returns the row count of each
 * report.
 */
function assertStopsAlone(text, message, pushInput) {
  const engine = new Engine();
  const [query, otherQuery] = [text, "SELECT count(*) AS n FROM s [ROWS 1]"].map((queryText) =>
    engine.query(queryText),
  );
  const [sizes, errors] = [[], []];
  const subscribe = () =>
    query.subscribe(
      ({ rows }) => sizes.push(rows.length),
      (error) => errors.push(error),
    );
  pushInput(engine, subscribe, query);
  assert.deepEqual([errors.map(({ name }) => name), engine.queries], [["LimitError"], [otherQuery]]);
  assert.match(errors[0].message, message);
  assert.deepEqual(otherQuery.current().rows, [{ n: 1 }]);
  assert.ok(memoryUsage().live < 2 ** 26);
  return sizes;
}

test("the widest windows fill and slide, and no wider one is made", 1000, () => {
  const values = createSequence(MAX_WIDTH + 1);
  for (const Window of [CircularWindow, VectorWindow]) {
    const window = new Window(MAX_WIDTH);
    window.pushAll(values);
    assert.deepEqual([window.length, window.at(0), window.at(-1)], [MAX_WIDTH, 1, MAX_WIDTH]);
    window.dispose();
  }
  const options = { rows: MAX_WIDTH, aggregate: "min" };
  const stream = new Rolling(options);
  assert.equal(
    values.reduce((_, value) => stream.push(value), 0),
    1,
  );
  stream.dispose();
  assert.deepEqual([...rolling(values, { ...options, out: values }).slice(-2)], [0, 1]);
  for (const window of ["ROWS", "PARTITION BY x ROWS"]) {
    assert.deepEqual(queryRows(`SELECT x FROM s [${window} ${MAX_WIDTH}]`, [{ x: 1 }]), [{ x: 1 }]);
  }
  const rows = MAX_WIDTH + 1;
  for (const call of [
    () => new CircularWindow(rows),
    () => new VectorWindow(rows),
    () => new Rolling({ ...options, rows }),
    () => rolling([], { ...options, rows }),
    () => new Engine().query(`SELECT * FROM s [ROWS ${rows}]`),
    () => new Engine().query(`SELECT * FROM s [PARTITION BY x ROWS ${rows}]`),
  ]) {
    assert.throws(call, /16777216/, String(call));
  }
});

test("windows in FROM, bins, text, columns and memoryLimit", 500, () => {
  const buildJoinQuery = (count) =>
    `SELECT count(*) AS x FROM ${createArray(count, (index) => `s [ROWS 1] AS w${index}`)}`;
  const buildHistogramQuery = (bins) => `SELECT histogram(x, 0, 1, ${bins}) AS x FROM s`;
  const evaluateQuery = (text, x) => queryRows(text, [{ x }])[0].x;
  for (const [maximum, runAtSize, expected] of [
    [64, (count) => evaluateQuery(buildJoinQuery(count)), 1],
    [10_000, (bins) => evaluateQuery(buildHistogramQuery(bins), 1).counts.indexOf(1), 9999],
    [MAX_WIDTH, (length) => evaluateQuery("SELECT x FROM s", "丙".repeat(length)).length, MAX_WIDTH],
    [
      16_384,
      (count) =>
        parseTable(`${createArray(count, (index) => `c${index}`)}\n${createArray(count, () => "x")}`).columns.length,
      16_384,
    ],
    [2 * GIB - 1, (memoryLimit) => new Engine({ memoryLimit }).stats().bytes, 0],
  ]) {
    assert.equal(runAtSize(maximum), expected);
    assert.throws(() => runAtSize(maximum + 1), new RegExp(String(maximum)));
  }
});

test("an engine stores 1 GiB by default, and at most one batch more", 1500, () => {
  const engine = new Engine();
  const query = engine.query("SELECT t, text FROM s [RANGE 100000]");
  // Equal texts would share their memory.
  const createTuple = (t) => ({ t, text: String(t).padEnd(20_000, "x") });
  assert.throws(
    () => {
      for (let start = 0; start < 60_000; start += 100)
        engine.pushAll(
          "s",
          createArray(100, (index) => createTuple(start + index)),
        );
    },
    createExpectedLimitError(/1073741824 bytes; pushAll took/),
  );
  const { bytes, tuples } = engine.stats();
  assert.ok(Math.abs(bytes - GIB) < 100 * 20_100, `${bytes} bytes`);
  assert.deepEqual(query.peek(1).rows, [createTuple(tuples - 1)]);
  engine.push("s", createTuple(1e6));
  assert.equal(query.current().rows.length, 1);
});

test("with the windows' memory full, calls are rejected; once some is freed, they work", 3000, () => {
  const windows = [];
  for (const width of [MAX_WIDTH, 2 ** 18, 2 ** 12, 2 ** 6]) {
    const values = new Float64Array(width);
    repeatUntilOutOfMemory(() => windows[windows.push(new CircularWindow(width)) - 1].pushAll(values));
  }
  assert.ok(memoryUsage().live > 2 * GIB - 2 ** 16);
  repeatUntilOutOfMemory(() => windows.push(windows[0].clone()));
  windows[0].push(7);
  assert.equal(windows[0].at(-1), 7);
  windows.pop().dispose();
  windows.shift().dispose();
  assert.equal(windows.at(-1).clone().length, windows.at(-1).length);
});

test("with the engines' memory full, calls are rejected; once some is freed, they work", 3000, () => {
  const { engine, query } = createSubscribedQuery("SELECT sum(t) AS total FROM s [RANGE 1000000]");
  const memoryFillers = createArray(3, () => new Engine());
  for (const memoryFiller of memoryFillers) memoryFiller.query("SELECT text FROM s");
  let pushCount = 0;
  for (const length of [2 ** 23, 2 ** 16, 2 ** 11]) {
    const text = "x".repeat(length);
    repeatUntilOutOfMemory(() => memoryFillers[pushCount++ % 3].push("s", { text }));
  }
  assert.ok(memoryUsage().live > 2 * GIB - 2 ** 16);
  let acceptedCount = 0;
  repeatUntilOutOfMemory(() => {
    engine.push("s", { t: 1 });
    acceptedCount++;
  });
  repeatUntilOutOfMemory(() => engine.pushAll("s", { t: new Float64Array(100_000).fill(1) }));
  repeatUntilOutOfMemory(() => engine.query("SELECT * FROM r"));
  repeatUntilOutOfMemory(() => engine.clone());
  memoryFillers[0].dispose();
  engine.push("s", { t: 1 });
  assert.deepEqual(query.current().rows, [{ total: acceptedCount + 1 }]);
});

test("one tuple of more text than there is memory is rejected", 1000, () => {
  const { engine, query } = createSubscribedQuery("SELECT * FROM s [ROWS 1]");
  const longText = "x".repeat(MAX_WIDTH + 270);
  const oversizedTuple = Object.fromEntries(
    createArray(270, (index) => [`f${index}`, longText.slice(index, MAX_WIDTH)]),
  );
  assert.throws(() => engine.push("s", oversizedTuple), createExpectedLimitError(/out of memory/));
  engine.push("s", { a: 1 });
  assert.deepEqual(query.current().rows, [{ a: 1 }]);
});

test("one advance gives a query 10^8 rows in all, and no more", 500, () => {
  const engine = new Engine();
  const query = engine.query("SELECT count(*) FROM s [RANGE UNBOUNDED SLIDE 1] GROUP BY k");
  const [received, errors] = [{ rows: 0 }, []];
  query.subscribeColumns(
    ({ times }) => {
      received.rows += times.length;
    },
    ({ code }) => errors.push(code),
  );
  engine.pushAll("s", { t: new Float64Array(1000).fill(1), k: createSequence(1000) });
  engine.advanceTo(100_001);
  assert.deepEqual([received.rows, errors], [1e8, ["too-much-output"]]);
});

test("a stream stores 16,000,000 tuples, and its window still slides", 2000, () => {
  const engine = new Engine({ memoryLimit: 2 * GIB - 1 });
  const query = engine.query("SELECT count(*) AS n FROM s [RANGE 20000000]");
  for (let start = 0; start < 16e6; start += 1e6) engine.pushAll("s", { t: createSequence(1e6).map((t) => start + t) });
  assert.throws(() => engine.push("s", { t: 16e6 }), { name: "LimitError", code: "too-many-tuples" });
  engine.push("s", { t: 20_000_002 });
  assert.deepEqual(query.current().rows, [{ n: 16e6 - 1 }]);
});

test("a million reports from one advance, and not one more", 300, () => {
  const sizes = assertStopsAlone(
    "SELECT count(*) FROM s [RANGE UNBOUNDED SLIDE 1]",
    /1000000 reports/,
    (engine, subscribe) => {
      subscribe();
      engine.push("s", { t: 1 });
      engine.advanceTo(1_000_000);
      assert.equal(engine.queries.length, 2);
      engine.advanceTo(2_000_001);
    },
  );
  assert.equal(sizes.length, 2_000_000);
});

test("a million rows from one arrival, and not one more", 700, () => {
  const sizes = assertStopsAlone("SELECT x FROM s", /1000000 result rows/, (engine, subscribe) => {
    engine.pushAll("s", { x: createSequence(999_999) });
    subscribe();
    engine.pushAll("s", { x: [1, 2] });
  });
  assert.deepEqual(sizes, [1_000_000]);
});

test("a join tries 2^25 combinations for one tuple, and no more", 300, () => {
  const text = "SELECT count(*) FROM s [ROWS 1], a, b WHERE a.x + b.x < 0";
  const sizes = assertStopsAlone(text, /33554432 combinations/, (engine, subscribe) => {
    // Each tuple of one window is tried, and then with it each of the other: 5792 × 5793 is just under 2^25.
    for (const stream of ["a", "b"]) engine.pushAll(stream, { x: createSequence(5792) });
    subscribe();
    engine.push("s", {});
    engine.push("a", { x: 0 });
    assert.equal(engine.queries.length, 2);
    engine.push("s", {});
  });
  assert.equal(sizes.length, 2);
});

test("a result of 1 GiB is made, and a larger one is rejected whole", 2500, () => {
  const text = "SELECT r.text FROM s, r";
  const sizes = assertStopsAlone(text, /result would exceed 1 GiB/, (engine, subscribe, query) => {
    engine.push("r", { text: "x".repeat(2 ** 20 - 32) });
    engine.pushAll("s", { x: createSequence(1024) });
    assert.equal(query.current().rows.length, 1024);
    engine.push("s", {});
    assert.throws(() => query.current(), createExpectedLimitError(/result would exceed 1 GiB/));
    assert.deepEqual([query.peek(2).rows.length, query.peek(2).size], [2, 1025]);
    subscribe();
    engine.push("s", {});
  });
  assert.deepEqual(sizes, []);
});

// A tumbling window inserts all its tuples in one step, so they cannot be rejected individually.
for (const [description, select, trailingClauses, count, message] of [
  ["groups", "histogram(x, 0, 1, 10000)", "GROUP BY x", 60_000, /too large for the memoryLimit/],
  [
    "reported groups",
    createArray(4, (index) => `histogram(x, 0, 1, 10000) AS h${index}`),
    "GROUP BY x",
    3000,
    /result would exceed/,
  ],
  ["differences", `ISTREAM ${createArray(800, (index) => `x AS c${index}`)}`, "", 400_000, /result would exceed/],
]) {
  test(`a query whose ${description} outgrow memory in one step stops alone`, 3000, () => {
    const sizes = assertStopsAlone(
      `SELECT ${select} FROM s [TUMBLE 10] ${trailingClauses}`,
      message,
      (engine, subscribe) => {
        engine.advanceTo(0);
        subscribe();
        engine.pushAll("s", { t: new Float64Array(count).fill(10), x: createSequence(count) });
        engine.advanceTo(20);
      },
    );
    assert.deepEqual(sizes, []);
  });
}

test("histograms that outgrow memory in event-time windows stop their query alone", 3000, () => {
  const histograms = createArray(20, (index) => `histogram(x, 0, ${index + 1}, 10000) AS h${index}`);
  const engine = new Engine();
  const errors = [];
  engine.query(`SELECT ${histograms} FROM s [TUMBLE 10] GROUP BY x`, { allowedLateness: 0 }).subscribeColumns(
    () => {},
    ({ name }) => errors.push(name),
  );
  engine.pushAll("s", { t: new Float64Array(60_000).fill(1), x: createSequence(60_000) });
  assert.deepEqual([errors, engine.queries], [["LimitError"], []]);
});
