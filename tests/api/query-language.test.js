import assert from "node:assert/strict";
import { test } from "node:test";
import { describeQuery, Engine, QueryError, tokenizeQuery } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";
import { queryRows } from "../support/engine.js";
import { createRandom } from "../support/random.js";
import { generateQuery, SESSION_KINDS, WINDOW_KINDS } from "../support/random-queries.js";

const { engineErrors } = await importSource("www/i18n/errors/engine.ts");
const { queryErrors } = await importSource("www/i18n/errors/query.ts");

const evaluate = (expression, tuple = {}) => queryRows(`SELECT ${expression} AS x FROM s`, [tuple])[0].x;

test("operators follow SQL, with missing values unknown", () => {
  const tuple = { a: 7, b: 2, word: "it's", day: new Date("2024-03-01"), big: 2n ** 62n, yes: true };
  const cases = {
    "a + b * 3 - -1": 14,
    "(a + b) / 2 % 4": 0.5,
    "abs(b - a)": 5,
    "a / 0": Infinity,
    "a + gone": null,
    "gone = gone": null,
    "gone IS NULL AND a IS NOT NULL": true,
    "gone > 1 OR yes": true,
    "NOT (gone > 1)": null,
    "a IN (1, 7) AND b NOT IN (1, 7)": true,
    "a NOT IN (1, gone)": null,
    "a BETWEEN b AND 7": true,
    "word = 'it''s' AND word <> '7' AND word < 'j'": true,
    "day > '2024-02-29T23:59:59Z'": true,
    "day + 1000": new Date("2024-03-01T00:00:01Z"),
    "big + 1": 2n ** 62n + 1n,
    "big = 4611686018427387905": false,
    "coalesce(gone, NULL, b, word)": 2,
    "coalesce(gone)": null,
    "round(a / b) + round(-a / b)": 0,
    "round(1.005, b)": 1.01,
    "round(gone, 1)": null,
    "sqrt(a + b)": 3,
    "sqrt(-a)": null,
    "CASE WHEN gone > 1 THEN 1 WHEN a > 1 THEN word ELSE 3 END": "it's",
    "CASE WHEN a < 1 THEN 1 END": null,
    "CASE a % 2 WHEN 0 THEN 'even' WHEN 1 THEN 'odd' END": "odd",
    "CASE gone WHEN NULL THEN 1 ELSE 2 END": 2,
    "CASE WHEN word = '7' THEN word + 1 ELSE 0 END": 0,
    "a IN （1， 7）": true,
    "'（，）'": "（，）",
    "1e3 + .5 -- a comment\n": 1000.5,
  };
  for (const [expression, expected] of Object.entries(cases))
    assert.deepEqual(evaluate(expression, tuple), expected, expression);
});

test("keywords take any case, names any script, and a column is named by its text", () => {
  const tuples = [{ t: new Date(1), 温度: 20, 'a "b"': 1, from: 2 }];
  assert.deepEqual(queryRows('sElEcT Avg( 温度 ), max("a ""b""") aS 最大 FrOm s [range 5 Minutes];', tuples), [
    { "Avg( 温度 )": 20, 最大: 1 },
  ]);
  assert.deepEqual(queryRows('SELECT "from", s.温度 FROM s', tuples), [{ from: 2, "s.温度": 20 }]);
});

test("only a few words are reserved, so the others stay usable as names", () => {
  const words = `case when then else end order by limit asc desc join inner cross left on session first last top
    distinct interval over filter round now rows range table with like`.split(/\s+/);
  for (const word of words) {
    const tuples = [{ t: 1, [word]: 2 }];
    const text = `SELECT ${word}, ${word} - 1 AS a, sum(${word} * 2) AS b FROM s [PARTITION BY ${word} ROWS 1]
      WHERE ${word} NOT IN (0) AND 1 < ${word} GROUP BY ${word} HAVING ${word} > 0`;
    assert.deepEqual(queryRows(text, tuples), [{ [word]: 2, a: 1, b: 4 }], word);
    assert.deepEqual(queryRows(`SELECT ${word}.t AS ${word} FROM s AS ${word}`, tuples), [{ [word]: 1 }], word);
    new Engine().query(`SELECT * FROM ${word} [ROWS 1]`);
  }
});

