// Questions that ask for a query. An answer is graded by its reports, never by its text: on several streams if the task
// is stated in words, and on the displayed arrivals alone if their reports are the task.

import { range } from "d3-array";
import { createLocalizedError } from "../../../i18n/errors.js";
import type { Report, Value } from "../../../lib/engine/types.js";
import { describeQuery, tokenizeQuery } from "../../../lib/language/index.js";
import { selectRows } from "../../../table/sort.js";
import type { StreamInput } from "../../query/input.js";
import { createScenarios, type ExerciseInput } from "../input.js";
import { en, type Messages } from "../locales/en.js";
import { zh } from "../locales/zh.js";
import { type Hint, type Mistake, type QueryQuestion, type ReportsTable, VISIBLE_ROW_COUNT } from "../question.js";
import { createRandomInt, generateTimestamps, pickRandom, pickRoundRobin, type RandomInt, shuffle } from "../random.js";
import { formatReportNumber } from "../reports-table.js";
import { createStream, Scenario } from "../scenario.js";

const TUPLE_COUNT = 40;
/** The number of test streams in addition to the displayed one. */
const EXTRA_STREAM_COUNT = 7;
/** The reports table grows to at most this many arrivals to rule out a near miss. */
const MAX_TABLE_ROWS = 28;
/** Limits the time spent on a long query. */
const MAX_NEAR_MISSES = 24;
/** A join of more windows could block the page for seconds. The limit rises if the expected query has more. */
const MAX_WINDOWS = 3;

const TASK_QUERIES: Record<keyof Messages["tasks"], (n: number) => string> = {
  warmest: (n) => `SELECT max(celsius) FROM sensors [RANGE ${n}]`,
  mean: (n) => `SELECT avg(celsius) FROM sensors [ROWS ${n}]`,
  eachRoom: (n) => `SELECT room, min(celsius) FROM sensors [PARTITION BY room ROWS ${n}] GROUP BY room`,
  billing: (n) => `SELECT sum(kb) FROM traffic [TUMBLE ${n}]`,
  large: (n) => `SELECT count(*) FROM traffic [ROWS ${n}] WHERE kb > 5`,
  eachHost: (n) => `SELECT host, sum(kb) FROM traffic [RANGE ${n}] GROUP BY host`,
};

function createDefaultTask(randomInt: RandomInt, round: number, width: number | undefined) {
  const names = width
    ? (["mean", "eachRoom", "large"] as const)
    : (Object.keys(TASK_QUERIES) as (keyof typeof TASK_QUERIES)[]);
  const task = pickRoundRobin(round, names);
  const size = width ?? (task === "eachRoom" ? randomInt(2, 3) : randomInt(3, 5));
  const t = generateTimestamps(randomInt, Math.max(TUPLE_COUNT, 4 * size), 1, 2);
  const generateColumn = <Cell>(generateCell: () => Cell) => t.map(generateCell);
  const stream = ["warmest", "mean", "eachRoom"].includes(task)
    ? createStream("sensors", {
        t,
        room: generateColumn(() => pickRandom(randomInt, ["hall", "lab"])),
        celsius: generateColumn(() => randomInt(15, 29)),
      })
    : createStream("traffic", {
        t,
        host: generateColumn(() => pickRandom(randomInt, ["web", "db"])),
        kb: generateColumn(() => randomInt(1, 9)),
      });
  return {
    task,
    size,
    scenario: new Scenario({ streams: [stream], queries: [{ text: TASK_QUERIES[task](size) }], timeUnit: "s" }),
  };
}

/** A variant of `stream` with a random subset of its timestamps and each other column shuffled independently. */
function shuffleStream(randomInt: RandomInt, stream: StreamInput): StreamInput {
  const allRows = range(stream.table.length);
  const sampledRows = allRows.filter((row) => row === 0 || randomInt(0, 4) > 0);
  const columns = stream.table.columns.flatMap((column) => {
    const rows = column.name === stream.time ? sampledRows : shuffle(randomInt, allRows).slice(0, sampledRows.length);
    return selectRows({ length: allRows.length, columns: [column] }, rows).columns;
  });
  return { ...stream, table: { length: sampledRows.length, columns } };
}

