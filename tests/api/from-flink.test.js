// `fromFlink`. tests/hosts/flink.test.js compares the rows of converted queries with Flink's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fromFlink, QueryError } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";
import { CASES, normalizeRows, runCase, runConversion } from "../support/flink-cases.js";
import { createRandom } from "../support/random.js";

const { queryErrors } = await importSource("www/i18n/errors/query.ts");

const TUMBLE = "TABLE(TUMBLE(TABLE s, DESCRIPTOR(ts), INTERVAL '1' HOUR))";
const BOUNDS = "GROUP BY window_start, window_end";

/** Flink SQL, our text on one line, and the options. */
const CONVERSIONS = [
  [
    `-- Orders by the hour
    INSERT INTO report SELECT window_start, o.\`user\`, COUNT(*) cnt, SUM(o.price) AS \`total price\` /* gross */
    FROM TABLE(TUMBLE(TABLE shop.Orders, DESCRIPTOR(ts), INTERVAL '60' MINUTES)) o
    WHERE req.ms > -1 GROUP BY window_start, o.window_end, window_time, \`user\` HAVING COUNT(*) > 1;`,
    'SELECT window_start, user, count(*) AS cnt, sum(price) AS "total price" FROM Orders [TUMBLE 60 MINUTES] WHERE "req.ms" > -1 GROUP BY user HAVING count(*) > 1',
    { allowedLateness: 0 },
  ],
  [
    "select * from hop(size => interval '1 00:30' day to minute, slide => interval '0.5' second, data => table s, timecol => descriptor(ts))",
    "SELECT * FROM s [RANGE 1470 MINUTES SLIDE 500 MILLISECONDS]",
    { closed: "left", allowedLateness: 0 },
  ],
  [
    `SELECT SUM(x) FROM ${TUMBLE} WHERE x > 0 ${BOUNDS}`,
    `SELECT sum(x) FROM s [TUMBLE 1 HOUR] WHERE x > 0 ${BOUNDS} HAVING count(*) > 0`,
    { allowedLateness: 0 },
  ],
  [
    "SELECT * FROM TUMBLE(TABLE s, DESCRIPTOR(ts), INTERVAL '1' DAY, INTERVAL '-8' HOUR)",
    "SELECT * FROM s [TUMBLE 1 DAY]",
    { origin: "1970-01-01T16:00:00.000Z", allowedLateness: 0 },
  ],
  [
    "SELECT 用户, SESSION_END(ts, INTERVAL '5' MINUTE) AS e, LAST_VALUE(x) FROM s WHERE 用户 <> '' GROUP BY SESSION(ts, INTERVAL '5' MINUTE), 用户",
    "SELECT 用户, window_end AS e, last(x) FROM s [PARTITION BY 用户 SESSION 5 MINUTES] WHERE 用户 <> '' GROUP BY 用户",
    { allowedLateness: 0 },
  ],
  [
    "SELECT ts, k, x - AVG(x) OVER w AS excess FROM s WINDOW w AS (PARTITION BY k ORDER BY ts ROWS 9 PRECEDING)",
    "SELECT ISTREAM last(ts) AS ts, k, last(x) - avg(x) AS excess FROM s [PARTITION BY k ROWS 10] GROUP BY k",
    {},
  ],
  [
    "SELECT MAX(x) OVER (ORDER BY ts RANGE BETWEEN INTERVAL '1' HOUR PRECEDING AND CURRENT ROW) FROM s",
    "SELECT max(x) FROM s [RANGE 1 HOUR]",
    {},
  ],
  [
    `SELECT CAST(a + b AS DOUBLE) / 2, MOD(a + 1, 3) * 2, CAST(a AS DECIMAL(9, 2)), IF(a > - -1, 'x', IFNULL(c, 'y')) FROM ${TUMBLE}`,
    "SELECT (a + b) / 2, ((a + 1) % 3) * 2, round(a, 2), CASE WHEN a > - -1 THEN 'x' ELSE coalesce(c, 'y') END FROM s [TUMBLE 1 HOUR]",
    { allowedLateness: 0 },
  ],
];

test("a query keeps its own names and lengths", () => {
  for (const [sql, text, options] of CONVERSIONS) {
    const conversion = fromFlink(sql);
    assert.deepEqual(
      { ...conversion, text: conversion.text.replaceAll("\n", " ") },
      { text, options, streams: {}, time: "ts" },
    );
  }
});

test("each WATERMARK gives a stream's time field and slack", () => {
  const { streams, time, timeUnit, text } = fromFlink(`
    CREATE TEMPORARY TABLE IF NOT EXISTS s (at BIGINT, ts AS TO_TIMESTAMP_LTZ(at, 0), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
      WITH ('connector' = 'kafka', 'topic' = 'a;b');
    CREATE TABLE r (t TIMESTAMP(3) METADATA FROM 'timestamp', WATERMARK FOR t AS t);
    CREATE TABLE sink (k STRING, PRIMARY KEY (k) NOT ENFORCED)
    SELECT k, MAX(ts) AS newest FROM ${TUMBLE} ${BOUNDS}, k`);
  assert.deepEqual(streams, { s: { time: "at", slack: "4999ms" }, r: { time: "t", slack: "0s" } });
  assert.deepEqual([time, timeUnit, text.split("\n")[0]], ["at", "s", "SELECT k, max(at) AS newest"]);
});

