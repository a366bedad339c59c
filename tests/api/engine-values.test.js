import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { createSubscribedQuery, queryRows } from "../support/engine.js";

const DAY = "2024-03-01T";

test("a time field compares as an instant, however it was written", () => {
  const orderedPairsQuery = "SELECT a.id AS first, b.id AS second FROM s AS a, s AS b WHERE b.t > a.t";
  const times = [`${DAY}10:00:00Z`, `${DAY}10:00:00.250Z`];
  assert.deepEqual(
    queryRows(
      orderedPairsQuery,
      times.map((t, id) => ({ t, id })),
    ),
    [{ first: 0, second: 1 }],
  );
  const [earlyTime, lateTime] = [`${DAY}04:00Z`, `${DAY}11:00Z`].map(Date.parse);
  for (const times of [
    [`${DAY}12:00+08:00`, `${DAY}11:00Z`],
    [new Date(earlyTime), new Date(lateTime)],
    [earlyTime, lateTime],
    [BigInt(earlyTime) * 1_000_000n, BigInt(lateTime) * 1_000_000n],
  ]) {
    for (const condition of [`t >= '${DAY}10:00Z'`, `t BETWEEN '${DAY}10:00Z' AND '${DAY}12:00Z'`]) {
      assert.deepEqual(queryRows(`SELECT t FROM s WHERE ${condition}`, { t: times }), [{ t: times[1] }], condition);
    }
  }
});

test("a date beside a time field is read in that field's unit", () => {
  const d = new Date("2024-01-01");
  for (const [timeUnit, t, second] of [
    ["s", 1_704_067_201, 1],
    [undefined, 1_704_067_201_000, 1000],
    [undefined, 1_704_067_201_000_000_000n, 1_000_000_000n],
  ]) {
    const engine = new Engine({ timeUnit });
    const query = engine.query("SELECT t > d AS later, t - d AS since, d - t AS until, t + 1 < d AS early FROM s");
    const join = engine.query("SELECT count(*) AS n FROM s AS a JOIN s AS b ON a.t = b.next");
    engine.push("s", { t, d, next: new Date("2024-01-01T00:00:01Z") });
    assert.deepEqual(query.current().rows, [{ later: true, since: second, until: -second, early: false }]);
    assert.deepEqual(join.get(), { n: 1 });
  }
  const times = [
    "coalesce(t, 0)",
    "1 + t",
    "round(t)",
    "CASE WHEN t > 0 THEN t END",
    "CASE 1 WHEN 2 THEN 0 ELSE t END",
  ];
  for (const time of [...times, "avg(t)", "median(t)", "max(t + 1)", "min(t) + (max(t) - min(t))", "t * 1000"]) {
    const engine = new Engine({ timeUnit: "s" });
    const query = engine.query(`SELECT ${time} > d AS later FROM s GROUP BY t, d`);
    engine.push("s", { t: 1_704_067_201, d });
    assert.deepEqual(query.current().rows, [{ later: true }], time);
  }
  for (const operator of [">=", "="]) {
    assert.throws(() => queryRows(`SELECT t FROM s WHERE t ${operator} '2024-01-01'`, [{ t: 1_704_067_201 }]), {
      code: "time-unit-needed",
      message: /timeUnit/,
    });
  }
  const midpointQuery = "SELECT min(t) + (max(t) - min(t)) / 2 AS up, max(t) - (max(t) - min(t)) / 2 AS down FROM s";
  assert.deepEqual(queryRows(midpointQuery, { t: [new Date(2), new Date(8)] }), [
    { up: new Date(5), down: new Date(5) },
  ]);
  const mixedTimes = { t: [d.getTime(), new Date(d.getTime() + 250)] };
  assert.deepEqual(queryRows("SELECT max(t) - min(t) AS length FROM s", mixedTimes), [{ length: 250 }]);
  assert.deepEqual(queryRows("SELECT b.t - a.t AS wait FROM s a, s b WHERE b.t > a.t", mixedTimes), [{ wait: 250 }]);
});

test("times have a min, a max and a difference", () => {
  const start = 1_700_000_000_000_000_001n;
  const aggregateQuery = "SELECT min(t) AS low, max(t) AS high, max(t) - min(t) AS length, last(t) AS given FROM s";
  const iso = [`${DAY}10:00:00.000000100Z`, `${DAY}18:00:01.000000160+08:00`];
  for (const window of ["", "[RANGE 1 DAY]", "[PARTITION BY k ROWS 1]"]) {
    assert.deepEqual(queryRows(`${aggregateQuery} ${window}`, { t: [start, start + 60n], k: [1, 2] }), [
      { low: start, high: start + 60n, length: 60n, given: start + 60n },
    ]);
    assert.deepEqual(queryRows(`${aggregateQuery} ${window}`, { t: iso, k: [1, 2] }), [
      { low: new Date(`${DAY}10:00:00Z`), high: new Date(`${DAY}10:00:01Z`), length: 1000.00006, given: iso[1] },
    ]);
  }
  const differenceQuery = "SELECT b.t - a.t AS wait FROM s AS a, s AS b WHERE b.t > a.t";
  assert.deepEqual(queryRows(differenceQuery, { t: iso }), [{ wait: 1000.00006 }]);
  assert.deepEqual(queryRows(differenceQuery, { t: [start, start + 60n] }), [{ wait: 60n }]);

  const { engine, query } = createSubscribedQuery("SELECT max(at) AS high FROM s");
  engine.stream("s", { time: "at" });
  engine.push("s", { at: start });
  assert.deepEqual(query.current().rows, [{ high: start }]);
});

