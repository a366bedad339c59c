// Compares our rows with real Flink's on seeded streams: for the SQL of `toFlink`, for `fromFlink`, and for `allowedLateness`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { Engine, fromFlink } from "../../dist/index.js";
import { CASES, normalizeRows, runCase, runConversion } from "../support/flink-cases.js";
import { createRandom } from "../support/random.js";

const tempDirectory = mkdtempSync(join(tmpdir(), "flink-"));
after(() => rmSync(tempDirectory, { recursive: true }));

/** Keeps the cluster's servers on the loopback interface. */
const CLUSTER_OPTIONS = [
  "rest.address",
  "rest.bind-address",
  "jobmanager.bind-host",
  "jobmanager.rpc.address",
  "taskmanager.bind-host",
  "taskmanager.host",
].map((option) => `${option}=127.0.0.1`);

let fileCount = 0;

/** Writes `tuples` as CSV with no header, and returns the file's path. */
function writeCsv(tuples) {
  const path = join(tempDirectory, `${fileCount++}.csv`);
  writeFileSync(path, tuples.map((tuple) => `${Object.values(tuple).join(",")}\n`).join(""));
  return path;
}

/** Runs each job's `sql`, whose table reads its `tuples` from s.csv, and returns `{ rows }` or `{ error }` for each. */
function runSqlJobs(jobs, timeZone) {
  const [inputPath, outputPath] = ["jobs.json", "outcomes.json"].map((name) => join(tempDirectory, name));
  const toStatements = ({ sql, tuples }) =>
    sql
      .replace("'s.csv'", `'${writeCsv(tuples)}'`)
      .split(";\n")
      .slice(0, -1);
  writeFileSync(inputPath, JSON.stringify(jobs.map(toStatements)));
  execFileSync(
    "python3",
    [
      join(import.meta.dirname, "flink.py"),
      inputPath,
      outputPath,
      `table.local-time-zone=${timeZone}`,
      ...CLUSTER_OPTIONS,
    ],
    { stdio: "inherit" },
  );
  return JSON.parse(readFileSync(outputPath, "utf8"));
}

/** Tuples at multiples of 500 ms, so that many are on a window's edge. With `maxDelay`, a third arrive up to that many ms late. */
function generateEvents(seed, maxDelay) {
  const random = createRandom(seed);
  let time = 1_700_000_000_000;
  const arrivals = Array.from({ length: 400 }, () => {
    time += random.pick([maxDelay ? 0 : 500, 500, 500, 1000, 2000, 5000]);
    const tuple = { ms: time, k: random.pick(["a", "b", "c"]), v: random.int(1, 9) };
    return { tuple, arrival: time + (random.chance(1 / 3) ? random.int(0, maxDelay) : 0) };
  });
  return arrivals.sort((left, right) => left.arrival - right.arrival).map(({ tuple }) => tuple);
}

test("toFlink writes SQL that gives our rows", async (t) => {
  const jobs = CASES.map(runCase);
  // The SQL must give the same windows in every time zone.
  for (const [index, { rows, error }] of runSqlJobs(jobs, "Asia/Kolkata").entries()) {
    await t.test(CASES[index].text.slice(CASES[index].text.lastIndexOf("FROM")), () => {
      assert.ifError(error && new Error(`${error}\n${jobs[index].sql}`));
      assert.ok(jobs[index].rows.length > 2);
      const addTime = ({ window_end, row_time, ...row }) => ({ at: window_end ?? row_time, ...row });
      assert.deepEqual(normalizeRows(rows.map(addTime)), normalizeRows(jobs[index].rows));
    });
  }
});

const EVENTS_TABLE = `CREATE TABLE events (ms BIGINT, k STRING, v INT, ts AS TO_TIMESTAMP_LTZ(ms, 3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND) WITH ('connector' = 'filesystem', 'path' = 's.csv', 'format' = 'csv');\n`;

