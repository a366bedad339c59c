import assert from "node:assert/strict";
import { test } from "node:test";
import { describeQuery, Engine } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";

const { queryErrors } = await importSource("www/i18n/errors/query.ts");

// The caret marks the position. Each has its code, and a part of its English message.
const ERROR_CASES = {
  "^": ["expected-more", "expected SELECT, but the query ends"],
  "SELECT ^FROM s": ["expected", `expected a column, a number, 'text' or a function, found "FROM"`],
  "SELECT * FROM s [^ROW 3]": ["expected", "RANGE, ROWS, PARTITION BY, TUMBLE, SESSION or NOW"],
  "SELECT * FROM s ^WERE x > 1": ["expected", 'WHERE, GROUP BY, HAVING, ORDER BY, LIMIT or the end, found "WERE"'],
  "SELECT * FROM s [ROWS 1] ^GRUOP BY k": ["expected", 'found "GRUOP"'],
  "SELECT * FROM s [RANGE ^-1]": ["expected", "length of time"],
  "SELECT * FROM s [RANGE 5 ^FORTNIGHTS]": ["expected", "a unit"],
  "SELECT * FROM s [SESSION 5 SECONDS ^SLIDE 1]": ["expected", 'expected "]"'],
  "SELECT * FROM s JOIN r ^WHERE s.a = r.a": ["expected", "AS or ON"],
  "SELECT CASE WHEN a THEN 1 ^FROM s": ["expected", "WHEN, ELSE or END"],
  "SELECT quantile(a, ^2) FROM s": ["expected", "from 0 to 1"],
  "SELECT histogram(a, 1, ^1, 3) FROM s": ["expected", "above low"],
  "SELECT round(a, 1^, 2) FROM s": ["expected", 'expected ")"'],
  "SELECT * FROM s [ROWS ^2.5]": ["expected-count", "whole number"],
  "SELECT * FROM s [ROWS ^0]": ["expected-count", "from 1"],
  "SELECT * FROM s [ROWS ^16777217]": ["expected-count", "to 16777216"],
  "SELECT * FROM s LIMIT ^-1": ["expected-count", "from 0"],
  "SELECT * FROM s [RANGE 5 SLIDE ^0]": ["zero-length", "above 0"],
  "SELECT * FROM s [SESSION ^0]": ["zero-length", "above 0"],
  "SELECT * FROM s [RANGE ^1e999]": ["length-digits", "finite"],
  "SELECT ^total(a) FROM s": ["unknown-function", "count, sum, avg"],
  "SELECT 'a FROM s^": ["unclosed-quote", "closing quote"],
  "SELECT avg(room ^temp) FROM s": ["name-with-space", 'as in "room temp"'],
  "SELECT a ^b FROM s": ["name-with-space", 'expected AS, "," or FROM, found "b"'],
  "SELECT * FROM s WHERE city = New ^York": ["name-with-space", "text in single quotes"],
  "SELECT 𝒳 FROM s WHERE 温度 ^＞ 1": ["wrong-character", "write > in place of ＞"],
  "SELECT * FROM s WHERE k = ^‘a’": ["wrong-character", "write ' in"],
  "SELECT * FROM s ^【ROWS 3】": ["wrong-character", "write [ in"],
  "SELECT ^`a b` FROM s": ["wrong-character", 'write " in'],

  "SELECT ^avg(x) OVER (ORDER BY t ROWS 2 PRECEDING) FROM s": ["no-over", "FROM s [ROWS 3]"],
  "SELECT ^lag(x) FROM s": ["no-lag", "first(x) FROM s [ROWS 2]"],
  "SELECT ^lead(x) OVER (ORDER BY t) FROM s": ["no-lag", "lead()"],
  "SELECT x FROM s ORDER BY x LIMIT 3 ^WITH TIES": ["no-with-ties", "ORDER BY"],
  "SELECT x FROM s LIMIT 3 ^OFFSET 2": ["no-offset", "raise LIMIT"],
  "SELECT k FROM s GROUP BY k ^WITH ROLLUP": ["expected", 'found "WITH"'],
  "^WITH r AS (SELECT * FROM s) SELECT * FROM r": ["no-subquery", "WITH"],
  "SELECT count(*) FROM s GROUP BY ^date_trunc('day', t)": ["no-time-bucket", "[TUMBLE 5 MINUTES]"],
  "SELECT * FROM ^TABLE(CUMULATE(TABLE s))": ["no-cumulate", "UNBOUNDED SLIDE"],
  "SELECT x FROM s [^HOP 10, 5]": ["no-window-function", 'SLIDE 1 MINUTE] with closed "left"'],
  "SELECT avg(^Temp (C)) FROM s": ["unknown-function", "double quotes"],
  "SELECT ^row_number() OVER () FROM s": ["no-rank", "LIMIT 3"],
  "SELECT ^DISTINCT room FROM s": ["no-distinct", "GROUP BY"],
  "SELECT ^DISTINCT * FROM s": ["no-distinct", "GROUP BY"],
  "SELECT sum(^DISTINCT x) FROM s": ["no-distinct", "count(DISTINCT x)"],
  "SELECT count(*) FROM s GROUP BY ^TUMBLE(t, INTERVAL '1' MINUTE)": ["no-window-function", "[TUMBLE 5 MINUTES]"],
  "SELECT ^TUMBLE_END(t, 5) FROM s": ["no-window-function", "its time"],
  "SELECT * FROM ^TABLE(HOP(TABLE s))": ["no-window-function", "SLIDE"],
  "SELECT count(*) FROM s GROUP BY t ^/ 60": ["no-group-expression", "only columns"],
  "SELECT * FROM s WHERE t > ^now() - 5": ["no-now", "[RANGE 5 MINUTES]"],
  "SELECT * FROM s [RANGE ^INTERVAL '5' MINUTE]": ["no-interval", "[RANGE 5 MINUTES]"],
  "SELECT t - ^INTERVAL 5 MINUTE FROM s": ["no-interval", "milliseconds"],
  "SELECT ^TOP 3 x FROM s": ["no-top", "LIMIT 3"],
  "SELECT x FROM s ORDER BY x ^FETCH FIRST 3 ROWS ONLY": ["no-top", "LIMIT 3"],
  "SELECT x FROM s ORDER BY x DESC ^NULLS FIRST": ["no-nulls-order", "x IS NOT NULL, x"],
  "SELECT * FROM s [RANGE 5 ^MONTHS]": ["no-months", "30 DAYS"],
  "SELECT * FROM s [TUMBLE 1^M]": ["ambiguous-unit", "1 MINUTE"],
  "SELECT ^count(*) FILTER (WHERE x > 1) FROM s": ["no-conditional", "CASE WHEN"],
  "SELECT * FROM s ^LEFT JOIN r ON s.a = r.a": ["no-outer-join", "inner join"],
  "SELECT * FROM s JOIN r ^USING (a)": ["no-outer-join", "ON a.id = b.id"],
  "SELECT * FROM ^(SELECT * FROM s)": ["no-subquery", "one SELECT"],
  "SELECT * FROM s WHERE a IN (^SELECT a FROM r)": ["no-subquery", "one SELECT"],
  "SELECT * FROM s ^UNION SELECT * FROM r": ["no-subquery", "UNION"],
  "SELECT * FROM s WHERE k ^LIKE 'a%'": ["no-like", "IN ("],
  "SELECT * FROM s [PARTITION BY k ^RANGE 5]": ["partitioned-range", "[RANGE 5] GROUP BY k"],
  "SELECT * FROM s AS a ^[RANGE 5]": ["window-after-alias", "[RANGE 5] AS a"],
  "SELECT * FROM s a ^[RANGE 5]": ["window-after-alias", "[RANGE 5] AS a"],
  "SELECT * FROM s ^RANGE 5": ["window-without-brackets", "[RANGE 5]"],
  "SELECT * FROM s ^(ROWS 5)": ["window-without-brackets", "square brackets"],

  "SELECT ^a, sum(b) FROM s": ["ungrouped-column", "must be in GROUP BY"],
  "SELECT k FROM s GROUP BY k ORDER BY ^x": ["ungrouped-column", '"x"'],
  "SELECT k FROM s GROUP BY k HAVING k = ^lab": ["ungrouped-text", "write 'lab'"],
  "SELECT ^* FROM s GROUP BY a": ["grouped-star", "cannot be grouped"],
  "SELECT a FROM s WHERE ^sum(a) > 1": ["aggregate-in-where", "use HAVING"],
  "SELECT sum(^max(a)) FROM s": ["nested-aggregate", "another aggregate"],
  "SELECT a, ^a FROM s": ["duplicate-column", "two columns"],
  "SELECT * FROM s, ^s": ["duplicate-window", "two windows"],
  "SELECT ^a FROM s, r": ["ambiguous-column", "as in s.a"],
  "SELECT ^s.a FROM s AS r": ["unknown-window", 'such as "r"'],
  "SELECT ^x.a FROM s, r": ["unknown-window", "a name from FROM"],
  "SELECT * FROM s [RANGE 5 SLIDE 1], ^r [RANGE 5 SLIDE 2]": ["different-slides", "same SLIDE"],
  "SELECT * FROM s [RANGE 5 SLIDE 1], ^r [RANGE 5]": ["different-slides", "same SLIDE"],
  "SELECT * FROM s [NOW], ^r [SESSION 5]": ["session-in-join", "cannot be joined"],
  "SELECT ^ISTREAM * FROM s [SESSION 5]": ["session-changes", "ISTREAM"],
  "SELECT x*2 AS d FROM s WHERE ^d > 1": ["select-name-in-where", "write x*2 in its place, or s.d"],
  "SELECT count(*) AS n FROM s WHERE ^n > 1": ["aggregate-name-in-where", "HAVING"],
  "SELECT a FROM s ORDER BY ^2": ["order-by-constant", "the number of a column"],
  "SELECT a FROM s ORDER BY ^'a'": ["order-by-constant", "a column"],

  "SELECT sum(^'a') FROM s": ["not-a-number", "needs a number"],
  "SELECT ^frequency(a) + 1 FROM s": ["not-a-number", "frequency(a)"],
  "SELECT sum(^x > 1) FROM s": ["not-a-number", "x > 1"],
  "SELECT count(*) FROM s HAVING count(*) > ^'0'": ["not-comparable", "count(*) with '0'"],
  "SELECT count(*) AS n FROM s HAVING n > 0 OR n BETWEEN 1 AND ^'9'": ["not-comparable", "n with '9'"],
  "SELECT max(t) FROM s HAVING max(t) > ^'noon'": ["not-comparable", "different types"],
  "SELECT count(*) FROM s HAVING ^count(*)": ["not-a-condition", "true or false"],
  "SELECT CASE WHEN ^x + 1 THEN 1 END FROM s": ["not-a-condition", "x + 1"],
};

