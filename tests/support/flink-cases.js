// Queries that `toFlink()` converts, and seeded streams for them.

import assert from "node:assert/strict";
import { Engine } from "../../dist/index.js";
import { createRandom } from "./random.js";

const NUMERIC_AGGREGATES = `count(value) AS c, count(DISTINCT value) AS d, sum(value) AS total, avg(size) AS mean, min(value) AS low,
  max(value) AS high, variance(value) AS v, stddev(value) AS sd, var_pop(value) AS vp, stddev_pop(size) AS sdp,
  median(value) AS middle, quantile(value, 0.9) AS p90, count(*) AS n`;
const FIRST_LAST_AGGREGATES =
  "first(value) AS open, last(value) AS close, first(key) AS who, last(size) AS latest, count(*) AS n";
const RATE_AGGREGATES = "sum(CASE WHEN value > 5 THEN 1 ELSE 0 END) / count(*) AS rate, count(*) AS n";
const SCALAR_EXPRESSIONS = `t, key, size / 2 AS half, size / (size % 3) AS ratio, value % 2.5 AS rest, -value * 2 - (size - 1) AS mixed,
  round(value) AS whole, round(value / 3, 2) AS cents, sqrt(value) AS root, abs(value) AS far, coalesce(key, 'it''s') AS named,
  CASE size WHEN 1 THEN 'one' WHEN 2 THEN 'a pair' END AS word, value NOT BETWEEN 1 AND 4 AS outside, key IN ('a', '丙') AS known,
  NOT (value IS NULL OR size < 2) AS fine`;
const NULLS_AND_INFINITIES = `round(value / size, 2) AS ratio, round(value / size) AS whole, (value / size) % 2 AS rest,
  3 % (1 / size) AS part, CASE WHEN value > 5 THEN NULL ELSE 'low' END AS level, CASE key WHEN 'a' THEN 'first' WHEN 'b' THEN NULL END AS rank,
  coalesce(NULL, key) AS named, key IN ('a', NULL) AS known, size > 2 AND NULL AS unknown, key = NULL AS never`;

/** A suffix of ISO 8601 text, its offset in minutes, and the length of the text before it. */
const UTC_OFFSETS = [
  ["", 0, 16],
  ["+00:00", 0, 19],
  ["-03:30", -210, 16],
  ["+0545", 345, 23],
  ["+08", 480, 19],
];

/** `tick` is the milliseconds between neighbouring times, and `formatTime` converts milliseconds to the column type. */
const TIME_FORMATS = {
  plain: { tick: 1, start: -40, formatTime: (time) => time },
  seconds: { tick: 100, start: 1.7e12, formatTime: (time) => time / 1000, timeUnit: "s", scale: 1e3 },
  microseconds: {
    tick: 1000,
    start: 1.7e12,
    formatTime: (time) => time * 1000,
    timeUnit: "us",
    type: "BIGINT",
    scale: 1e-3,
  },
  nanoseconds: {
    tick: 1,
    start: 1.7e12,
    formatTime: (time) => BigInt(time) * 1_000_000n,
    timeUnit: "ns",
    type: "BIGINT",
    scale: 1e-6,
  },
  text: { tick: 600_500, start: 1.7e12, formatTime: (time) => new Date(time).toISOString(), type: "STRING" },
  days: {
    tick: 86_400_000,
    start: -6e9,
    formatTime: (time) => new Date(time).toISOString().slice(0, 10),
    type: "STRING",
  },
  offsets: {
    tick: 60_000,
    start: 1_709_294_400_000,
    formatTime(time) {
      const [suffix, minutes, length] = UTC_OFFSETS[(time / 60_000) % UTC_OFFSETS.length];
      return new Date(time + minutes * 60_000).toISOString().slice(0, length) + suffix;
    },
    type: "STRING",
  },
  timestamp: {
    tick: 500,
    start: -20_000,
    formatTime: (time) => new Date(time).toISOString().replace("T", " ").replace("Z", ""),
    type: "TIMESTAMP(3)",
  },
};

