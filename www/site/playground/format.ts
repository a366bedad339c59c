// The playground's document format. The meaning of a released version never changes: tests/fixtures/playground holds
// documents that every later release must open.

import { attachErrorCode } from "../../lib/errors.js";
import { type Column, encodeTextColumn, findColumn, getCell } from "../../table/columns.js";
import { COLUMN_LIMIT } from "../../table/options.js";
import {
  buildStream,
  MAX_DATE_MS,
  MAX_QUERIES,
  MAX_STREAMS,
  type Query,
  type Settings,
  type Snapshot,
  type Stream,
} from "./state.js";

export const FORMAT = "sliding-window-lab/playground";
export const VERSION = 3;

/** Creates the error for a link or file that cannot be read, or a workspace that is too large to write. */
export function createFormatError(reason: "newer" | "damaged" | "tooLarge"): Error {
  return attachErrorCode(new Error(`the saved playground is ${reason}`), "saved-format", { reason });
}

/** A `Snapshot` without the derived fields of its streams. */
export type SavedSnapshot = Omit<Snapshot, "streams"> & {
  streams: readonly Pick<Stream, "name" | "time" | "unit" | "table">[];
};

/** Version 1 sorts the rows, has no slack, and takes times that are numbers as milliseconds. */
const VERSION_1 = { order: "time", slack: 0, timeUnit: "ms" } as const;

/** Returns the lowest format version that can represent the snapshot, so that older releases can open the document. */
export function getFormatVersion({ order, slack, timeUnit, streams, queries }: SavedSnapshot): number {
  if (queries.some(({ allowedLateness }) => allowedLateness !== undefined)) return 3;
  const hasMicroseconds = (column: Column) => column.type === "time" && column.values.some((time) => time % 1);
  if (streams.some(({ table }) => table.columns.some(hasMicroseconds))) return 3;
  return order === VERSION_1.order && slack === VERSION_1.slack && timeUnit === VERSION_1.timeUnit ? 1 : 2;
}

function writeColumn(column: Column, length: number) {
  const values = Array.from({ length }, (_, row) => {
    if (column.type === "text") return getCell(column, row);
    const value = column.values[row] as number;
    // JSON has no infinities, and writes NaN as null.
    return Math.abs(value) === Infinity ? String(value) : value;
  });
  return { name: column.name, type: column.type, values };
}

export function writeDocument(snapshot: SavedSnapshot): string {
  const { streams, queries, model, step, language, order, slack, timeUnit } = snapshot;
  const version = getFormatVersion(snapshot);
  return JSON.stringify({
    format: FORMAT,
    version,
    language,
    step,
    model,
    ...(version > 1 && { order, slack, timeUnit }),
    queries: queries.map(({ text, closed, allowedLateness, emit }) => ({ text, closed, allowedLateness, emit })),
    streams: streams.map(({ name, time, unit, table }) => ({
      name,
      time,
      unit,
      columns: table.columns.map((column) => writeColumn(column, table.length)),
    })),
  });
}

type Fields = Record<string, unknown>;

function assertValid(condition: unknown): asserts condition {
  if (!condition) throw createFormatError("damaged");
}

function readChoice<const Choice>(value: unknown, choices: readonly Choice[]): Choice {
  assertValid(choices.includes(value as Choice));
  return value as Choice;
}

function readList<Item>(list: unknown, maxLength: number, readItem: (fields: Fields) => Item): Item[] {
  assertValid(Array.isArray(list) && list.length <= maxLength);
  return list.map((item) => readItem(item ?? {}));
}

const hasUniqueNames = (items: { name: string }[]) => new Set(items.map(({ name }) => name)).size === items.length;

function readColumn({ name, type: rawType, values }: Fields): Column {
  assertValid(typeof name === "string" && Array.isArray(values));
  const type = readChoice(rawType, ["number", "time", "text"]);
  const isValidValue = {
    text: (value: unknown) => typeof value === "string",
    time: (value: unknown) => typeof value === "number" && Math.abs(value) <= MAX_DATE_MS,
    number: (value: unknown) => typeof value === "number" || value === "Infinity" || value === "-Infinity",
  }[type];
  assertValid(values.every((value) => value === null || isValidValue(value)));
  if (type === "text") return encodeTextColumn(name, values);
  return { name, type, values: Float64Array.from(values, (value) => Number(value ?? Number.NaN)) };
}

function readStream({ name, time, unit, columns: rawColumns }: Fields): Stream {
  const columns = readList(rawColumns, COLUMN_LIMIT + 1, readColumn);
  const [length, ...otherLengths] = columns.map(
    (column) => (column.type === "text" ? column.codes : column.values).length,
  );
  assertValid(typeof name === "string" && hasUniqueNames(columns));
  assertValid(length !== undefined && otherLengths.every((otherLength) => otherLength === length));
  const table = { length, columns };
  const timeColumn = typeof time === "string" ? findColumn(table, time) : undefined;
  assertValid(time === null || (timeColumn && timeColumn.type !== "text"));
  const units = timeColumn?.type === "number" ? (["seconds", "milliseconds", "days"] as const) : [];
  return buildStream(name, table, { time: timeColumn?.name ?? null, unit: readChoice(unit, [null, ...units]) });
}

function readDuration(value: unknown): number {
  assertValid(typeof value === "number" && Number.isFinite(value) && value >= 0);
  return value;
}

/** Before version 3, `allowedLateness` and `emit` are unknown fields, which are ignored. */
function readQuery({ text, closed, allowedLateness, emit }: Fields, version: number): Query {
  assertValid(typeof text === "string");
  const query: Query = { text, closed: readChoice(closed, ["both", "right", "left"]) };
  if (version < 3 || (allowedLateness === undefined && emit === undefined)) return query;
  return {
    ...query,
    allowedLateness: readDuration(allowedLateness),
    ...(emit !== undefined && { emit: readChoice(emit, ["changes"]) }),
  };
}

function parseJson(json: string): Fields {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    throw createFormatError("damaged");
  }
}

function readSettings({ order, slack, timeUnit }: Fields): Omit<Settings, "model"> {
  return {
    order: readChoice(order, ["time", "arrival"]),
    slack: readDuration(slack),
    timeUnit: readChoice(timeUnit, [null, "s", "ms", "us", "ns"]),
  };
}

export function readDocument(json: string): Snapshot {
  const fields = parseJson(json);
  const { format, version, language, step, model, queries, streams: rawStreams } = fields;
  assertValid(format === FORMAT && typeof version === "number");
  if (version > VERSION) throw createFormatError("newer");
  assertValid(typeof step === "number" && Number.isSafeInteger(step) && step >= 0);
  const streams = readList(rawStreams, MAX_STREAMS, readStream);
  assertValid(hasUniqueNames(streams));
  return {
    streams,
    queries: readList(queries, MAX_QUERIES, (query) => readQuery(query, version)),
    model: readChoice(model, ["circular", "vector"]),
    ...readSettings(readChoice(version, [1, 2, 3]) === 1 ? VERSION_1 : fields),
    step,
    language: readChoice(language, ["en", "zh"]),
  };
}