test("a join's index matches dates with ISO text, and other text only with itself", () => {
  const x = [new Date(`${DAY}10:00Z`), `${DAY}18:00+08:00`, `${DAY}10:00Z`];
  const rows = queryRows("SELECT a.i AS a, b.i AS b FROM s AS a, s AS b WHERE a.x = b.x AND a.i < b.i", {
    x,
    i: [0, 1, 2],
  });
  assert.deepEqual(rows, [
    { a: 0, b: 1 },
    { a: 0, b: 2 },
  ]);
});

test("counting arrivals and reading times are never mixed", () => {
  const timedEngine = new Engine();
  timedEngine.push("s", { t: 5 });
  assert.throws(() => timedEngine.stream("r", { time: null }), { code: "mixed-clocks" });
  for (const [first, second] of ["sr", "rs"]) {
    const engine = new Engine();
    engine.stream("r", { time: null });
    engine.push(first, { t: 1 });
    assert.throws(() => engine.push(second, { t: 7 }), { name: "TypeError", code: "mixed-clocks" });
    assert.equal(engine.time, 1);
  }
});

test("a type error over a group is named, in whichever order it is written", () => {
  for (const [select, having, code, part] of [
    ["k", "k > 5 OR count(*) > 0", "cannot-compare", "k > 5"],
    ["k", "count(*) > 0 OR k > 5", "cannot-compare", "k > 5"],
    ["k", "k > count(*)", "cannot-compare", "k > count(*)"],
    ["k", "max(x) > k", "cannot-compare", "max(x) > k"],
    ["k + 1", "TRUE", "needs-number", "k + 1"],
  ]) {
    const { engine, query } = createSubscribedQuery(`SELECT ${select} FROM s GROUP BY k HAVING ${having}`);
    assert.throws(
      () => engine.push("s", { k: "a", x: 1 }),
      (error) => {
        assert.deepEqual([error.name, error.code, error.details.part], ["TypeError", code, part]);
        return error.details.queryId === query.id;
      },
    );
  }
});

test("a part of WHERE that drops a tuple suppresses its type errors, in either order", () => {
  const tuples = [
    { kind: "note", x: "text" },
    { kind: "reading", x: 3 },
  ];
  for (const condition of ["kind = 'reading' AND x > 1", "x > 1 AND kind = 'reading'"]) {
    assert.deepEqual(queryRows(`SELECT sum(x) AS total FROM s WHERE ${condition}`, tuples), [{ total: 3 }]);
  }
});

test("a large literal divides a number", () => {
  assert.deepEqual(queryRows("SELECT x / 1000000000000000000 AS y FROM s", [{ x: 5e18 }]), [{ y: 5 }]);
});

test("min and max take numbers or dates, and reject the two together", () => {
  const expectedError = { name: "TypeError", code: "numbers-and-dates" };
  for (const [left, right] of [
    [5, new Date(9)],
    [new Date(9), 5],
  ]) {
    const { engine, query } = createSubscribedQuery("SELECT min(x) AS low FROM s [ROWS 9]");
    assert.throws(() => engine.pushAll("s", { x: [null, right, left] }), expectedError);
    engine.push("s", { x: left });
    assert.throws(() => engine.push("s", { x: right }), expectedError);
    assert.deepEqual(query.current().rows, [{ low: left }]);
  }
});

test("a batch is read once and checked whole, before any of it goes in", () => {
  const { engine, query } = createSubscribedQuery("SELECT * FROM s");
  assert.throws(() => engine.pushAll("s", [{ a: 1 }, { "\ud800": 2 }]), { code: "half-character" });
  assert.deepEqual(query.current().rows, []);

  for (const batch of [[{ x: 1 }, { x: 2 }], { x: [1, 2] }]) {
    const { engine, query, reports } = createSubscribedQuery("SELECT sum(x) AS total FROM s");
    query.subscribe(() => (batch.x ? batch.x.fill("changed") : Object.assign(batch[1], { x: "changed" })));
    engine.pushAll("s", batch);
    assert.deepEqual(reports.at(-1).rows, [{ total: 3 }]);
  }
});

test("every kind of field comes back as it went in", () => {
  const values = [-0, Infinity, "", "\ufeffmark", "丙😀", "x".repeat(5000), true, false, null, -(2n ** 63n), 2n ** 40n];
  const tuples = [...values, new Date(-1)].map((x) => ({ x }));
  for (const select of ["x", "*"]) assert.deepEqual(queryRows(`SELECT ${select} FROM s`, tuples), tuples);
});

