// Converts pasted Flink SQL, and writes the CSV file that exported Flink SQL reads.

import type { FlinkQuery } from "../../lib/language/types.js";
import { getCell, type Table } from "../../table/columns.js";
import { formatCsvLine } from "../../table/write.js";
import { editQuery, setTimeColumn } from "./edits.js";
import { createProblemNotice } from "./error-notices.js";
import { applyDefaultLateness } from "./lateness.js";
import type { Playground } from "./playground.js";
import { getTimeType, hasTimeColumn, inferTimeColumn, type Query, type Workspace } from "./state.js";

const UNITS_PER_MILLISECOND = { s: 1e-3, ms: 1, us: 1e3, ns: 1e6 };
const ROWS_PER_PART = 2000;

/** The error of each query whose conversion failed. It replaces the query's own error until the text changes. */
export const conversionErrors = new WeakMap<Query, Error>();

export const looksLikeFlink = ({ text }: Query): boolean =>
  /\b(TUMBLE|HOP|SESSION|CUMULATE)\s*\(|\)\s*OVER\b|\bCREATE\s+(TEMPORARY\s+)?TABLE\b/i.test(text);

/** Applies the time column and the watermark of `conversion` to the stream that it reads, if the workspace has it. */
function applyConversion(page: Playground, query: Query, { text, options, streams, time, timeUnit }: FlinkQuery): void {
  const { workspace } = page;
  const name = SlidingWindowLab.describeQuery(text).windows[0]?.stream ?? "";
  const stream = workspace.streams.find((stream) => stream.name === name);
  const edit: Query = {
    ...applyDefaultLateness({ text, closed: options.closed ?? "both" }, workspace.order),
    ...(options.allowedLateness === 0 && { allowedLateness: 0 }),
    emit: undefined,
  };
  if (!stream || !hasTimeColumn(stream.table, { time, unit: null })) {
    editQuery(page, query, edit);
    return;
  }
  const timeColumn = stream.time === time ? stream : inferTimeColumn(stream.table, time);
  const hasDates = timeColumn.unit !== null || getTimeType({ ...stream, time, dated: stream.table }) === "time";
  const unit = hasDates ? "ms" : (timeUnit ?? workspace.timeUnit);
  const slack = Object.hasOwn(streams, name) && streams[name]?.slack;
  const queries = workspace.queries.map((other) => (other === query ? edit : other));
  const changes: Partial<Workspace> = {
    queries,
    ...(!hasDates && { timeUnit: unit }),
  };
  if (slack && unit) {
    const milliseconds = Number.parseInt(slack, 10) * (slack.endsWith("ms") ? 1 : 1000);
    Object.assign(changes, {
      order: "arrival",
      ...(workspace.order === "time" && { queries: queries.map((other) => applyDefaultLateness(other, "arrival")) }),
      slack: Number((milliseconds * UNITS_PER_MILLISECOND[unit]).toPrecision(15)),
    });
  }
  if (timeColumn === stream) page.applyChange(changes);
  else setTimeColumn(page, stream, timeColumn, changes);
}

/** Replaces the Flink SQL in `query` with the same query in our language. */
export function convertQuery(page: Playground, query: Query): void {
  let conversion: FlinkQuery;
  try {
    conversion = SlidingWindowLab.fromFlink(query.text);
  } catch (error) {
    conversionErrors.set(query, error as Error);
    page.scheduleRender();
    return;
  }
  if (conversion.options.origin) page.status.showNotice(createProblemNotice((messages) => messages.flinkOffset));
  else applyConversion(page, query, conversion);
}

/** Returns `table` as Flink reads CSV: with no header, and with dates in the form of SQL. */
export function createFlinkCsv({ columns, length }: Table): Blob {
  const formatRow = (row: number) => {
    const cells = columns.map((column) => getCell(column, row));
    return `${formatCsvLine(cells.map((cell) => (cell instanceof Date ? cell.toISOString().replace("T", " ").slice(0, -1) : cell)))}\n`;
  };
  const parts: Blob[] = [];
  for (let start = 0; start < length; start += ROWS_PER_PART) {
    const lines = Array.from({ length: Math.min(ROWS_PER_PART, length - start) }, (_, index) =>
      formatRow(start + index),
    );
    parts.push(new Blob([lines.join("")]));
  }
  return new Blob(parts, { type: "text/csv" });
}
