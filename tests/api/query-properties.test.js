import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { MODELS } from "../support/engine.js";
import { NaiveQuery, normalizeReport } from "../support/naive-engine.js";
import { createRandom } from "../support/random.js";
import {
  CLOSED_MODES,
  generateArbitraryQuery,
  generateQuery,
  generateSteps,
  POSITIONAL_AGGREGATES,
  PROJECTIONS,
  SESSION_KINDS,
  WINDOW_KINDS,
} from "../support/random-queries.js";

function startQuery(engine, query) {
  const reports = [];
  const runningQuery = engine.query(query.text, query.options);
  runningQuery.subscribe((report) => reports.push(report));
  return { running: runningQuery, reports };
}

function applyStep(target, step) {
  if (step.tuple) target.push(step.stream, step.tuple);
  else target.advanceTo(step.advanceTo);
}

/** Runs queries that start and end at given steps under both models, beside the naive evaluator. */
function compareWithNaive(random, queries, steps) {
  const keepTuples = random.chance(0.3);
  const engines = MODELS.map((model) => new Engine({ model, keepTuples }));
  const activeQueries = new Map();
  const verifyAndDispose = (query) => {
    const { naive, runs } = activeQueries.get(query);
    const normalizeReports = (reports) => reports.map((report) => normalizeReport(query, report));
    assert.deepEqual(
      normalizeReports(runs[0].reports),
      normalizeReports(naive.reports),
      `${query.text} ${JSON.stringify(query.options)}`,
    );
    // Calling `current()` on a join can change the order in which matches are removed, and so the last digit.
    const [left, right] = runs.map(({ reports }) => (query.windows.length > 1 ? normalizeReports(reports) : reports));
    assert.deepEqual(left, right, `the models differ: ${query.text}`);
    for (const { running: runningQuery } of runs) runningQuery.dispose();
    activeQueries.delete(query);
  };
  steps.forEach((step, index) => {
    for (const query of queries) {
      if (query.until === index) verifyAndDispose(query);
      if ((query.from ?? 0) !== index) continue;
      const naive = new NaiveQuery(query, engines[0].time, index > 0 && !steps[index - 1].tuple);
      activeQueries.set(query, { naive, runs: engines.map((engine) => startQuery(engine, query)) });
    }
    for (const engine of engines) applyStep(engine, step);
    for (const [query, { naive, runs }] of activeQueries) {
      applyStep(naive, step);
      // Only one engine gets `current()` calls, which verifies that they have no side effects.
      if (random.chance(0.3))
        assert.deepEqual(
          normalizeReport(query, runs[0].running.current()),
          normalizeReport(query, naive.current(keepTuples)),
          query.text,
        );
    }
  });
  for (const target of [...engines, ...[...activeQueries.values()].map(({ naive }) => naive)]) target.end();
  for (const query of [...activeQueries.keys()]) verifyAndDispose(query);
  for (const engine of engines) {
    const { tuples, bytes, storages } = engine.stats();
    assert.deepEqual({ tuples, bytes, storages }, { tuples: 0, bytes: 0, storages: 0 });
    engine.dispose();
  }
}

WINDOW_KINDS.forEach((kind, seed) => {
  test(`${kind}: every slide, edge, aggregate and model`, () => {
    const random = createRandom(seed);
    for (const slide of [0, 1, 3, 7]) {
      for (const closed of CLOSED_MODES) {
        for (const aggregate of PROJECTIONS) {
          compareWithNaive(
            random,
            [generateQuery(random, { kinds: [kind], slide, closed, aggregate })],
            generateSteps(random, 30),
          );
        }
      }
    }
  });
});

const ALL_RESULTS = [...PROJECTIONS, ...Object.keys(POSITIONAL_AGGREGATES)];

test("sessions: every aggregate and model", () => {
  const random = createRandom(17);
  for (let round = 0; round < 6; round++) {
    for (const kind of SESSION_KINDS) {
      for (const aggregate of ALL_RESULTS) {
        const query = generateQuery(random, { kinds: [kind], slide: 0, aggregate, hasOrderBy: random.chance(0.3) });
        compareWithNaive(random, [query], generateSteps(random, 30));
      }
    }
  }
});

/** Any query of one window, with the forms that a join's naive evaluation cannot follow. */
function generateSingleWindowQuery(random, aggregate = random.pick(ALL_RESULTS)) {
  const kind = random.pick([...WINDOW_KINDS, ...SESSION_KINDS]);
  const slide = SESSION_KINDS.includes(kind) ? 0 : random.pick([0, 0, 1, 2, 5]);
  return generateQuery(random, {
    kinds: [kind],
    slide,
    closed: random.pick(CLOSED_MODES),
    aggregate,
    hasOrderBy: random.chance(0.5),
  });
}

const generateMixedQuery = (random) =>
  random.chance(0.7) ? generateSingleWindowQuery(random) : generateArbitraryQuery(random, 2);

test("first, last, ORDER BY and LIMIT", () => {
  const random = createRandom(18);
  for (let round = 0; round < 600; round++) {
    const query = generateSingleWindowQuery(
      random,
      random.pick([...Object.keys(POSITIONAL_AGGREGATES), "columns", "sum(X)"]),
    );
    compareWithNaive(random, [query], generateSteps(random, 30));
  }
});

test("joins of two and three windows, self-joins included", () => {
  const random = createRandom(20);
  for (let round = 0; round < 400; round++)
    compareWithNaive(random, [generateArbitraryQuery(random, 2)], generateSteps(random, 22));
  for (let round = 0; round < 120; round++)
    compareWithNaive(random, [generateArbitraryQuery(random, 3)], generateSteps(random, 12));
});

