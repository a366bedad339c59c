// Converts between the element's attributes and a `QueryInput`.

import { type Attributes, parseDecimal } from "../../element/attributes.js";
import type { AttributeValues } from "../../element/figure.js";
import { describeQuery, joinQueries, splitQueries } from "../../lib/language/index.js";
import type { Closed } from "../../lib/time.js";
import { type Column, type ColumnType, encodeTextColumn, findColumn, type Table } from "../../table/columns.js";
import { isJson } from "../../table/json.js";
import { loadTable } from "../../table/load.js";
import { getHeaderUnit } from "../../table/names.js";
import { SIZE_LIMIT } from "../../table/options.js";
import { findDefaultTimeColumn } from "../../table/sort.js";
import { getColumnTypes, toCsv } from "../../table/write.js";
import type { TaskOptions } from "../../tasks/worker.js";
import { MAX_EDITABLE_ROWS } from "./edits.js";
import type { QueryInput, QuerySpec, StreamInput } from "./input.js";
import { createFigureError, getMessages } from "./messages.js";
import { checkCount, ORDERS, TIME_UNITS } from "./setup.js";
import { createEmptyStream, listStreamNames } from "./streams.js";

/** The attributes that each part of an input is read from. */
export const ATTRIBUTES_BY_FIELD = {
  streams: ["data", "src", "values", "stream", "time", "value", "unit", "types", "order", "live"],
  queries: ["query", "closed", "origin", "allowed-lateness", "emit"],
  model: ["model"],
  advanceTo: ["advance-to"],
  end: ["end"],
  timeUnit: ["time-unit"],
  order: ["order"],
  slack: ["slack"],
} satisfies Record<keyof QueryInput, string[]>;

export const MODELS = ["circular", "vector"] as const;
export const CLOSED_OPTIONS: readonly Closed[] = ["both", "right", "left"];
const EMIT_MODES = ["final", "changes"] as const;
const COLUMN_TYPES: readonly ColumnType[] = ["number", "time", "text"];

const SAMPLE_DATA = {
  t: [1, 2, 4, 5, 6, 8, 9, 9, 13, 14, 15, 17, 18, 20],
  key: "abacbacbacbacb",
  value: [3, 7, 4, 9, 2, 6, 5, 8, 1, 4, 6, 9, 3, 5],
};
const SAMPLE_QUERY = "SELECT avg(value) AS mean FROM s [RANGE 5]";
const MAX_NUMBER_COUNT = 100_000;

/** Calls `callback` with `value`: synchronously, or once it resolves if it is a promise. */
export function mapMaybePromise<Value, Result>(
  value: Value | Promise<Value>,
  callback: (value: Value) => Result,
): Result | Promise<Awaited<Result>> {
  return value instanceof Promise ? (value.then(callback) as Promise<Awaited<Result>>) : callback(value);
}

/** Returns a lookup by index into `items`, which must have one item for all indices, or `count` items. */
function broadcastItems<Item>(attributes: Attributes, name: string, items: Item[] | undefined, count: number) {
  if (items && items.length !== 1 && items.length !== count) {
    throw attributes.createError(name, (language) => getMessages(language).oneOrEach);
  }
  return (index: number) => items?.[items.length > 1 ? index : 0];
}

/** Parses `list`, the value of attribute `name`, as keywords from `choices`. */
function parseKeywords<Choice extends string>(
  attributes: Attributes,
  name: string,
  list: string,
  choices: readonly Choice[],
): Choice[] {
  const items = list
    .trim()
    .toLowerCase()
    .split(/[\s,;]+/) as Choice[];
  const invalidItem = items.find((item) => !choices.includes(item));
  if (invalidItem === undefined) return items;
  throw attributes.createError(name, (language) => getMessages(language).oneOf(choices.join(", ")), invalidItem);
}

/** Text with no query counts as one query, so that the engine reports the error. */
export function splitQueryText(text: string): string[] {
  const texts = splitQueries(text);
  return texts.length > 0 ? texts : [text];
}