/**
 * Rounds numbers as the table displays them. Equivalent queries such as `avg(x)` and `sum(x) / count(x)` may differ in
 * the last digits.
 */
function normalizeValue(value: Value): string {
  if (typeof value === "number") return formatReportNumber(value);
  return JSON.stringify(value instanceof Map ? [...value].map(String).sort() : value);
}

/** Serializes `reports` for comparison, ignoring column names, column order and, unless `isOrdered`, row order. */
function serializeReports(reports: Report[], isOrdered: boolean): string {
  const serializeRows = ({ rows }: Report) => rows.map((row) => Object.values(row).map(normalizeValue).sort().join());
  return JSON.stringify(reports.map((report) => (isOrdered ? serializeRows(report) : serializeRows(report).sort())));
}

/**
 * The reports of `query` up to the first arrival where they differ from `expectedScenario`, or undefined if none before
 * `end` differs.
 */
function findFirstDifference(expectedScenario: Scenario, query: string, end?: number) {
  const { isOrdered } = expectedScenario.description;
  const actualReports: Report[][] = [];
  for (const { reports } of expectedScenario.withQuery(query).replay(undefined, end)) {
    const expected = expectedScenario.getResultAfter(actualReports.length).reports;
    actualReports.push(reports);
    const serializeRowCounts = (reports: Report[]) => reports.map(({ rows }) => rows.length).join();
    if (
      serializeRowCounts(reports) !== serializeRowCounts(expected) ||
      serializeReports(reports, isOrdered) !== serializeReports(expected, isOrdered)
    )
      return { expectedScenario, actualReports };
  }
  return undefined;
}

const NEAR_MISS_TOKENS: Record<string, string> = {
  rows: "RANGE",
  range: "ROWS",
  ">": ">=",
  ">=": ">",
  "<": "<=",
  "<=": "<",
};

/** Returns the queries that differ from `query` in one token: a number by 1, a comparison, or ROWS for RANGE. */
function listNearMisses(query: string): string[] {
  return tokenizeQuery(query).flatMap(({ kind, value, span: [start, end] }) => {
    const replacements =
      kind === "number"
        ? [Number(value) - 1, Number(value) + 1]
        : kind === "keyword" || kind === "symbol"
          ? [NEAR_MISS_TOKENS[value.toLowerCase()] ?? []].flat()
          : [];
    return replacements.map((replacement) => query.slice(0, start) + replacement + query.slice(end));
  });
}

/** The number of arrivals, at least `minCount`, whose reports distinguish the query from its near misses. */
function countDecidingArrivals(scenario: Scenario, minCount: number): number {
  const end = Math.min(scenario.timeline.length, MAX_TABLE_ROWS);
  const countArrivals = (nearMiss: string) => {
    try {
      return findFirstDifference(scenario, nearMiss, end)?.actualReports.length ?? 0;
    } catch {
      // A near miss such as `ROWS 0` is not a valid query.
      return 0;
    }
  };
  return Math.max(minCount, ...listNearMisses(scenario.query.text).slice(0, MAX_NEAR_MISSES).map(countArrivals));
}

/** The hint for the first property in which the student's query differs from the expected query. */
function chooseHint(expectedScenario: Scenario, actualScenario: Scenario): Hint {
  const differsIn = (getProperty: (scenario: Scenario) => unknown) =>
    String(getProperty(expectedScenario)) !== String(getProperty(actualScenario));
  if (differsIn(({ window }) => !!window.slide)) return "writeSlide";
  if (differsIn(({ window }) => window.kind === "rows" && !!window.width)) return "writeMeasure";
  if (differsIn(({ window }) => window.partitionBy)) return "writePartition";
  if (differsIn((scenario) => scenario.getWindowLength("width"))) return "writeWidth";
  if (expectedScenario.window.kind === "tumble" && actualScenario.window.kind === "range") return "writeTumble";
  return differsIn(({ description }) => description.groupBy.map(({ name }) => name)) ? "writeGroups" : "writeResult";
}