test("CQL's and SQL's other spellings mean the same as ours", () => {
  const tuples = [1, 2, 2].map((id, t) => ({ t, id }));
  const expected = queryRows(
    "SELECT a.t AS x, b.t AS y FROM s [ROWS 3] AS a, s [ROWS 2] AS b WHERE a.id = b.id",
    tuples,
  );
  assert.equal(expected.length, 4);
  for (const text of [
    "SELECT a.t AS x, b.t AS y FROM s [ROWS 3] a JOIN s [ROWS 2] b ON a.id = b.id",
    "SELECT RSTREAM(a.t AS x, b.t AS y) FROM s [ROWS 3] a INNER JOIN s [ROWS 2] AS b ON TRUE WHERE a.id = b.id",
    "SELECT a.t AS x，b.t AS y FROM s ［ROWS 3］ a CROSS JOIN s ［ROWS 2］ b WHERE （a.id = b.id）",
  ])
    assert.deepEqual(queryRows(text, tuples), expected, text);
  assert.deepEqual(queryRows("SELECT RSTREAM (id + 1) * 2 AS x FROM s [ROWS 1]", tuples), [{ x: 6 }]);
});

test("WHERE may name a field that SELECT redefines, or any field by its stream's name", () => {
  const tuples = [1, 3].map((x) => ({ x, d: 4 - x }));
  assert.deepEqual(queryRows("SELECT x * 2 AS x FROM s WHERE x > 1", tuples), [{ x: 6 }]);
  assert.deepEqual(queryRows("SELECT x * 2 AS d FROM s WHERE s.d > 1", tuples), [{ d: 2 }]);
});

test("names that objects inherit are names like any other", () => {
  const [row] = queryRows("SELECT constructor, __proto__, toString FROM s", [JSON.parse('{"__proto__": 1}')]);
  assert.deepEqual(Object.entries(row), [
    ["constructor", null],
    ["__proto__", 1],
    ["toString", null],
  ]);
  assert.deepEqual(Object.entries(queryRows("SELECT * FROM s", [JSON.parse('{"__proto__": 1}')])[0]), [
    ["__proto__", 1],
  ]);
});

test("a histogram's edges are exact for decimals, and dates keep their type", () => {
  const tuples = [-1, 0, 0.1, 0.3, 0.7, 1, 1.5, null].map((value) => ({ value }));
  assert.deepEqual(queryRows("SELECT histogram(value, 0, 1, 10) AS h FROM s", tuples)[0].h, {
    counts: [1, 1, 0, 1, 0, 0, 0, 1, 0, 1],
    below: 1,
    above: 1,
  });
  assert.deepEqual(evaluate("max(day)", { day: new Date(5) }), new Date(5));
  assert.deepEqual(evaluate("frequency(day)", { day: new Date(5) }), new Map([[new Date(5), 1]]));
});

test("a spike or an infinity that has left leaves no trace, in any kind of window", () => {
  const tuples = [1e15, Infinity, 0.1, 0.1, 0.1].map((value, t) => ({ t, value, key: "a" }));
  for (const from of ["s [ROWS 3]", "s [RANGE 2]", "s [PARTITION BY key ROWS 3]", "s [ROWS 3], s [ROWS 1] AS other"]) {
    const [{ total, spread }] = queryRows(
      `SELECT sum(s.value) AS total, variance(s.value) AS spread FROM ${from}`,
      tuples,
    );
    assert.ok(Math.abs(total - 0.3) < 1e-15, from);
    assert.equal(spread, 0, from);
  }
});