function readQueries(attributes: Attributes): QuerySpec[] {
  const texts = splitQueryText(attributes.readText("query") ?? SAMPLE_QUERY);
  const broadcast = <Item>(name: string, items: Item[] | undefined) =>
    broadcastItems(attributes, name, items, texts.length);
  const readKeywords = <Choice extends string>(name: string, choices: readonly Choice[]) => {
    const list = attributes.readText(name);
    return broadcast(name, list === undefined ? undefined : parseKeywords(attributes, name, list, choices));
  };
  const [getClosed, getEmit] = [readKeywords("closed", CLOSED_OPTIONS), readKeywords("emit", EMIT_MODES)];
  const getOrigin = broadcast("origin", attributes.readNumbers("origin", MAX_NUMBER_COUNT));
  // A space before a unit, as in "5 seconds", does not separate two values.
  const latenessTexts = attributes
    .readText("allowed-lateness")
    ?.trim()
    .split(/\s*;\s*|\s+(?=[\d.]|none)/i);
  const getLateness = broadcast(
    "allowed-lateness",
    latenessTexts?.map((text) => (/^none$/i.test(text) ? undefined : parseLength(text))),
  );
  return texts.map((text, index) => ({
    text,
    closed: getClosed(index),
    origin: getOrigin(index),
    allowedLateness: getLateness(index),
    emit: getEmit(index),
  }));
}

/**
 * Whether any window has a length such as `7 DAYS`. Only then are a year and a month read as a date,
 * which would make five milliseconds of `RANGE 5`.
 */
export function needsDates(attributes: Attributes): boolean {
  return splitQueries(attributes.readText("query") ?? "").some((text) => {
    try {
      return describeQuery(text).windows.some(({ width, slide }) => width?.unit || slide?.unit);
    } catch {
      // The error is reported when the query runs.
      return false;
    }
  });
}

/** A number is in the time column's unit. Other text is left for the engine to parse. */
function parseLength(text: string | undefined): number | string | undefined {
  return text === undefined || Number.isNaN(parseDecimal(text)) ? text : parseDecimal(text);
}

/** Splits `data` into `[name, text]` pairs. Each text is padded with newlines, so that errors give lines of `data`. */
function splitSections(data: string, name: string): [string, string][] {
  const quotedCellOrHeading = /"(?<=(?:^|[,;\t]) *")[^"]*"|^[ \t]*\[(?!\s*\{)(.+)\][ \t]*$/gm;
  const headings = [...data.matchAll(quotedCellOrHeading)].filter((match) => match[1]);
  const [firstHeading] = headings;
  if (!firstHeading || (data.slice(0, firstHeading.index).trim() && isJson(data))) return [[name, data]];
  if (data.slice(0, firstHeading.index).trim()) throw createFigureError(SyntaxError, "unnamed-stream", {});
  checkCount("streams", headings);
  return headings.map((heading, index) => {
    const start = heading.index + heading[0].length;
    const padding = data.slice(0, start).replace(/.+/g, "");
    return [(heading[1] as string).trim(), padding + data.slice(start, headings[index + 1]?.index)];
  });
}

async function downloadFile(src: string, { signal }: TaskOptions): Promise<Blob> {
  const response = await fetch(src, { signal: signal ?? null }).catch(() => {
    throw createFigureError(Error, "file-unreachable", { src });
  });
  if (!response.ok) throw createFigureError(Error, "file-refused", { src, status: response.status });
  let byteCount = 0;
  const sizeLimiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, output) {
      byteCount += bytes.length;
      if (byteCount > SIZE_LIMIT) throw new RangeError();
      output.enqueue(bytes);
    },
  });
  return new Response(response.body?.pipeThrough(sizeLimiter)).blob().catch(() => {
    throw createFigureError(Error, byteCount > SIZE_LIMIT ? "file-too-large" : "file-unreachable", { src });
  });
}

/** Returns a table of `values`, or else the sample table. */
function createInlineTable(values: number[] | undefined): Table {
  const createColumn = (name: string, cells: number[]): Column => ({
    name,
    type: "number",
    values: Float64Array.from(cells),
  });
  if (values) return { length: values.length, columns: [createColumn("value", values)] };
  const { t, key, value } = SAMPLE_DATA;
  return {
    length: t.length,
    columns: [createColumn("t", t), encodeTextColumn("key", key), createColumn("value", value)],
  };
}