// Cases have tied times unless the result depends on their order.
export const CASES = [
  { text: `SELECT ${NUMERIC_AGGREGATES} FROM s [TUMBLE 10]` },
  { text: `SELECT key, ${RATE_AGGREGATES} FROM s [TUMBLE 20] WHERE size > 0 GROUP BY key HAVING n > 1`, origin: -3 },
  { text: `SELECT ${SCALAR_EXPRESSIONS} FROM s [TUMBLE 7] WHERE size <> 4 AND (key <> 'b' OR key IS NULL)` },
  { text: "SELECT * FROM s [RANGE 4 SLIDE 2]", closed: "left" },
  { text: `SELECT key, ${NUMERIC_AGGREGATES} FROM s [RANGE 15 SLIDE 5] GROUP BY key`, closed: "left", origin: 2 },
  {
    text: `SELECT ${FIRST_LAST_AGGREGATES} FROM s [RANGE 3 SECONDS SLIDE 1.5 SECONDS]`,
    closed: "left",
    times: "seconds",
    ties: false,
  },
  { text: `SELECT ${RATE_AGGREGATES} FROM s [TUMBLE 0.7]`, times: "seconds", origin: 0.2 },
  { text: `SELECT ${RATE_AGGREGATES} FROM s [TUMBLE 100 SECONDS]`, times: "microseconds" },
  {
    text: "SELECT max(t) - min(t) AS span, count(*) AS n FROM s [TUMBLE 1 DAY] WHERE t > '2023-11-15T08:00+08:00'",
    times: "text",
    origin: "2024-01-01T00:00+08:00",
  },
  {
    text: "SELECT a.key, NULL AS nothing, 1 / 2 AS half FROM s [TUMBLE 9000000] a GROUP BY a.key",
    times: "nanoseconds",
  },
  { text: "SELECT size, avg(value) AS value FROM s [TUMBLE 30] GROUP BY size HAVING value > 3 OR size % 2 = 1" },
  { text: `SELECT ${NUMERIC_AGGREGATES} FROM s [SESSION 2]` },
  { text: `SELECT key, ${RATE_AGGREGATES} FROM s [PARTITION BY key SESSION 6] GROUP BY key` },
  { text: "SELECT key, size, count(*) AS n FROM s [PARTITION BY key SESSION 6] WHERE value > 2 GROUP BY key, size" },
  { text: "SELECT sum(value) AS total, count(*) AS n FROM s [PARTITION BY key, size SESSION 20] WHERE value > 2" },
  { text: "SELECT t, value FROM s [SESSION 2] WHERE value > 2" },
  {
    text: `SELECT max(t) - min(t) AS span, ${FIRST_LAST_AGGREGATES} FROM s [SESSION 1 SECOND]`,
    times: "timestamp",
    ties: false,
  },
  { text: `SELECT ${NUMERIC_AGGREGATES} FROM s [ROWS 4]`, ties: false },
  { text: `SELECT ${NUMERIC_AGGREGATES} FROM s [RANGE 5] WHERE key = 'a'`, ties: false },
  { text: `SELECT ${FIRST_LAST_AGGREGATES} FROM s [RANGE 1 HOUR] HAVING n > 2`, times: "text", ties: false },
  { text: `SELECT ${RATE_AGGREGATES} FROM s [NOW]`, ties: false },
  { text: `SELECT max(t) AS t, last(value * 2) AS twice, ${NUMERIC_AGGREGATES} FROM s`, ties: false },
  { text: "SELECT key, count(*) AS n FROM s [SESSION 2] GROUP BY key HAVING key = 'a'" },
  { text: "SELECT avg(value) AS mean, max(t) - min(t) AS span FROM s [ROWS 2]", times: "days", ties: false },
  { text: "SELECT max(t) - min(t) AS span, count(*) AS n FROM s [TUMBLE 10 MINUTES]", times: "offsets" },
  {
    text: "SELECT min(t) - window_start AS lead, window_end - window_start AS span, count(*) AS n FROM s [TUMBLE 0.7] HAVING window_start > 1700000005",
    times: "seconds",
  },
  {
    text: "SELECT window_end - window_start AS span FROM s [SESSION 1 SECOND] GROUP BY window_start",
    times: "timestamp",
  },
  { text: `SELECT ${NULLS_AND_INFINITIES} FROM s [TUMBLE 10]` },
];

const SLACK_TICKS = 3;

/** Tuples with gaps and missing values, out of order by as much as the slack allows. */
function generateTuples(random, { tick, start, formatTime }, ties) {
  let ticks = 0;
  const arrivals = Array.from({ length: 150 }, () => {
    ticks += random.pick([ties ? 0 : 1, 1, 1, 1, 2, 2, 3, random.int(4, 12)]);
    const tuple = {
      t: formatTime(start + ticks * tick),
      key: random.pick(["a", "a", "b", "丙", null]),
      value: random.chance(0.1) ? null : random.int(-8, 40) / 4,
      size: random.int(0, 4),
    };
    return { tuple, arrival: ticks + random.int(0, SLACK_TICKS) };
  });
  return arrivals.sort((left, right) => left.arrival - right.arrival).map(({ tuple }) => tuple);
}

/** Returns the case's tuples and SQL, and its rows with each report's time in milliseconds as `at`. */
export function runCase({ text, closed, origin, times = "plain", ties = true }, seed) {
  const { tick, timeUnit = "ms", type, scale = 1 } = TIME_FORMATS[times];
  const tuples = generateTuples(createRandom(seed), TIME_FORMATS[times], ties);
  using engine = new Engine({ timeUnit });
  engine.stream("s", { slack: `${SLACK_TICKS * tick}ms`, columns: Object.keys(tuples[0]) });
  const query = engine.query(text, { closed, origin });
  const sql = query.toFlink({ types: { key: "STRING", size: "INT", ...(type && { t: type }) } });

  const rows = [];
  query.subscribe((report) =>
    rows.push(...report.rows.map((row) => ({ at: Math.round(Number(report.time) * scale), ...row }))),
  );
  engine.pushAll("s", tuples);
  engine.end();
  const isEmptyWindow = (row) => /TUMBLE|SLIDE/.test(text) && row.n === 0;
  return { tuples, sql, scale, rows: rows.filter((row) => !isEmptyWindow(row)) };
}

/** Runs the result of `fromFlink` on `tuples`, which go to its only stream, and returns the rows of all reports. */
export function runConversion({ text, options, streams, timeUnit }, tuples) {
  const [[name, streamOptions]] = Object.entries(streams);
  using engine = new Engine({ timeUnit });
  engine.stream(name, { ...streamOptions, onRefused: (error) => assert.equal(error.code, "late") });
  const rows = [];
  engine.query(text, options).subscribe((report) => rows.push(...report.rows));
  engine.pushAll(name, tuples);
  engine.end();
  return rows;
}

/** Serializes and sorts `rows`, rounding numbers to six decimal places. */
export function normalizeRows(rows) {
  const roundValue = (_, value) => {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "number") return value;
    return Number.isFinite(value) ? Number((value + 1e-8).toFixed(6)) : String(value);
  };
  return rows.map((row) => JSON.stringify(row, roundValue)).sort();
}