test("length and nesting are limited, from both sides", () => {
  const engine = new Engine();
  const longQuery = `SELECT 1${"+1".repeat(4990)} AS x FROM s`;
  assert.deepEqual(queryRows(longQuery.padEnd(10_000), [{}]), [{ x: 4991 }]);
  assert.throws(() => engine.query(longQuery.padEnd(10_001)), /at most 10000 characters/);
  assert.throws(() => engine.query(" ".repeat(50_000_000)), QueryError);
  for (const [open, close] of [
    ["(", ")"],
    ["abs(", ")"],
    ["- ", ""],
  ]) {
    assert.equal(evaluate(`${open.repeat(64)}a${close.repeat(64)}`, { a: 1 }), 1);
    assert.throws(() => engine.query(`SELECT ${open.repeat(65)}a${close.repeat(65)} FROM s`), /64 levels/);
  }
  assert.throws(() => engine.query(`SELECT ${"(".repeat(9000)}`), /64 levels/);
});

// FUZZ_ROUNDS=3000000 makes this a long run.
test("damaged queries are rejected or run, and never trap", () => {
  const random = createRandom(5);
  const tokens =
    `SELECT ISTREAM FROM WHERE GROUP BY HAVING AS AND OR NOT IN BETWEEN IS NULL TRUE RANGE ROWS SLIDE PARTITION NOW
    SESSION JOIN ON ORDER DESC LIMIT CASE WHEN THEN ELSE END round( coalesce( first( （ ， ‘ TUMBLE UNBOUNDED DISTINCT ms WEEKS count( sum( abs( frequency( histogram( quantile( ( ) [ ] , . * / % + - -- = <> <= ; ' " 0 1 0.1 1e308
    1e-320 1e99999 9223372036854775807 16777216 a b s t key value 温 😀 \0 \u00a0`.split(/[ \n]+/);
  const fields = [0, 1.5, -1e308, Infinity, null, "a", "2024-01-01", true, 2n ** 62n, new Date(0)];
  let acceptedCount = 0;
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 20_000); round++) {
    const kinds = Array.from({ length: random.int(1, 2) }, () => random.pick([...WINDOW_KINDS, ...SESSION_KINDS]));
    const aggregate = random.pick(["*", "columns", "sum(X)", "histogram(X, 0, 6, 3)", "frequency(X)", "last(X)"]);
    const words = generateQuery(random, {
      kinds,
      slide: random.int(0, 1),
      aggregate,
      hasOrderBy: random.chance(0.3),
    }).text.split(/\b/);
    for (let editCount = random.int(0, 2); editCount > 0; editCount--) {
      words.splice(random.int(0, words.length), random.int(0, 2), ...(random.chance(0.8) ? [random.pick(tokens)] : []));
    }
    const [engine, text] = [new Engine(), words.join("")];
    assert.equal(
      tokenizeQuery(text)
        .map(({ span }) => text.slice(...span))
        .join(""),
      text,
    );
    let query;
    try {
      query = engine.query(text);
      describeQuery(text);
      acceptedCount++;
      query.subscribe(() => {});
      for (let t = 0; t < 4; t++)
        engine.push("s", { t, key: random.pick(fields), value: random.chance(0.8) ? t : random.pick(fields) });
      query.current();
      engine.end();
      query.toFlink();
    } catch (error) {
      // A bug in the library's JavaScript is a TypeError too, so only errors with a catalogued code pass.
      const isSyntaxError = error instanceof QueryError && error.position <= text.length && error.code in queryErrors;
      assert.ok(
        query ? error.code in engineErrors || error.code?.startsWith("flink-") : isSyntaxError,
        `${text}: ${error}`,
      );
    }
    engine.dispose();
  }
  assert.ok(acceptedCount > 1000);
});

test("a name that HAVING takes from SELECT is not a field of the stream", () => {
  const query = new Engine().query("SELECT key, sum(value) AS total FROM s GROUP BY key HAVING total > 1");
  assert.deepEqual(query.fields.map(({ name }) => name).sort(), ["key", "value"]);
});
