// Runs one job of scaling.js at one size, and prints its time and memory.

import * as lab from "../dist/index.js";
import { parseTable } from "../dist/table.js";
import { generateData } from "./data.js";
import { computeMedian } from "./measure.js";

/** Pushes to the streams by turns, and returns the engine with its windows full. */
function createEngineJob(n, keyCount, streams, queries, { options, shouldAdvance } = {}) {
  const { values, keys } = generateData({ n, shape: "random", keyCount });
  return () => {
    const engine = new lab.Engine();
    let output = 0;
    for (const query of queries) {
      engine.query(query, options).subscribe(({ rows }) => {
        output += rows.length;
      });
    }
    for (let t = 0; t < n; t++) {
      engine.push(streams[t % streams.length], { t, key: keys[t], value: values[t] });
      if (shouldAdvance) engine.advanceTo(t);
    }
    return { output, retained: engine };
  };
}

const createStreamNames = (count) => Array.from({ length: count }, (_, index) => `s${index}`);

function createLimitJob(n, clauses) {
  const query = `SELECT key, avg(value) AS mean FROM s [ROWS ${n / 2}] GROUP BY key ${clauses}`;
  return createEngineJob(n, n / 20, ["s"], [query]);
}

function createSessionsJob(n, shouldAdvance) {
  const streams = createStreamNames(n / 20);
  const queries = streams.map((stream) => `SELECT count(*) FROM ${stream} [SESSION ${streams.length / 2}]`);
  return createEngineJob(n, 1, streams, queries, { shouldAdvance });
}

// The windows and the number of keys grow with the input.
const JOBS = {
  join(n) {
    const w = n / 10;
    const query = `SELECT ISTREAM a.value, b.value FROM a [ROWS ${w}], b [ROWS ${w}] WHERE a.key = b.key`;
    return createEngineJob(n, w, ["a", "b"], [query]);
  },
  groups(n) {
    return createEngineJob(n, n / 100, ["s"], [`SELECT ISTREAM key, avg(value) FROM s [RANGE ${n / 10}] GROUP BY key`]);
  },
  limit: (n) => createLimitJob(n, "LIMIT 3"),
  orderedLimit: (n) => createLimitJob(n, "ORDER BY mean DESC LIMIT 3"),
  sessions: (n) => createSessionsJob(n, false),
  advances: (n) => createSessionsJob(n, true),
  earlyLimit(n) {
    const query = `SELECT key, avg(value) AS mean FROM s [TUMBLE ${n}] GROUP BY key ORDER BY mean DESC LIMIT 3`;
    return createEngineJob(n, n / 20, ["s"], [query], { options: { emit: "changes" } });
  },
  smallBatches(n) {
    const streams = createStreamNames(n / 20);
    return () => {
      const engine = new lab.Engine();
      const queries = streams.map((stream) => engine.query(`SELECT sum(t) FROM ${stream} [ROWS 4]`));
      for (let t = 0; t < n; t += 2) engine.pushAll(streams[(t / 2) % streams.length], [{ t }, { t: t + 1 }]);
      return { output: queries.flatMap((query) => query.current().rows).length, retained: engine };
    };
  },
  shared(n) {
    const queries = Array.from({ length: 100 }, (_, index) => `SELECT avg(value) FROM s [ROWS ${n / 10 + index}]`);
    return createEngineJob(n, 1, ["s"], queries);
  },
  table(n) {
    const { values, keys } = generateData({ n, shape: "random", keyCount: 1000 });
    const formatLine = (value, row) =>
      `${new Date(1.7e12 + row * 1000).toISOString()},sensor-${keys[row]},${value.toFixed(4)}`;
    const text = ["time,sensor,value", ...Array.from(values, formatLine)].join("\n");
    return () => {
      const table = parseTable(text);
      return { output: table.rows.length, retained: table };
    };
  },
};

function measureLiveBytes() {
  globalThis.gc();
  const { heapUsed } = process.memoryUsage();
  return heapUsed + lab.memoryUsage().live;
}

const [job, n] = [JOBS[process.argv[2]], Number(process.argv[3])];
job(n / 10)().retained.dispose?.();
const run = job(n);

function measure() {
  const bytesBefore = measureLiveBytes();
  const start = performance.now();
  const { output, retained } = run();
  const ms = performance.now() - start;
  const bytes = measureLiveBytes() - bytesBefore;
  retained.dispose?.();
  return { ms, bytes, output };
}

const runs = [measure(), measure(), measure()];
const getMedian = (field) => computeMedian(runs.map((run) => run[field]));
console.log(JSON.stringify({ n, ms: getMedian("ms"), bytes: getMedian("bytes"), output: getMedian("output") }));