test("queries that share storage, and come and go", () => {
  const random = createRandom(21);
  for (let round = 0; round < 80; round++) {
    const queries = Array.from({ length: 8 }, () => {
      const from = random.int(0, 25);
      return { ...generateMixedQuery(random), from, until: from + random.int(1, 25) };
    });
    compareWithNaive(random, queries, generateSteps(random, 45));
  }
});

function collectReports(query, pushInput) {
  const engine = new Engine();
  const { reports } = startQuery(engine, query);
  pushInput(engine);
  engine.advanceTo(600);
  engine.dispose();
  return reports;
}

test("slack, batches, columns and clones all give the reports of single pushes in order", () => {
  const random = createRandom(22);
  for (let round = 0; round < 150; round++) {
    const query = generateMixedQuery(random);
    const tuples = generateSteps(random, 25).flatMap(({ tuple }) => (tuple ? [{ key: null, ...tuple }] : []));
    const arrivalTimes = new Map(tuples.map((tuple) => [tuple, tuple.t + random.int(0, 4)]));
    const shuffled = tuples.toSorted((left, right) => arrivalTimes.get(left) - arrivalTimes.get(right));
    const sorted = shuffled.toSorted((left, right) => left.t - right.t);
    const columns = Object.fromEntries(
      Object.keys(sorted[0]).map((name) => [name, sorted.map((tuple) => tuple[name])]),
    );
    const expected = collectReports(query, (engine) => sorted.map((tuple) => engine.push("s", tuple)));
    const pushWithSlack = (engine) => {
      engine.stream("s", { slack: 4 });
      engine.pushAll("s", shuffled);
    };
    for (const pushInput of [
      (engine) => engine.pushAll("s", sorted),
      (engine) => engine.pushAll("s", columns),
      pushWithSlack,
    ]) {
      assert.deepEqual(collectReports(query, pushInput), expected, query.text);
    }

    const original = new Engine();
    const { reports } = startQuery(original, query);
    original.pushAll("s", sorted.slice(0, 10));
    const clone = original.clone();
    const cloneReports = [];
    clone.queries[0].subscribe((report) => cloneReports.push(report));
    clone.pushAll("s", sorted.slice(10));
    clone.advanceTo(600);
    assert.deepEqual([...reports, ...cloneReports], expected, query.text);
  }
});

test("columns and unsubscribed queries follow the naive evaluator, in batches with disorder", () => {
  const random = createRandom(24);
  for (let round = 0; round < 500; round++) {
    const query = generateMixedQuery(random);
    const slack = random.pick([0, 0, 4]);
    const tuples = generateSteps(random, 40).flatMap(({ tuple }) => (tuple ? [{ key: null, ...tuple }] : []));
    const arrivalTimes = new Map(tuples.map((tuple) => [tuple, tuple.t + random.int(0, slack)]));
    const shuffled = tuples.toSorted((left, right) => arrivalTimes.get(left) - arrivalTimes.get(right));
    const naive = new NaiveQuery(query);
    for (const tuple of shuffled.toSorted((left, right) => left.t - right.t)) naive.push("s", tuple);
    naive.advanceTo(tuples.at(-1).t + random.int(0, 12));

    const engine = new Engine({ model: random.pick(MODELS) });
    engine.stream("s", { slack });
    const [subscribedQuery, unsubscribedQuery] = [0, 1].map(() => engine.query(query.text, query.options));
    const rows = [];
    subscribedQuery.subscribeColumns(({ times, columns }) => {
      const getValue = (column, row) => (Number.isNaN(column[row]) ? null : column[row]);
      times.forEach((time, row) => {
        rows.push({
          time,
          ...Object.fromEntries(
            Object.entries(columns).map(([name, columnValues]) => [name, getValue(columnValues, row)]),
          ),
        });
      });
    });
    const splitIndex = random.int(0, shuffled.length);
    for (const batch of [shuffled.slice(0, splitIndex), shuffled.slice(splitIndex)]) engine.pushAll("s", batch);
    engine.advanceTo(naive.time);
    const expected = naive.reports.flatMap(({ time, rows }) => rows.map((row) => ({ time, ...row })));
    assert.deepEqual(normalizeReport(query, { rows }), normalizeReport(query, { rows: expected }), query.text);
    assert.deepEqual(
      normalizeReport(query, unsubscribedQuery.current()),
      normalizeReport(query, naive.current()),
      query.text,
    );
    assert.deepEqual(unsubscribedQuery.current(), subscribedQuery.current(), query.text);
    assert.deepEqual(unsubscribedQuery.peek(2).rows, subscribedQuery.current().rows.slice(-2), query.text);
    engine.dispose();
  }
});

test("events and views say what each window holds", () => {
  const random = createRandom(23);
  for (let round = 0; round < 150; round++) {
    const query = generateArbitraryQuery(random, random.pick([1, 2]));
    const engine = new Engine({ model: random.pick(MODELS) });
    const runningQuery = engine.query(query.text, query.options);
    const windowContents = query.windows.map(() => new Set());
    let reportedContents = null;
    engine.observe(({ type, window, tuple }) => {
      if (type === "enter") windowContents[window].add(tuple);
      if (type === "expire") assert.ok(windowContents[window].delete(tuple));
      if (type === "report" && query.slide) reportedContents = windowContents.map((tuples) => [...tuples]);
    });
    for (const step of generateSteps(random, 25)) {
      applyStep(engine, step);
      runningQuery.windows().forEach((view, index) => {
        assert.equal(view.size, windowContents[index].size, query.text);
        assert.equal(view.reported?.size, reportedContents?.[index].length, query.text);
        if (view.width === Infinity) return;
        assert.deepEqual(view.tuples, [...windowContents[index]], query.text);
        assert.deepEqual(view.reported?.tuples, reportedContents?.[index], query.text);
      });
    }
  }
});