/** Compares `query` on every arrival of `createScenarios()` or, if `fixedTable` is given, on the arrivals in it. */
function findMistake(query: string, createScenarios: () => Scenario[], fixedTable?: ReportsTable): Mistake | undefined {
  try {
    const scenarios = createScenarios();
    const maxWindows = Math.max(MAX_WINDOWS, scenarios[0]?.description.windows.length ?? 0);
    if (describeQuery(query).windows.length > maxWindows) {
      throw createLocalizedError(RangeError, "too-many-windows", { most: maxWindows }, (language) =>
        ({ en, zh })[language].tooManyWindows(maxWindows),
      );
    }
    const differences = scenarios.flatMap(
      (expectedScenario) => findFirstDifference(expectedScenario, query, fixedTable?.end) ?? [],
    );
    // Prefer a difference within the first `VISIBLE_ROW_COUNT` arrivals, which is the easiest to follow.
    const selectedDifference =
      differences.find(({ actualReports }) => actualReports.length <= VISIBLE_ROW_COUNT) ??
      differences.sort((a, b) => a.actualReports.length - b.actualReports.length)[0];
    if (!selectedDifference) return undefined;
    const { expectedScenario, actualReports } = selectedDifference;
    const end = actualReports.length;
    const table = fixedTable ?? { scenario: expectedScenario, start: Math.max(0, end - VISIBLE_ROW_COUNT), end };
    return {
      hint: chooseHint(expectedScenario, expectedScenario.withQuery(query)),
      table: { ...table, actualReports },
    };
  } catch (error) {
    return { hint: "writeFault", error: error as Error };
  }
}

export function generateWriteQuestion(
  randomInt: RandomInt,
  exerciseInput: ExerciseInput,
  round: number,
): QueryQuestion | undefined {
  const defaultTask =
    exerciseInput.input || exerciseInput.values ? undefined : createDefaultTask(randomInt, round, exerciseInput.width);
  const getCustomScenarios = () =>
    createScenarios(exerciseInput, ({ buildQuery, formatDuration, width }) => [
      buildQuery("sum", `ROWS ${width ?? 3}`),
      formatDuration && buildQuery("sum", `RANGE ${formatDuration(2)}`),
    ]);
  const findFirstResultStep = ({ arrivalResults }: Scenario) =>
    arrivalResults.findIndex(({ reports }) => reports.some(({ rows }) => rows.length > 0));
  const scenario =
    defaultTask?.scenario ??
    (pickRandom(
      randomInt,
      getCustomScenarios().filter((scenario) => findFirstResultStep(scenario) >= 0),
    ) as Scenario | undefined);
  if (!scenario) return undefined;
  const { input, timeline, query } = scenario;
  const seed = randomInt(0, 2 ** 30);
  const createTestScenarios = () => {
    const randomInt = createRandomInt(seed);
    const createVariant = () =>
      new Scenario({ ...input, streams: input.streams.map((stream) => shuffleStream(randomInt, stream)) });
    return [scenario, ...range(EXTRA_STREAM_COUNT).map(createVariant)];
  };
  const end = Math.min(timeline.length, Math.max(VISIBLE_ROW_COUNT, findFirstResultStep(scenario) + 2));
  const table = { scenario, start: 0, end: defaultTask ? end : countDecidingArrivals(scenario, end) };
  const schemas = timeline.streams.map(
    ({ name, table }) => `${name}(${table.columns.map(({ name }) => name).join(", ")})`,
  );
  return {
    ...scenario.createFigureState(end - 1, ["query", "stream", "result"]),
    prompt: (messages) =>
      defaultTask
        ? messages.write(schemas, messages.tasks[defaultTask.task](defaultTask.size))
        : messages.writeCustom(schemas),
    answer: query.text,
    notes: scenario.describeTimeUnit(),
    table,
    findMistake: (query) =>
      defaultTask ? findMistake(query, createTestScenarios) : findMistake(query, () => [scenario], table),
  };
}
