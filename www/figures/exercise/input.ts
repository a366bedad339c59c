// The lecturer's input to the question generators: values, streams and queries.

import { ascending, median, range, sort } from "d3-array";
import { Attributes } from "../../element/attributes.js";
import type { AttributeValues, Settings } from "../../element/figure.js";
import { quoteName } from "../../lib/language/index.js";
import { findColumn, type NumericColumn } from "../../table/columns.js";
import { selectRows, sortByTime } from "../../table/sort.js";
import { parseValues as parseNumbers } from "../algorithm/source.js";
import { ALGORITHMS, type Algorithm } from "../algorithm/trace.js";
import { MAX_VALUES, parseValues, type Value } from "../models/source.js";
import { ATTRIBUTES_BY_FIELD, mapMaybePromise, readInput, writeStreams } from "../query/attributes.js";
import type { QueryInput, QuerySpec, StreamInput } from "../query/input.js";
import { createTimeline, describeQueries } from "../query/setup.js";
import { createStream, Scenario } from "./scenario.js";

/** Questions use at most this many tuples from the start of each stream. */
const MAX_TUPLES = 60;
const MAX_WIDTH = 24;

export const INPUT_ATTRIBUTES = [
  "algorithm",
  "window-width",
  "time-unit",
  "slack",
  ...ATTRIBUTES_BY_FIELD.streams,
  ...ATTRIBUTES_BY_FIELD.queries,
];

export interface ExerciseInput {
  values?: Value[] | undefined;
  width?: number | undefined;
  algorithm?: Algorithm | undefined;
  /** The rows are in their original order. `queries` is empty unless the lecturer supplied some. */
  input?: QueryInput | undefined;
}

/** Whether the lecturer supplied values, a width or streams. `algorithm` alone does not count. */
export function hasData({ values, width, input }: ExerciseInput): boolean {
  return !!(values ?? width ?? input);
}

/**
 * Returns `stream` without the rows that cannot affect a question. It keeps the first `MAX_TUPLES` in either order, and
 * enough distinct values of each text column that `createQueryTemplate` chooses the same key.
 */
function dropUnusedRows(stream: StreamInput): StreamInput {
  const { table, time } = stream;
  if (table.length <= MAX_TUPLES) return stream;
  const times = (findColumn(table, time ?? "") as NumericColumn | undefined)?.values;
  const earliestRows = times ? range(table.length).sort((a, b) => ascending(times[a], times[b])) : [];
  const rows = new Set([...range(MAX_TUPLES), ...earliestRows.slice(0, MAX_TUPLES)]);
  for (const column of table.columns) {
    if (column.type !== "text") continue;
    const seenCodes = new Set([-1]);
    for (let row = 0; row < table.length && seenCodes.size <= MAX_TUPLES / 2 + 1; row++) {
      const code = column.codes[row] as number;
      if (!seenCodes.has(code)) rows.add(row);
      seenCodes.add(code);
    }
  }
  return { ...stream, table: selectRows(table, sort(rows)) };
}

/** Returns the attributes that hold the streams themselves, in place of `src` or of a longer `data`. */
export function writeInlineData({ input, values }: ExerciseInput): AttributeValues {
  return input && !values ? writeStreams(input.streams, Infinity) : {};
}

export function readExerciseInput({
  attributes,
  signal,
}: Pick<Settings, "attributes" | "signal">): ExerciseInput | Promise<ExerciseInput> {
  const hasAttribute = (name: string) => attributes.readText(name) !== undefined;
  const algorithm = attributes.readChoice("algorithm", ALGORITHMS);
  const width = attributes.readInteger("window-width", 1, MAX_WIDTH);
  const list = attributes.readText("values");
  const parseList = (list: string) =>
    algorithm ? parseNumbers(algorithm, "values", list) : parseValues("values", list, MAX_VALUES, false);
  const exerciseInput = { algorithm, width, values: list === undefined ? list : parseList(list).slice(0, MAX_TUPLES) };
  if (!["data", "src", "query"].some(hasAttribute)) return exerciseInput;
  const attachQueryInput = (input: QueryInput): ExerciseInput => {
    createTimeline(input);
    if (hasAttribute("query")) describeQueries(input);
    const queries = hasAttribute("query") ? input.queries : [];
    return { ...exerciseInput, input: { ...input, streams: input.streams.map(dropUnusedRows), queries } };
  };
  // Keep the row order, which the questions on late tuples need.
  const attributeValues = Object.fromEntries(INPUT_ATTRIBUTES.map((name) => [name, attributes.readText(name)]));
  return mapMaybePromise(
    readInput(new Attributes({ ...attributeValues, order: "arrival" }), { signal }),
    attachQueryInput,
  );
}

function getNumericColumns({ table, time }: StreamInput): string[] {
  return table.columns.filter(({ type, name }) => type === "number" && name !== time).map(({ name }) => name);
}

/** The values and window width for the model and algorithm questions, or undefined if the input does not suit them. */
export function getSeries({
  values,
  width,
  input,
}: ExerciseInput): { values?: Value[] | undefined; width?: number | undefined } | undefined {
  if (!input) return { values, width };
  const [window, secondWindow] = input.queries.length > 0 ? (describeQueries(input)[0]?.windows ?? []) : [];
  const isSimpleRowsWindow =
    window?.kind === "rows" && !secondWindow && !window.slide && window.partitionBy.length === 0;
  const rowCount = isSimpleRowsWindow ? window.width?.value : undefined;
  if (window && !(rowCount && rowCount <= MAX_WIDTH)) return undefined;
  const { streams } = createScenarioInput(input, "time");
  const stream = streams.find(({ name }) => name === window?.stream) ?? (streams[0] as StreamInput);
  const column = findColumn(stream.table, stream.value ?? "");
  const numbers = column?.type === "number" ? [...column.values].filter(Number.isFinite) : undefined;
  return numbers && { values: numbers, width: width ?? rowCount };
}

