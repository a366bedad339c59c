import assert from "node:assert/strict";
import { test } from "node:test";
import { describeQuery, joinQueries, quoteName, renameStream, splitQueries, tokenizeQuery } from "sliding-window-lab";

const formatTokens = (text) =>
  tokenizeQuery(text)
    .filter(({ kind }) => kind !== "space")
    .map(({ kind, value, inWindow }) => `${inWindow ? "*" : ""}${kind} ${value}`)
    .join(", ");

test("a word's kind follows from where it stands", () => {
  assert.equal(
    formatTokens(`select Avg（"a ""b"""） AS rows, end FROM range [RANGE 5m] WHERE k = 'it''s' -- why`),
    'keyword select, function Avg, symbol (, name a "b", symbol ), keyword AS, name rows, symbol ,, name end, ' +
      "keyword FROM, name range, *symbol [, *keyword RANGE, *number 5, *unit m, *symbol ], " +
      "keyword WHERE, name k, symbol =, text it's, comment -- why",
  );
});

test("invalid text has tokens too, placed as JavaScript counts", () => {
  assert.equal(
    formatTokens("SELECT ? sum(x) FROM [ROWS 2; 'a"),
    "keyword SELECT, invalid ?, function sum, symbol (, name x, symbol ), keyword FROM, " +
      "*symbol [, *keyword ROWS, *number 2, symbol ;, invalid 'a",
  );
  assert.deepEqual(
    tokenizeQuery("𝒳\ud800 温").map(({ span }) => span),
    [
      [0, 3],
      [3, 4],
      [4, 5],
    ],
  );
  assert.deepEqual(tokenizeQuery(""), []);
  assert.equal(tokenizeQuery("a ".repeat(20_000)).length, 40_000);
});

test("a description says where each part of a window is written", () => {
  const text = "SELECT ISTREAM * FROM 𝒳 [RANGE 1.5 HOURS SLIDE 10] a, r [TUMBLE 10] WHERE a.k = r.k";
  const { output, columns, windows, fields, where } = describeQuery(text);
  const sliceSpan = (span) => text.slice(...span);
  const [{ width, slide, span, streamSpan, ...first }, second] = windows;
  assert.deepEqual([output, columns, sliceSpan(where)], ["istream", [], "a.k = r.k"]);
  assert.deepEqual(first, { stream: "𝒳", alias: "a", kind: "range", closed: "both", partitionBy: [] });
  assert.deepEqual([streamSpan, span, width.span, width.amountSpan, slide.span].map(sliceSpan), [
    "𝒳",
    "[RANGE 1.5 HOURS SLIDE 10]",
    "1.5 HOURS",
    "1.5",
    "10",
  ]);
  assert.deepEqual([width.amount, width.unit, width.value, slide.unit], [1.5, "HOURS", 5_400_000, null]);
  assert.deepEqual([second.kind, second.closed, second.slide], ["tumble", "left", second.width]);
  assert.deepEqual(
    fields.map(({ window, span }) => [window, sliceSpan(span)]),
    [
      [0, "k"],
      [1, "k"],
    ],
  );
});

test("each kind of window is described", () => {
  const cases = {
    "": ["rows", undefined, []],
    "[NOW]": ["now", undefined, []],
    "[RANGE UNBOUNDED]": ["range", undefined, []],
    "[PARTITION BY a, b ROWS 3]": ["rows", 3, ["a", "b"]],
    "[PARTITION BY a SESSION 2s]": ["session", 2000, ["a"]],
  };
  for (const [clause, expected] of Object.entries(cases)) {
    const [{ kind, width, partitionBy }] = describeQuery(`SELECT * FROM s ${clause}`).windows;
    assert.deepEqual([kind, width?.value, partitionBy], expected);
  }
});

test("a description says what each column is", () => {
  const { columns, groupBy, isGrouped, isOrdered, limit } = describeQuery(
    "SELECT k, AVG(x) AS m, histogram(x, -1, 10, 5.0), count(*) AS n, max(x) - 1 AS d, 1 FROM s GROUP BY k ORDER BY m LIMIT 3",
  );
  assert.deepEqual(
    columns.map(({ name, kind, aggregate, field, isAggregated }) => [name, kind, aggregate, field?.name, isAggregated]),
    [
      ["k", "field", null, "k", false],
      ["m", "aggregate", "avg", "x", true],
      ["histogram(x, -1, 10, 5.0)", "aggregate", "histogram", "x", true],
      ["n", "aggregate", "count", undefined, true],
      ["d", "expression", null, undefined, true],
      ["1", "expression", null, undefined, false],
    ],
  );
  assert.deepEqual(columns[2].histogram, { low: -1, high: 10, bins: 5 });
  assert.deepEqual([groupBy, isGrouped, isOrdered, limit], [[{ window: 0, name: "k", span: [7, 8] }], true, true, 3]);
});

test("queries are split at semicolons outside quotes and comments, and joined again", () => {
  const queries = ["SELECT ';' FROM s -- a; b", 'SELECT ";" FROM s', "SELECT ("];
  assert.deepEqual(splitQueries(`${joinQueries(queries)};; -- the end`), queries);
  for (const invalidInput of ["SELECT 1", [null]])
    assert.throws(() => joinQueries(invalidInput), { code: "wrong-type" });
});

test("a quoted name reads back as itself", () => {
  for (const name of ["a", "温度", "a b", 'a"b', "from", "Order", "1a", "", "a.b", "（", '"a"']) {
    const [{ field }] = describeQuery(`SELECT ${quoteName(name)} FROM s`).columns;
    assert.equal(field.name, name);
  }
  assert.deepEqual(["温度_1", "order"].map(quoteName), ["温度_1", '"order"']);
});

test("renaming a stream leaves columns, aliases and text of that name alone", () => {
  const cases = {
    "SELECT s.s, 's' FROM s [PARTITION BY a, s ROWS 2] GROUP BY a, s": `SELECT "a b".s, 's' FROM "a b" [PARTITION BY a, s ROWS 2] GROUP BY a, s`,
    "SELECT s.x FROM r AS s, s AS q": 'SELECT s.x FROM r AS s, "a b" AS q',
    "SELECT s.x FROM r JOIN s ON r.x IN (1, s.x)": 'SELECT "a b".x FROM r JOIN "a b" ON r.x IN (1, "a b".x)',
    "SELECT avg( FROM s [": 'SELECT avg( FROM "a b" [',
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(renameStream(text, "s", "a b"), expected);
});
