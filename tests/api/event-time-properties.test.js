import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { MODELS } from "../support/engine.js";
import { NaiveQuery, normalizeReport } from "../support/naive-engine.js";
import { NaiveEventTimeQuery } from "../support/naive-event-time.js";
import { createRandom } from "../support/random.js";
import {
  generateQuery,
  generateSteps,
  POSITIONAL_AGGREGATES,
  PROJECTIONS,
  SESSION_KINDS,
} from "../support/random-queries.js";

function generateCase(random) {
  const kind = random.pick(["tumble", "range", ...SESSION_KINDS]);
  const query = generateQuery(random, {
    kinds: [kind],
    slide: SESSION_KINDS.includes(kind) ? 0 : random.pick([1, 2, 3, 7]),
    closed: "left",
    aggregate: random.pick([...PROJECTIONS, ...Object.keys(POSITIONAL_AGGREGATES)]),
    hasOrderBy: random.chance(0.2),
    isRstream: true,
  });
  const lateness = { allowedLateness: random.pick([0, 0, 2, 9]), emit: random.pick(["final", "changes"]) };
  const slack = random.pick([0, 1, 4]);
  const steps = generateSteps(random, 40).map(({ tuple, advanceTo }) =>
    tuple
      ? { tuple: { key: null, ...tuple, t: tuple.t - random.pick([0, 0, 1, 3, random.int(0, 14)]) } }
      : { advanceTo },
  );
  const naive = new NaiveEventTimeQuery(query, { slack, ...lateness });
  const options = { ...query.options, ...lateness, reportEmpty: false };
  return { query, options, slack, steps, naive, label: `${query.text} ${JSON.stringify({ ...options, slack })}` };
}

const normalizeReports = (query, reports) =>
  reports.map((report) => ({ ...report, ...normalizeReport(query, report) }));

test("reports, drops, views and clones follow the naive evaluator", () => {
  const random = createRandom(41);
  for (let round = 0; round < 400; round++) {
    const { query, options, slack, steps, naive, label } = generateCase(random);
    const keepTuples = random.chance(0.3);
    let engine = new Engine({ model: random.pick(MODELS), keepTuples });
    const [reports, droppedTuples, expectedDrops] = [[], [], []];
    engine.stream("s", { slack, onRefused: (_, tuple) => droppedTuples.push(tuple) });
    engine.query(query.text, options).subscribe((report) => reports.push(report));
    for (const { tuple, advanceTo } of steps) {
      if (tuple && naive.drops(tuple)) expectedDrops.push(tuple);
      for (const target of [
        naive,
        { push: () => engine.push("s", tuple), advanceTo: () => engine.advanceTo(advanceTo) },
      ])
        if (tuple) target.push(tuple);
        else target.advanceTo(advanceTo);
      if (!random.chance(0.15)) continue;
      const clone = engine.clone();
      engine.dispose();
      engine = clone;
      const [runningQuery] = engine.queries;
      runningQuery.subscribe((report) => reports.push(report));
      const expectedCurrent = naive.current ?? { time: null, rows: [] };
      assert.deepEqual(normalizeReport(query, runningQuery.current()), normalizeReport(query, expectedCurrent), label);
      assert.deepEqual(
        runningQuery
          .windows()[0]
          .retained.map(({ from, to, size, state }) => String([from, to, size, state]))
          .sort(),
        naive.windows
          .map(({ start, end, tuples, isReported }) =>
            String([start, end, tuples.length, isReported ? "reported" : "open"]),
          )
          .sort(),
        label,
      );
    }
    for (const target of [engine, naive]) target.end();
    assert.deepEqual(normalizeReports(query, reports), normalizeReports(query, naive.reports), label);
    assert.deepEqual(droppedTuples, expectedDrops, label);
    const { tuples, groups } = engine.stats();
    assert.deepEqual([tuples, groups, engine.queries[0].windows()[0].retained], [0, 0, []], label);
    engine.dispose();
  }
});