test("get gives the present row of one group", () => {
  const engine = new Engine();
  const continuousQuery = engine.query("SELECT k, j, sum(x) AS total FROM s [RANGE 5] GROUP BY k, j HAVING total > 0");
  const periodicQuery = engine.query("SELECT sum(x) AS total FROM s [TUMBLE 4] GROUP BY k");
  engine.pushAll("s", { t: [1, 2, 3, 5], k: ["a", null, "b", "a"], j: [1, 1, 1, 1], x: [1, 2, -1, 4] });
  assert.deepEqual(
    [
      continuousQuery.get("a", 1),
      continuousQuery.get(undefined, 1n),
      continuousQuery.get("b", 1),
      continuousQuery.get("a", 2),
    ],
    [{ k: "a", j: 1, total: 5 }, { k: null, j: 1, total: 2 }, undefined, undefined],
  );
  assert.deepEqual(periodicQuery.get("a"), { total: 1 });
  engine.push("other", { t: 9 });
  assert.deepEqual(
    [continuousQuery.get("a", 1).total, continuousQuery.get(null, 1), periodicQuery.get("b")],
    [4, undefined, undefined],
  );
  assert.throws(() => continuousQuery.get("a"), { name: "TypeError", code: "key-length" });
  assert.throws(() => continuousQuery.get({}, 1), TypeError);
  assert.throws(() => engine.query("SELECT x FROM s").get(), { code: "no-groups" });
  assert.deepEqual(engine.query("SELECT count(*) AS n FROM s").get(), { n: 0 });
});

test("get finds a group by the time that its row shows", () => {
  const { engine, query } = createSubscribedQuery("SELECT t, count(*) AS n FROM s GROUP BY t");
  engine.pushAll("s", { t: [`${DAY}04:00Z`, `${DAY}12:00+08:00`] });
  const [row] = query.current().rows;
  assert.deepEqual([row.n, query.get(row.t), query.get(new Date(row.t))], [2, row, row]);
});

test("a column of text stays an array while it is missing", () => {
  const engine = new Engine();
  const received = [];
  engine.query("SELECT k FROM s [ROWS 1]").subscribeColumns(({ columns }) => received.push(columns.k));
  for (const k of ["a", null, 1, null]) engine.push("s", { k });
  assert.deepEqual(received, [["a"], [null], Float64Array.of(1), Float64Array.of(Number.NaN)]);
});

function collectColumnReports(text, tuples) {
  const engine = new Engine();
  const [query, calls] = [engine.query(text), []];
  query.subscribeColumns(({ columns }) => Object.values(columns)[0].fill(0));
  query.subscribeColumns((reports) => calls.push(reports));
  engine.pushAll("s", tuples);
  return calls;
}

test("subscribeColumns gives numbers and dates in typed arrays, and each listener its own", () => {
  const tuples = [
    { t: new Date(1), x: 1, k: "a", day: new Date(7) },
    { t: new Date(2), k: null },
    { t: new Date(3), x: 3, k: "drop" },
  ];
  assert.deepEqual(collectColumnReports("SELECT ISTREAM x, k, day FROM s WHERE k IS NULL OR k <> 'drop'", tuples), [
    {
      times: Float64Array.of(1, 2),
      columns: { x: Float64Array.of(1, Number.NaN), k: ["a", null], day: Float64Array.of(7, Number.NaN) },
    },
  ]);
  assert.deepEqual(collectColumnReports("SELECT ISTREAM * FROM s", [{ t: 1n }, { t: 2n, on: true }]), [
    { times: [1n, 2n], columns: { t: [1n, 2n], on: [null, true] } },
  ]);
  assert.deepEqual(collectColumnReports("SELECT x FROM s WHERE x > 5", [{ x: 1 }]), []);
});

// The longer array is transposed to columns.
for (const length of [100, 600]) {
  test(`an array of ${length} objects gives what single pushes do, whatever its last tuples hold`, () => {
    const regularTuples = Array.from({ length }, (_, t) => ({ t, x: t % 3 ? t : null, y: -t }));
    for (const irregularTuple of [
      { t: length, x: "a" },
      { t: new Date(length), y: true },
      { t: length, x: () => {} },
      null,
      [],
      new Map(),
    ]) {
      const [left, right] = [
        (engine, allTuples) => engine.pushAll("s", allTuples),
        (engine, allTuples) => allTuples.map((tuple) => engine.push("s", tuple)),
      ].map((pushInput) => {
        const [engine, rejections] = [new Engine(), []];
        engine.stream("s", { onRefused: ({ code }, tuple) => rejections.push([code, tuple]) });
        const query = engine.query("SELECT x, y, constructor FROM s");
        pushInput(engine, [...regularTuples, irregularTuple, { t: length + 1, x: 1 }]);
        return [query.current().rows, rejections];
      });
      assert.deepEqual(left, right);
      assert.equal(left[0].length + left[1].length, length + 2);
    }
  });
}