const FLINK_QUERIES = [
  `SELECT window_start, window_end, k, SUM(v) total FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECONDS))
    GROUP BY window_start, window_end, k`,
  `SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '3' SECOND, INTERVAL '-1' SECOND)
    WHERE v > 6 GROUP BY window_start, window_end`,
  `SELECT e.window_end, COUNT(*) FILTER (WHERE MOD(v, 2) = 0) AS even, MAX(IF(k = 'a', v, 0)) AS high
    FROM TABLE(HOP(DATA => TABLE events, TIMECOL => DESCRIPTOR(ts), SLIDE => INTERVAL '5' SECOND, SIZE => INTERVAL '15' SECOND)) e
    GROUP BY e.window_start, e.window_end HAVING COUNT(*) > 2`,
  `SELECT window_start, window_end, k, SUM(v) AS total FROM TABLE(SESSION(TABLE events PARTITION BY k, DESCRIPTOR(ts), INTERVAL '3' SECOND))
    GROUP BY k, window_start, window_end`,
  `SELECT k, TUMBLE_END(ts, INTERVAL '10' SECOND) AS finish, COUNT(DISTINCT v) AS kinds FROM events GROUP BY TUMBLE(ts, INTERVAL '10' SECOND), k`,
  `SELECT HOP_START(ts, INTERVAL '4' SECOND, INTERVAL '10' SECOND) AS opening, AVG(CAST(v AS DOUBLE)) AS mean FROM events
    GROUP BY HOP(ts, INTERVAL '4' SECOND, INTERVAL '10' SECOND)`,
  `SELECT k, SESSION_START(ts, INTERVAL '3' SECOND) AS opening, COUNT(*) AS n FROM events GROUP BY k, SESSION(ts, INTERVAL '3' SECOND)`,
  "SELECT ms, k, v, SUM(v) OVER (PARTITION BY k ORDER BY ts ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS total FROM events",
  "SELECT ms, v - MIN(v) OVER w AS rise, COUNT(*) OVER w AS n FROM events WINDOW w AS (ORDER BY ts RANGE INTERVAL '5' SECOND PRECEDING)",
  "SELECT ms, k, SUM(v) OVER (PARTITION BY k ORDER BY ts) AS total FROM events WHERE v > 3",
];

test("fromFlink gives Flink's rows, with late tuples in all but OVER", async (t) => {
  const jobs = FLINK_QUERIES.map((query, seed) => ({
    sql: `${EVENTS_TABLE}${query};\n`,
    tuples: generateEvents(seed, query.includes("OVER") ? 0 : 15_000),
  }));
  for (const [index, { rows, error }] of runSqlJobs(jobs, "UTC").entries()) {
    const conversion = fromFlink(EVENTS_TABLE + FLINK_QUERIES[index]);
    await t.test(conversion.text.replaceAll("\n", " "), () => {
      assert.ifError(error && new Error(error));
      assert.ok(rows.length > 20);
      assert.deepEqual(normalizeRows(runConversion(conversion, jobs[index].tuples)), normalizeRows(rows));
    });
  }
});

/** `assigner` selects the same window in Lateness.java. */
const WINDOWS = [
  { window: "[TUMBLE 10000]", assigner: "tumble,10000", slack: 2000 },
  { window: "[RANGE 15000 SLIDE 5000]", assigner: "hop,15000,5000", slack: 2000 },
  // Flink reports a session when the watermark reaches its end, and we when it passes. With this slack they are never equal.
  { window: "[PARTITION BY k SESSION 3000]", assigner: "session,3000", slack: 1999 },
];

/** Returns the lines that Lateness.java prints: one for each row, and one for each dropped tuple. */
function runLateness({ window, slack, allowedLateness, tuples }) {
  using engine = new Engine({ timeUnit: "ms" });
  const lines = [];
  engine.stream("s", {
    time: "ms",
    slack,
    onRefused: (_, { ms, k, v }) => lines.push(`dropped ${ms} ${k} ${v}`),
  });
  const options = { allowedLateness, closed: window.includes("SLIDE") ? "left" : undefined };
  engine
    .query(`SELECT window_start, window_end, k, sum(v) FROM s ${window} GROUP BY k`, options)
    .subscribe(({ rows }) => lines.push(...rows.map((row) => `row ${Object.values(row).join(" ")}`)));
  engine.pushAll("s", tuples);
  engine.end();
  return lines;
}

test("allowedLateness gives the rows and the dropped tuples of a DataStream job", async (t) => {
  const jobs = WINDOWS.flatMap((window) => [0, 5000].map((allowedLateness) => ({ ...window, allowedLateness }))).map(
    (job, seed) => ({ ...job, tuples: generateEvents(100 + seed, 30_000) }),
  );
  const script = "from pyflink.find_flink_home import _find_flink_home; print(_find_flink_home())";
  const jars = join(execFileSync("python3", ["-c", script], { encoding: "utf8" }).trim(), "lib", "*");
  execFileSync("javac", ["-proc:none", "-cp", jars, "-d", tempDirectory, join(import.meta.dirname, "Lateness.java")], {
    stdio: "inherit",
  });
  const jobArguments = jobs.map(({ tuples, slack, allowedLateness, assigner }) =>
    [writeCsv(tuples), slack, allowedLateness, assigner].join(),
  );
  const output = execFileSync(
    "java",
    ["-cp", jars + delimiter + tempDirectory, "Lateness", CLUSTER_OPTIONS.join(), ...jobArguments],
    { encoding: "utf8" },
  );
  const outputs = output.split("end\n");
  for (const [index, job] of jobs.entries()) {
    await t.test(`${job.window} with allowedLateness ${job.allowedLateness}`, () => {
      const expected = outputs[index].match(/^(row|dropped) .*/gm).sort();
      assert.ok(expected.some((line) => line.startsWith("dropped")));
      assert.deepEqual(runLateness(job).sort(), expected);
    });
  }
});