const OTHER_ERROR_CASES = [
  ["query-too-long", () => describeQuery(" ".repeat(10_001))],
  ["too-deep", () => describeQuery(`SELECT ${"CASE WHEN ".repeat(65)}`)],
  ["too-many-windows", () => describeQuery(`SELECT * FROM s${", s".repeat(64)}`)],
  ["unknown-stream", () => describeQuery("SELECT * FROM r", { streams: { s: ["x"] } })],
  ["unknown-column", () => describeQuery("SELECT avg(y) FROM s", { streams: { s: ["x"] } })],
  ["unquoted-text", () => describeQuery('SELECT * FROM s WHERE x = "lab"', { streams: { s: ["x"] } })],
  ["closed-without-range", () => new Engine().query("SELECT * FROM s [ROWS 2]", { closed: "left" })],
  ["no-window-bounds", () => describeQuery("SELECT window_start FROM s [RANGE 5]")],
  ["window-bound-too-early", () => describeQuery("SELECT x FROM s [TUMBLE 5] WHERE t > window_start")],
  ["lateness-needs-window", () => new Engine().query("SELECT * FROM s [RANGE 5]", { allowedLateness: 0 })],
  ["lateness-needs-closed-left", () => new Engine().query("SELECT * FROM s [RANGE 4 SLIDE 2]", { emit: "changes" })],
  ["lateness-needs-rstream", () => new Engine().query("SELECT ISTREAM * FROM s [TUMBLE 5]", { allowedLateness: 0 })],
  ["report-empty-needs-slide", () => new Engine().query("SELECT * FROM s [SESSION 5]", { reportEmpty: true })],
  ["origin-not-count", () => new Engine().query("SELECT * FROM s [ROWS 2 SLIDE 2]", { origin: 0.5 })],
];

