// Runs the jobs whose cost is proportional to the data size, off the main thread.

import type { SkippedLine } from "../../table/body.js";
import { getBuffers, type Table } from "../../table/columns.js";
import { decodeText } from "../../table/decode.js";
import { SIZE_LIMIT } from "../../table/options.js";
import { readTable } from "../../table/read.js";
import { serveJob } from "../../tasks/worker.js";
import { createFormatError, FORMAT, readDocument, type SavedSnapshot, writeDocument } from "./format.js";
import {
  buildStream,
  hasTimeColumn,
  inferTimeColumn,
  type SkippedLineSummary,
  type Snapshot,
  type Stream,
  type TableSource,
  type TimeColumnConfig,
} from "./state.js";

type ProgressCallback = (progress: number) => void;

const MAX_LISTED_LINES = 50;
const MAX_LISTED_LINE_LENGTH = 80;

function summarizeSkippedLines(text: string, skipped: SkippedLine[]): SkippedLineSummary {
  const listedLines = skipped.slice(0, MAX_LISTED_LINES);
  const lines = text.split(/\r\r?\n|[\r\n]/, listedLines.at(-1)?.line ?? 0);
  const first = listedLines.map((entry) => ({
    ...entry,
    text: lines[entry.line - 1]?.slice(0, MAX_LISTED_LINE_LENGTH) ?? "",
  }));
  return { count: skipped.length, first };
}

const jobs = {
  /** Parses `bytes` as a saved playground, or as a table in a stream with an empty name. */
  async open(
    { bytes, encoding, options, clock }: Omit<TableSource, "content"> & { bytes: ArrayBuffer },
    onProgress: ProgressCallback,
  ): Promise<Snapshot | Stream> {
    const prefix = new TextDecoder().decode(bytes.slice(0, 200));
    if (/^\s*\{/.test(prefix) && prefix.includes(FORMAT)) return readDocument(decodeText(bytes));
    const text = decodeText(bytes, encoding);
    const { table, skipped, lines, isJson } = readTable(text, options, { onProgress });
    const stream = buildStream("", table, clock && hasTimeColumn(table, clock) ? clock : inferTimeColumn(table), lines);
    return { ...stream, isJson, skipped: summarizeSkippedLines(text, skipped) };
  },

  async sort({ table, ...clock }: TimeColumnConfig & { table: Table }): Promise<Stream> {
    return buildStream("", table, clock);
  },

  async save(snapshot: SavedSnapshot): Promise<ArrayBuffer> {
    const { buffer } = new TextEncoder().encode(writeDocument(snapshot));
    // A file over `SIZE_LIMIT` could not be imported again.
    if (buffer.byteLength > SIZE_LIMIT) throw createFormatError("tooLarge");
    return buffer;
  },
};

export type Jobs = typeof jobs;

serveJob<{ name: keyof Jobs; request: never }, Snapshot | Stream | ArrayBuffer>(
  ({ name, request }, onProgress) => jobs[name](request, onProgress),
  (result) => {
    if (result instanceof ArrayBuffer) return [result];
    const streams = "streams" in result ? result.streams : [result];
    return streams.flatMap(({ table, dated, sorted }) => [table, dated, sorted.table].flatMap(getBuffers));
  },
);