/** Sorts each stream by `order`, truncates it to `MAX_TUPLES`, and chooses the column that labels its tuples. */
function createScenarioInput(input: QueryInput, order: "time" | "arrival"): QueryInput {
  const referencedColumns =
    input.queries.length > 0 ? describeQueries(input).flatMap(({ fields }) => fields.map(({ name }) => name)) : [];
  const streams = input.streams.map((stream): StreamInput => {
    const { name, time, unit } = stream;
    const table = time === null || order === "arrival" ? stream.table : sortByTime(stream.table, time).table;
    const numericNames = getNumericColumns(stream);
    const firstNonTimeColumn = table.columns.find((column) => column.name !== time)?.name;
    const value =
      stream.value ??
      numericNames.find((name) => referencedColumns.includes(name)) ??
      numericNames[0] ??
      firstNonTimeColumn ??
      time ??
      undefined;
    return { name, time, unit, value, table: selectRows(table, range(Math.min(table.length, MAX_TUPLES))) };
  });
  const { queries, timeUnit, slack } = input;
  return { streams, queries, timeUnit, ...(order === "arrival" && { order, slack }) };
}

/** What a question generator needs to build a query on the lecturer's stream. */
export interface QueryTemplate {
  /**
   * Builds a query with `window` that selects `aggregate` of the value column, or `count(*)` if that is not numeric.
   */
  buildQuery(aggregate: string, window: string): string;
  /** The quoted name of a text column with repeated values. */
  key: string | undefined;
  /** The typical duration of `count` arrivals, in query syntax. Undefined without two distinct timestamps. */
  formatDuration: ((count: number) => string) | undefined;
  /** The lecturer's `window-width`. */
  width: number | undefined;
}

const UNITS = [
  ["DAYS", 864e5],
  ["HOURS", 36e5],
  ["MINUTES", 6e4],
  ["SECONDS", 1e3],
  ["MILLISECONDS", 1],
] as const;

function createQueryTemplate(stream: StreamInput, width: number | undefined): QueryTemplate {
  const { name, table, time, value = "" } = stream;
  const column = findColumn(table, time ?? "") as NumericColumn | undefined;
  const times = [...new Set(column?.values)].sort((a, b) => a - b);
  const gaps = times.slice(1).map((time, index) => time - (times[index] as number));
  const medianGap = median(gaps) ?? 0;
  const gap = Math.min(...gaps.filter((gap) => gap >= medianGap));
  const formatDuration = (count: number) => {
    const [unit, size] = (column?.type === "time" && UNITS.find(([, size]) => gap % size === 0)) || ["", 1];
    return `${Number(((count * gap) / size).toPrecision(9))} ${unit}`.trim();
  };
  const key = table.columns.find((column) => column.type === "text" && 2 * (column.bounds.length - 1) <= table.length);
  const isNumeric = getNumericColumns(stream).includes(value);
  return {
    buildQuery: (aggregate, window) =>
      `SELECT ${isNumeric ? `${aggregate}(${quoteName(value)})` : "count(*)"} FROM ${quoteName(name)} [${window}]`,
    key: key && quoteName(key.name),
    formatDuration: gaps.length > 0 ? formatDuration : undefined,
    width,
  };
}

/**
 * A scenario for each of the lecturer's queries or, if there are none, for each query that `buildQueries` returns.
 * Unless `isByWindow` is true, lateness is judged by tuple, whatever the lecturer's `allowedLateness` is.
 */
export function createScenarios(
  exerciseInput: ExerciseInput,
  buildQueries: (template: QueryTemplate) => (string | undefined)[],
  order: "time" | "arrival" = "time",
  isByWindow = false,
): Scenario[] {
  const { values = [], width } = exerciseInput;
  const isNumeric = values.length > 0 && values.every((value) => typeof value === "number");
  const sourceInput =
    exerciseInput.input ?? (isNumeric && { streams: [createStream("s", { value: values })], queries: [] });
  if (!sourceInput) return [];
  const input = createScenarioInput(sourceInput, order);
  const getGeneratedQueries = () =>
    buildQueries(createQueryTemplate(input.streams[0] as StreamInput, width)).flatMap((text) => (text ? { text } : []));
  const queries: readonly QuerySpec[] = input.queries.length > 0 ? input.queries : getGeneratedQueries();
  return queries.map(({ allowedLateness = 0, emit: _, ...query }) => {
    const referencedStreams = describeQueries({ ...input, queries: [query] })[0]?.windows.map(({ stream }) => stream);
    return new Scenario({
      ...input,
      streams: input.streams.filter(({ name }) => referencedStreams?.includes(name)),
      queries: [isByWindow ? { ...query, allowedLateness } : query],
    });
  });
}

/** Every step of each scenario that satisfies `isSuitable`. */
export function listSteps(scenarios: Scenario[], isSuitable: (scenario: Scenario) => unknown) {
  return scenarios
    .filter(isSuitable)
    .flatMap((scenario) => range(scenario.timeline.length).map((step) => ({ scenario, step })));
}
