// The SQL and the errors of `toFlink()`. tests/hosts/flink.test.js runs the SQL in Flink.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";

const { queryErrors } = await importSource("www/i18n/errors/query.ts");

function toFlink(text, { stream = {}, types, timeUnit, ...options } = {}) {
  const engine = new Engine({ timeUnit });
  engine.stream("s", stream);
  return engine.query(text, options).toFlink({ types });
}

const stripComments = (sql) => sql.replace(/^--.*\n/gm, "").trim();

test("the SQL is a table with a watermark, and the query", () => {
  const text = "SELECT key, avg(value) AS mean FROM s [RANGE 300 SLIDE 1 MINUTE] WHERE value > 0 GROUP BY key";
  const options = { closed: "left", origin: -10, timeUnit: "s", stream: { slack: "2s" }, types: { key: "STRING" } };
  const sql = toFlink(text.replace("1 MINUTE", "60"), options);
  assert.equal(toFlink(text, options), sql);
  assert.match(sql, /Empty windows.*Late tuples.*Precision/s);
  assert.equal(
    stripComments(sql).replaceAll("`", '"'),
    `CREATE TABLE "s" (
  "t" DOUBLE,
  "key" STRING,
  "value" DOUBLE,
  row_time AS TIMESTAMP '1970-01-01 00:00:00.000' + CAST(FLOOR(ROUND("t" * 1E3, 3)) AS BIGINT) * INTERVAL '0.001' SECOND,
  WATERMARK FOR row_time AS row_time - INTERVAL '2.001' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 's.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT window_end,
  "key",
  AVG("value") AS "mean"
FROM TABLE(HOP(TABLE "s", DESCRIPTOR(row_time), INTERVAL '1' MINUTE, INTERVAL '5' MINUTE, INTERVAL '50' SECOND))
WHERE "value" > 0
GROUP BY window_start, window_end, "key";`,
  );
});

test("declared columns keep their order, and names and text stay what they are", () => {
  const stream = { time: "row_time", columns: ["z", "a`b", "row_time"] };
  const sql = toFlink(`SELECT count(*) FROM s [TUMBLE 1] WHERE "a\`b" = 'it''s'`, { stream });
  assert.ok(sql.includes("  `z` DOUBLE,\n  `a``b` DOUBLE,\n  `row_time` DOUBLE,\n  row_time_ AS"), sql);
  assert.ok(sql.includes("WHERE `a``b` = 'it''s'"), sql);
});

test("the watermark of a session lags by 2 ms more than the slack, so that a tuple at its end still joins it", () => {
  assert.match(
    toFlink("SELECT count(*) FROM s [SESSION 2000]", { stream: { slack: 1000 } }),
    /row_time - INTERVAL '1\.002' SECOND/,
  );
});

test("a window's bounds keep their names, and allowedLateness 0 is Flink's own rule", () => {
  const sql = toFlink("SELECT window_start, window_end, count(*) AS n FROM s [TUMBLE 5]", { allowedLateness: "0s" });
  assert.ok(sql.includes("SELECT\n  window_start,\n  window_end,\n  COUNT(*) AS `n`"), sql);
  assert.doesNotMatch(sql, /Late tuples/);
});

test("a time field that has received a date is read as text", () => {
  const engine = new Engine();
  const query = engine.query("SELECT count(*) FROM s [TUMBLE 1 DAY]");
  engine.push("s", { t: "2015-01-01" });
  assert.match(query.toFlink(), /`t` STRING/);
});

test("a query that Flink would run otherwise is rejected, in both languages", () => {
  const buildCountQuery = (from) => `SELECT count(*) FROM s ${from}`;
  const cases = [
    ["flink-join", buildCountQuery("[TUMBLE 5], s [TUMBLE 5] AS r")],
    ["flink-changes", "SELECT ISTREAM count(*) FROM s [TUMBLE 5]"],
    ["flink-order", buildCountQuery("[TUMBLE 5] LIMIT 1")],
    ["flink-lateness", buildCountQuery("[TUMBLE 5]"), { allowedLateness: 1 }],
    ["flink-lateness", buildCountQuery("[TUMBLE 5]"), { emit: "changes" }],
    ["flink-name", "SELECT window_start AS window_end FROM s [TUMBLE 5]"],
    ["flink-no-time", buildCountQuery("[ROWS 5]"), { stream: { time: null } }],
    ["flink-slide", buildCountQuery("[ROWS 4 SLIDE 2]")],
    ["flink-slide", buildCountQuery("[RANGE UNBOUNDED SLIDE 2]")],
    ["flink-closed-left", buildCountQuery("[RANGE 4 SLIDE 2]")],
    ["flink-closed-both", buildCountQuery("[RANGE 4]"), { closed: "right" }],
    ["flink-multiple", buildCountQuery("[RANGE 5 SLIDE 2]"), { closed: "left" }],
    ["flink-continuous", buildCountQuery("[RANGE 5] GROUP BY k")],
    ["flink-continuous", buildCountQuery("[PARTITION BY k ROWS 5]")],
    ["flink-continuous", "SELECT * FROM s [ROWS 5]"],
    ["flink-length", buildCountQuery("[TUMBLE 0.5]")],
    ["flink-length", buildCountQuery("[SESSION 200 WEEKS]")],
    ["flink-aggregate", "SELECT histogram(x, 0, 1, 2) FROM s [TUMBLE 5]"],
    ["flink-ends", "SELECT last(x > 1) FROM s [TUMBLE 5]"],
    ["flink-name", "SELECT max(t) AS window_end FROM s [TUMBLE 5]"],
    ["flink-type", buildCountQuery("[TUMBLE 5]"), { types: { k: "INT; DROP" } }],
    ["flink-too-long", `SELECT ${"sqrt(".repeat(60)}x${")".repeat(60)} FROM s [TUMBLE 5]`],
    ["flink-too-long", `SELECT x${" / y".repeat(2000)} FROM s [TUMBLE 5]`],
  ];
  for (const [code, text, options] of cases) {
    assert.throws(
      () => toFlink(text, options),
      (error) => {
        assert.equal(error.code, code, text);
        assert.doesNotMatch(queryErrors[code](error.details), /undefined/);
        return true;
      },
    );
  }
  const codes = Object.keys(queryErrors).filter((code) => code.startsWith("flink-"));
  assert.deepEqual(new Set(codes), new Set(cases.map(([code]) => code)));
  assert.throws(() => toFlink(buildCountQuery("[TUMBLE 5]"), { types: { k: 1 } }), { code: "wrong-type" });
});