function captureError(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  return {};
}

function assertQueryErrors(engine, errorCases) {
  for (const [markedQuery, [code, messagePart]] of Object.entries(errorCases)) {
    const error = captureError(() => engine.query(markedQuery.replace("^", "")));
    assert.deepEqual(
      [error.name, error.code, error.position],
      ["QueryError", code, markedQuery.indexOf("^")],
      markedQuery,
    );
    assert.ok(error.message.includes(messagePart), `${markedQuery}: ${error.message}`);
    assert.ok(error.details.end >= error.position && error.details.end < markedQuery.length, markedQuery);
  }
  assert.deepEqual([engine.queries, engine.stats().storages], [[], 0]);
}

test("an error has its position, its code and a message that helps", () =>
  assertQueryErrors(new Engine(), ERROR_CASES));

test("each error has a Chinese message, and each message an error", () => {
  const cases = Object.entries(ERROR_CASES).map(([markedQuery, [code]]) => [
    code,
    () => describeQuery(markedQuery.replace("^", "")),
  ]);
  for (const [code, call] of [...cases, ...OTHER_ERROR_CASES]) {
    const error = captureError(call);
    assert.equal(error.code, code);
    const chineseMessage = queryErrors[code](error.details);
    assert.match(chineseMessage, /\p{Script=Han}/u);
    assert.doesNotMatch(
      chineseMessage,
      /undefined|\b(the|column|operator|window|unit|alias|length|stream)\b/,
      chineseMessage,
    );
  }
  const codes = Object.keys(queryErrors).filter((code) => !code.includes("flink-"));
  assert.deepEqual(new Set(codes), new Set([...cases, ...OTHER_ERROR_CASES].map(([code]) => code)));
});

