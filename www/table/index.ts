import type { SkippedLine } from "./body.js";
import { type Cell, type ColumnType, getRow } from "./columns.js";
import type { TableOptions } from "./options.js";
import { readTable } from "./read.js";

export type { SkippedLine, SkipReason } from "./body.js";
export type { Cell, ColumnType } from "./columns.js";
export { TableError, type TableErrorCode, type TableErrorDetails } from "./error.js";
export type { TableOptions } from "./options.js";

export interface ParsedTable {
  columns: { name: string; type: ColumnType }[];
  rows: Record<string, Cell>[];
  /** Every line that is not empty, the header or a row. */
  skipped: SkippedLine[];
}

/** Reads CSV, TSV, JSON or JSON Lines. Throws a `TableError` that names the line that is invalid or ambiguous. */
export function parseTable(text: string, options: TableOptions = {}): ParsedTable {
  const { table, skipped } = readTable(text, options);
  return {
    columns: table.columns.map(({ name, type }) => ({ name, type })),
    rows: Array.from({ length: table.length }, (_, row) => getRow(table, row)),
    skipped,
  };
}