function readStreams(
  attributes: Attributes,
  queries: QuerySpec[],
  taskOptions: TaskOptions,
): StreamInput[] | Promise<StreamInput[]> {
  const isLive = attributes.readFlag("live");
  const [data, src, values] = isLive ? [] : ["data", "src", "values"].map((name) => attributes.readText(name));
  if ([data, src, values].filter((attributeText) => attributeText !== undefined).length > 1)
    throw createFigureError(TypeError, "several-sources", {});
  const stream = attributes.readText("stream") ?? "s";
  const tables = data === undefined ? undefined : splitSections(data, stream);
  const liveNames = isLive ? (attributes.readText("stream")?.split(";") ?? listStreamNames(queries)) : undefined;
  const names = liveNames ?? tables?.map(([name]) => name) ?? (src === undefined ? [stream] : stream.split(";"));
  checkCount("streams", names);
  const getStreamAttribute = (name: string, index: number) => {
    const attributeText = attributes.readText(name);
    const items = names.length > 1 ? attributeText?.split(";") : [attributeText];
    return broadcastItems(attributes, name, items, names.length)(index) || undefined;
  };
  const getLabels = (index: number) => ({
    value: getStreamAttribute("value", index),
    unit: getStreamAttribute("unit", index),
  });
  const getTimeColumn = (index: number) =>
    getStreamAttribute("time", index) === "none" ? null : getStreamAttribute("time", index);
  if (isLive)
    return names.map((name, index) =>
      createEmptyStream({ name, time: getTimeColumn(index), ...getLabels(index) }, queries),
    );
  if (data === undefined && src === undefined) {
    const [table, time] = [createInlineTable(attributes.readNumbers("values", MAX_NUMBER_COUNT)), getTimeColumn(0)];
    return [{ name: stream, table, time: time === undefined ? findDefaultTimeColumn(table) : time, ...getLabels(0) }];
  }
  const isUnsorted = attributes.readChoice("order", ORDERS) === "arrival";
  const keepsNumbers = !needsDates(attributes);
  const options = names.map((_, index) => {
    const types = getStreamAttribute("types", index);
    return {
      time: getTimeColumn(index),
      keepsNumbers,
      types: types ? parseKeywords(attributes, "types", types, COLUMN_TYPES) : undefined,
      ...(isUnsorted && { sort: false as const }),
    };
  });
  const readStream = (name: string, index: number) =>
    mapMaybePromise(
      tables?.[index]?.[1] ?? downloadFile(getStreamAttribute("src", index) ?? "", taskOptions),
      (file: string | Blob) =>
        mapMaybePromise(
          loadTable(file, options[index], taskOptions),
          ({ table, time, outOfOrder, skipped }): StreamInput => {
            return { name, table, time, skipped, outOfOrder: isUnsorted ? undefined : outOfOrder, ...getLabels(index) };
          },
        ),
    );
  const streams = names.map(readStream);
  return streams.some((stream) => stream instanceof Promise) ? Promise.all(streams) : (streams as StreamInput[]);
}

/** Parses the attributes. If `streams` is given, it is reused and no table is read. */
export function readInput(
  attributes: Attributes,
  taskOptions: TaskOptions,
  streams?: QueryInput["streams"],
): QueryInput | Promise<QueryInput> {
  const settings = {
    queries: readQueries(attributes),
    model: attributes.readChoice("model", MODELS),
    advanceTo: attributes.readNumbers("advance-to", MAX_NUMBER_COUNT),
    end: attributes.readFlag("end"),
    timeUnit: attributes.readChoice("time-unit", TIME_UNITS),
    order: attributes.readChoice("order", ORDERS),
    slack: parseLength(attributes.readText("slack")?.trim()),
  };
  return mapMaybePromise(streams ?? readStreams(attributes, settings.queries, taskOptions), (streams) => ({
    streams,
    ...settings,
    timeUnit: settings.timeUnit ?? inferTimeUnit(streams, attributes),
  }));
}