test("the queries that an error suggests are valid", () => {
  const suggestions = Object.keys(ERROR_CASES)
    .map((markedQuery) => captureError(() => describeQuery(markedQuery.replace("^", ""))))
    .flatMap(({ code, details }) => queryErrors[code](details).match(/(SELECT [ -~]*)?FROM [sa] [ -~]+/g) ?? []);
  assert.ok(suggestions.length > 10);
  for (const text of suggestions.filter((text) => !text.includes("'")))
    describeQuery(text.startsWith("FROM") ? `SELECT * ${text}` : text);
});

test("with declared columns, any other name is rejected where it stands", () => {
  const engine = new Engine();
  engine.stream("s", { columns: ["t", "room", "room temp"] });
  const cases = {
    "SELECT avg(^temp) FROM s": ["unknown-column", 'its columns are t, room, "room temp"'],
    "SELECT * FROM s [PARTITION BY ^Room ROWS 1] WHERE x > 1": ["unknown-column", '"Room"'],
    "SELECT * FROM s WHERE room IN ('a', ^lab)": ["unquoted-text", "write 'lab' in single quotes"],
    "SELECT * FROM ^r": ["unknown-stream", "the streams are s"],
  };
  assertQueryErrors(engine, cases);
  engine.stream("open");
  assert.equal(engine.query("SELECT x FROM r").current().rows.length, 0);
});