test("the SQL of toFlink converts back to a query with the same rows", () => {
  for (const [seed, testCase] of CASES.entries()) {
    const { sql, tuples, rows, scale } = runCase(testCase, seed);
    const addTime = ({ window_end, row_time, ...row }) => ({
      at: typeof row_time === "string" ? Date.parse(row_time) : Math.round(Number(window_end ?? row_time) * scale),
      ...row,
    });
    assert.deepEqual(
      normalizeRows(runConversion(fromFlink(sql), tuples).map(addTime)),
      normalizeRows(rows),
      testCase.text,
    );
  }
});

/** Flink SQL with ^ at the error, the error's code, and a part of its message. */
const ERROR_CASES = [
  [
    "SELECT * FROM TABLE(^CUMULATE(TABLE s, DESCRIPTOR(ts), INTERVAL '1' HOUR, INTERVAL '1' DAY))",
    "no-cumulate",
    "CUMULATE",
  ],
  ["SELECT * FROM (SELECT ^ROW_NUMBER() OVER (ORDER BY x) AS n FROM s) WHERE n < 3", "no-rank", "ROW_NUMBER"],
  ["SELECT ^LAG(x) OVER (ORDER BY ts) FROM s", "no-lag", "lag"],
  [`SELECT ^UPPER(k) FROM ${TUMBLE}`, "unknown-function", "upper"],
  [`SELECT * FROM ${TUMBLE} WHERE k ^LIKE 'a%'`, "no-like", "LIKE"],
  [`SELECT * FROM ${TUMBLE} a LEFT ^JOIN r ON a.k = r.k`, "from-flink-unsupported", "JOIN"],
  [`SELECT * FROM ${TUMBLE} ^ORDER BY x`, "from-flink-unsupported", "ORDER BY"],
  [`SELECT ^window_time FROM ${TUMBLE}`, "from-flink-unsupported", "WINDOW_TIME"],
  [`SELECT * FROM (^SELECT * FROM ${TUMBLE})`, "from-flink-unsupported", "FROM (SELECT"],
  ["SELECT * FROM s ^MATCH_RECOGNIZE (PATTERN (A))", "from-flink-unsupported", "MATCH_RECOGNIZE"],
  ["SELECT * FROM TUMBLE(TABLE s, DESCRIPTOR(ts), ^INTERVAL '1' MONTH)", "from-flink-unsupported", "MONTH"],
  [
    "SELECT SUM(x) OVER (ORDER BY ts ^ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM s",
    "from-flink-unsupported",
    "FOLLOWING",
  ],
  [
    "SELECT SUM(x) OVER (ORDER BY ts), MAX(x) ^OVER (ORDER BY ts ROWS 1 PRECEDING) FROM s",
    "from-flink-unsupported",
    "OVER",
  ],
  ["CREATE TABLE s (p AS PROCTIME()); SELECT SUM(x) OVER (ORDER BY ^p) FROM s", "from-flink-unsupported", "PROCTIME"],
  ["^CREATE VIEW v AS SELECT 1", "from-flink-unsupported", "CREATE VIEW"],
  ["SELECT k, COUNT(*) FROM ^s GROUP BY k", "from-flink-no-window", "TUMBLE"],
  [`SELECT COUNT(*) FROM ${TUMBLE} GROUP BY ^k`, "from-flink-expected", BOUNDS],
  [`^SELECT COUNT(*) FROM ${TUMBLE}`, "from-flink-expected", BOUNDS],
  ["SELECT SUM(x) OVER (ORDER BY ts ROWS 2 PRECEDING) FROM s WHERE ^x > 0", "from-flink-filter", "ROWS"],
  ["SELECT COUNT(*) FROM s WHERE ^x > 0 GROUP BY SESSION(ts, INTERVAL '1' HOUR)", "from-flink-filter", "SESSION"],
  [`SELECT ${"(".repeat(256)}^(`, "too-deep", "256"],
  [`${" ".repeat(100_000)}^x`, "query-too-long", "100000"],
];

test("an error names the construct at its position in the SQL, in both languages", () => {
  for (const [markedSql, code, messagePart] of ERROR_CASES) {
    assert.throws(
      () => fromFlink(markedSql.replace("^", "")),
      (error) => {
        assert.deepEqual(
          [error.name, error.code, error.position],
          ["QueryError", code, markedSql.indexOf("^")],
          markedSql,
        );
        assert.ok(error.message.includes(messagePart), error.message);
        assert.doesNotMatch(queryErrors[code](error.details), /undefined/);
        return true;
      },
    );
  }
  assert.throws(() => fromFlink(), { code: "wrong-type" });
});

test("damaged SQL either converts or throws a QueryError with a position in it", () => {
  const random = createRandom(1);
  const samples = [...CONVERSIONS.map(([sql]) => sql), ...[1, 19].map((index) => runCase(CASES[index], 0).sql)];
  for (let round = 0; round < 400; round++) {
    const words = random.pick(samples).match(/\w+|'[^']*'|`[^`]*`|\s+|./g);
    words.splice(random.int(0, words.length), random.int(0, 4), ...(random.chance(0.5) ? [random.pick(words)] : []));
    const sql = words.join("");
    try {
      fromFlink(sql);
    } catch (error) {
      assert.ok(error instanceof QueryError && error.position <= sql.length, `${error.stack}\n${sql}`);
    }
  }
});