/** Returns the distinct units that the headers of the numeric time columns give. */
export function getHeaderUnits(streams: readonly StreamInput[]) {
  const getUnit = ({ table, time }: StreamInput) =>
    time !== null && findColumn(table, time)?.type === "number" ? getHeaderUnit(time) : undefined;
  return [...new Set(streams.map(getUnit))].filter((unit) => unit !== undefined);
}

/** Throws if a query has a duration with a unit, and the headers give several units or one above a second. */
function inferTimeUnit(streams: readonly StreamInput[], attributes: Attributes): QueryInput["timeUnit"] {
  const [unit, otherUnit] = getHeaderUnits(streams);
  if (unit !== "coarse" && !otherUnit) return unit;
  if (!needsDates(attributes)) return undefined;
  throw createFigureError(RangeError, "header-time-unit", { names: streams.map(({ time }) => `"${time}"`).join(", ") });
}

/** Joins the values of `items` with `separator`: one value if all are equal, and `null` if that is `defaultValue`. */
function joinValues<Item>(
  items: readonly Item[],
  separator: string,
  getValue: (item: Item) => string,
  defaultValue = "",
) {
  const values = items.map(getValue);
  const joinedText = new Set(values).size > 1 ? values.join(separator) : (values[0] as string);
  return joinedText === defaultValue ? null : joinedText;
}

/** Above `maxRows`, the attributes name a file for each stream instead of holding its rows. */
export function writeStreams(streams: readonly StreamInput[], maxRows = MAX_EDITABLE_ROWS): AttributeValues {
  const isLarge = streams.reduce((rowCount, { table }) => rowCount + table.length, 0) > maxRows;
  const formatCsv = ({ name, table }: StreamInput) => (streams.length > 1 ? `[${name}]\n` : "") + toCsv(table);
  return {
    data: isLarge ? null : streams.map(formatCsv).join("\n"),
    src: isLarge ? streams.map(({ name }) => `${encodeURIComponent(name)}.csv`).join(";") : null,
    values: null,
    stream: isLarge || streams.length === 1 ? joinValues(streams, ";", ({ name }) => name, "s") : null,
    time: joinValues(streams, ";", ({ table, time }) =>
      time === findDefaultTimeColumn(table) ? "" : (time ?? "none"),
    ),
    value: joinValues(streams, ";", ({ value }) => value ?? ""),
    unit: joinValues(streams, ";", ({ unit }) => unit ?? ""),
    types: joinValues(streams, ";", ({ table }) => getColumnTypes(table).join(" ")),
  };
}

/**
 * Returns the attributes for the fields in which `input` differs from `original`, the input of the current attributes.
 */
export function writeInput(input: QueryInput, original?: QueryInput): AttributeValues {
  const { streams, queries, model = "circular", advanceTo = [], end, timeUnit, order, slack } = input;
  return {
    ...(streams !== original?.streams && writeStreams(streams)),
    ...(queries !== original?.queries && {
      query: joinQueries(queries.map(({ text }) => text)),
      closed: joinValues(queries, " ", ({ closed }) => closed ?? "both", "both"),
      origin: joinValues(queries, " ", ({ origin }) => String(origin ?? 0), "0"),
      "allowed-lateness": joinValues(queries, " ", ({ allowedLateness }) => String(allowedLateness ?? "none"), "none"),
      emit: joinValues(queries, " ", ({ emit }) => emit ?? "final", "final"),
    }),
    ...((!original || input.model !== original.model) && { model }),
    ...((!original || slack !== original.slack) && { slack: slack ? String(slack) : null }),
    ...(!original && {
      "advance-to": advanceTo.join(" ") || null,
      end: end ? "" : null,
      // Without the attribute, a unit in a header would replace the default of `input`.
      "time-unit": timeUnit ?? (getHeaderUnits(streams).length > 0 ? "ms" : null),
      order: order === "arrival" ? order : null,
    }),
  };
}
