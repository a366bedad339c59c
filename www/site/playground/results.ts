// A query's reports, and the rows that it dropped, as CSV for a spreadsheet.

import type { Report, Value } from "../../lib/engine/types.js";
import { attachErrorCode, LimitError } from "../../lib/errors.js";
import { type Cell, findColumn, getCell } from "../../table/columns.js";
import { escapeFormulas, formatCsvLine } from "../../table/write.js";
import { waitForNextTask } from "../../tasks/slices.js";
import type { Stream } from "./state.js";

const MAX_FILE_BYTES = 500e6;
const LINES_PER_PART = 2000;

function toCell(value: Value | undefined): Cell {
  if (value === null || value === undefined || value === "") return null;
  if (value instanceof Date || (typeof value === "number" && Number.isFinite(value))) return value;
  if (typeof value === "bigint") return String(value);
  return escapeFormulas(
    typeof value === "object" ? JSON.stringify(value instanceof Map ? [...value] : value) : String(value),
  );
}

type Line = readonly (Value | undefined)[];

/** `getHeader` is called after the last of `lines`. */
async function createCsvFile(lines: AsyncIterable<Line>, getHeader: () => Line): Promise<Blob> {
  const formatLine = (line: Line) => `${formatCsvLine(line.map(toCell))}\r\n`;
  const parts: Blob[] = [];
  const pendingLines: string[] = [];
  let byteCount = 0;
  const flushLines = () => {
    parts.push(new Blob([pendingLines.splice(0).join("")]));
    byteCount += (parts.at(-1) as Blob).size;
    if (byteCount > MAX_FILE_BYTES)
      throw attachErrorCode(new LimitError("the results come to more than 500 MB"), "results-too-large");
  };
  for await (const line of lines) if (pendingLines.push(formatLine(line)) === LINES_PER_PART) flushLines();
  flushLines();
  // Without a byte order mark, Excel reads the file in the system's legacy encoding.
  return new Blob([`\ufeff${formatLine(getHeader())}`, ...parts], { type: "text/csv" });
}

const REPORT_COLUMNS = {
  report_time: ({ time }: Report) => time,
  report_timing: ({ timing }: Report) => timing,
  report_replaces: ({ replaces }: Report) => (replaces?.length ? JSON.stringify(replaces) : null),
};

export type ReportColumn = keyof typeof REPORT_COLUMNS;

/** A line for each row of each report, after its `reportColumns`. With no rows, the header has `defaultColumns`. */
export function createResultsFile(
  reports: AsyncIterable<Report>,
  defaultColumns: readonly string[],
  reportColumns: readonly ReportColumn[] = ["report_time"],
): Promise<Blob> {
  let columnNames: string[] | undefined;
  async function* generateLines() {
    for await (const report of reports) {
      const reportCells = reportColumns.map((name) => REPORT_COLUMNS[name](report));
      for (const row of report.rows) {
        columnNames ??= Object.keys(row);
        yield [...reportCells, ...columnNames.map((name) => row[name])];
      }
    }
  }
  return createCsvFile(generateLines(), () => [...reportColumns, ...(columnNames ?? defaultColumns)]);
}

/** A line for each of `rows`, with the columns of all `streams`. With several streams, it starts with its stream's name. */
export function createDroppedRowsFile(
  streams: readonly Stream[],
  rows: readonly { stream: string; index: number }[],
  signal?: AbortSignal,
): Promise<Blob> {
  const columnNames = [...new Set(streams.flatMap(({ table }) => table.columns.map(({ name }) => name)))];
  const columnsByStream = new Map(
    streams.map(({ name, table }) => [name, columnNames.map((column) => findColumn(table, column))]),
  );
  const firstColumn = streams.length > 1 ? 0 : 1;
  async function* generateLines() {
    for (const [lineIndex, { stream, index }] of rows.entries()) {
      if (lineIndex % LINES_PER_PART === 0) await waitForNextTask();
      signal?.throwIfAborted();
      const cells = columnsByStream.get(stream)?.map((column) => column && getCell(column, index)) ?? [];
      yield [stream, ...cells].slice(firstColumn);
    }
  }
  return createCsvFile(generateLines(), () => ["source_stream", ...columnNames].slice(firstColumn));
}