test("batches give the same rows and drops, beside a query under CQL's rule", () => {
  const random = createRandom(42);
  for (let round = 0; round < 400; round++) {
    const { query, options, slack, steps, naive, label } = generateCase(random);
    const tuples = steps.flatMap(({ tuple }) => tuple ?? []);
    const engine = new Engine({ model: random.pick(MODELS) });
    const [drops, expectedDrops, onTimeTuples, rows, orderedReports] = [[], [], [], [], []];
    engine.stream("s", { slack, onRefused: ({ details }, tuple) => drops.push([tuple, details.queries]) });
    engine.query(query.text, options).subscribeColumns(({ times, timings, columns }) => {
      const getValue = (column, row) => (Number.isNaN(column[row]) ? null : column[row]);
      times.forEach((time, row) => {
        const entries = Object.entries(columns).map(([name, column]) => [name, getValue(column, row)]);
        rows.push({ time, timing: timings[row], ...Object.fromEntries(entries) });
      });
    });
    const orderedQuery = random.chance(0.5) ? engine.query(query.text, query.options) : undefined;
    const unsubscribedQuery = engine.query(query.text, options);
    if (random.chance(0.3)) orderedQuery?.subscribe((report) => orderedReports.push(report));

    let newestTime = -Infinity;
    for (const tuple of tuples) {
      const isBehind = tuple.t < newestTime - slack;
      const ids = [naive.drops(tuple) && 1, isBehind && orderedQuery?.id, naive.drops(tuple) && unsubscribedQuery.id];
      if (ids.some(Boolean)) expectedDrops.push([tuple, ids.filter(Boolean)]);
      if (!isBehind) onTimeTuples.push(tuple);
      naive.push(tuple);
      newestTime = Math.max(newestTime, tuple.t);
    }
    const splitIndex = random.int(0, tuples.length);
    for (const batch of [tuples.slice(0, splitIndex), tuples.slice(splitIndex)]) engine.pushAll("s", batch);
    const orderedNaive = new NaiveQuery(query);
    for (const tuple of onTimeTuples.toSorted((left, right) => left.t - right.t)) orderedNaive.push("s", tuple);
    for (const target of [engine, naive, orderedNaive]) target.end();

    const expectedRows = naive.reports.flatMap(({ time, timing, rows }) =>
      rows.map((row) => ({ time, timing, ...row })),
    );
    assert.deepEqual(normalizeReport(query, { rows }), normalizeReport(query, { rows: expectedRows }), label);
    assert.deepEqual(drops, expectedDrops, label);
    const assertCurrent = (runningQuery, expected = { time: null, rows: [] }) =>
      assert.deepEqual(normalizeReport(query, runningQuery.current()), normalizeReport(query, expected), label);
    assertCurrent(unsubscribedQuery, naive.current);
    if (orderedQuery) assertCurrent(orderedQuery, orderedNaive.current());
    if (orderedReports.length > 0)
      assert.deepEqual(normalizeReports(query, orderedReports), normalizeReports(query, orderedNaive.reports), label);
    engine.dispose();
  }
});

test("in large windows, each report under a small LIMIT is the start of that under a large one", () => {
  const random = createRandom(43);
  for (let round = 0; round < 60; round++) {
    const window = random.pick(["TUMBLE 60", "RANGE 60 SLIDE 30", "SESSION 3"]);
    const select = random.pick([
      `key, sum(x) AS v FROM s [${window}] WHERE x > 0 GROUP BY key HAVING count(*) <> 2`,
      `key, window_end, max(x) AS v FROM s [${window}] GROUP BY key`,
      `t, key, x AS v FROM s [${window}] WHERE x > 0`,
    ]);
    const text = `SELECT ${select} ${random.pick(["", "ORDER BY v", "ORDER BY v DESC"])}`;
    const closed = window.startsWith("RANGE") ? "left" : undefined;
    const options = { closed, allowedLateness: 30, emit: random.pick(["final", "changes"]) };
    using engine = new Engine();
    const [[limitedQuery, limitedReports], [, allReports]] = [2, 1000].map((limit) => {
      const [query, reports] = [engine.query(`${text} LIMIT ${limit}`, options), []];
      query.subscribe((report) => reports.push({ ...report, rows: report.rows.slice(0, 2) }));
      return [query, reports];
    });
    engine.stream("s", { onRefused: () => {} });
    for (let index = 0; index < 250; index++) {
      const t = (index >> 1) + 5 * (index >> 6) - random.pick([0, 0, random.int(0, 25)]);
      engine.push("s", { t, key: random.int(0, 80), x: random.int(0, 9) });
      if (random.chance(0.1)) limitedQuery.current();
    }
    assert.deepEqual(limitedReports, allReports, `${text} ${JSON.stringify(options)}`);
  }
});
