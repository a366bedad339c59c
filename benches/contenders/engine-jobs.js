import { Engine } from "../../dist/index.js";
import { computeDigest, isPerTuple, toBatches, toRows } from "../data.js";

const FUNCTIONS = { mean: "avg" };

function buildQueries({ window, aggregate, w }) {
  const result = `${FUNCTIONS[aggregate] ?? aggregate}(value) AS result`;
  const texts = {
    rows: `SELECT ${result} FROM s [ROWS ${w}]`,
    range: `SELECT ${result} FROM s [RANGE ${w}]`,
    partitioned: `SELECT ISTREAM key, ${result} FROM s [PARTITION BY key ROWS ${w}] GROUP BY key`,
    tumble: `SELECT key, ${result} FROM s [TUMBLE ${w}] GROUP BY key`,
    slide: `SELECT key, ${result} FROM s [RANGE ${w} SLIDE ${w / 4}] GROUP BY key`,
    join: `SELECT ISTREAM a.value + b.value AS result FROM s [ROWS ${w}] AS a, s [ROWS ${w}] AS b WHERE a.key = b.key`,
    shared: Array.from({ length: 100 }, (_, index) => `SELECT ${result} FROM s [ROWS ${w + index}]`),
  };
  return [texts[window]].flat();
}

/** Keeps each result and its time, as a caller that wants them in arrays would. */
class Results {
  count = 0;

  constructor(capacity) {
    this.values = new Float64Array(capacity);
    this.times = new Float64Array(capacity);
  }

  listenToRows(query) {
    query.subscribe(({ time, rows }) => {
      for (const { result } of rows) {
        this.values[this.count] = result ?? Number.NaN;
        this.times[this.count++] = time;
      }
    });
  }

  listenToColumns(query) {
    query.subscribeColumns(({ times, columns }) => {
      this.values.set(columns.result, this.count);
      this.times.set(times, this.count);
      this.count += times.length;
    });
  }

  /** One result for each tuple. ISTREAM leaves out those that are the same as their key's last. */
  expandPerTuple({ times, keys }) {
    const latestByKey = new Map();
    let nextIndex = 0;
    return times.map((time, row) => {
      if (nextIndex < this.count && this.times[nextIndex] === time)
        latestByKey.set(keys?.[row], this.values[nextIndex++]);
      return latestByKey.get(keys?.[row]) ?? Number.NaN;
    });
  }
}

const MAX_ROWS_PER_TUPLE = { slide: 4, join: 5, shared: 100 };

const toColumns = ({ times, values, keys }) => ({ t: times, value: values, ...(keys && { key: keys }) });

function pushEach(engine, { times, values, keys }) {
  if (keys) {
    for (let row = 0; row < values.length; row++)
      engine.push("s", { t: times[row], value: values[row], key: keys[row] });
  } else {
    for (let row = 0; row < values.length; row++) engine.push("s", { t: times[row], value: values[row] });
  }
}

function createJob(task, subscribeMethod, pushInput) {
  const { window, w, times } = task;
  const results = new Results(times.length * (MAX_ROWS_PER_TUPLE[window] ?? 1));
  const getResults = () =>
    isPerTuple(task) ? results.expandPerTuple(task) : computeDigest(results.values.subarray(0, results.count));
  const queries = buildQueries(task);
  return () => {
    const engine = new Engine();
    results.count = 0;
    for (const text of queries)
      results[subscribeMethod](engine.query(text, window === "slide" ? { closed: "left" } : {}));
    pushInput(engine);
    if (window === "tumble" || window === "slide") engine.advanceTo(times.at(-1) + 2 * w);
    engine.dispose();
    return getResults;
  };
}

const createBatchPusher = (tuples) => (engine) => engine.pushAll("s", tuples);
export const columns = (task) => createJob(task, "listenToColumns", createBatchPusher(toColumns(task)));
export const objects = (task) => createJob(task, "listenToColumns", createBatchPusher(toRows(task)));
export const pushAll = (task) => createJob(task, "listenToRows", createBatchPusher(toColumns(task)));
export const push = (task) => createJob(task, "listenToRows", (engine) => pushEach(engine, task));

function createLiveJob({ w }, updates, applyUpdate) {
  return () => {
    const engine = new Engine();
    const query = engine.query(`SELECT key, avg(value) AS mean FROM s [ROWS ${w}] GROUP BY key`);
    const results = updates.map((update) => applyUpdate(engine, query, update));
    engine.dispose();
    return results;
  };
}

export const liveBatches = (task) =>
  createLiveJob(task, toBatches(task, 100), (engine, query, batch) => {
    engine.pushAll("s", batch);
    return query.current().rows.reduce((sum, { mean }) => sum + mean, 0);
  });

export const liveRows = (task) =>
  createLiveJob(task, toBatches(task, 1).flat(), (engine, query, row) => {
    engine.push("s", row);
    return query.get(row.key).mean;
  });
