// A table whose types are declared: the first row is the header, every other row is data, and a quoted
// cell is kept exactly. It reads back whatever write.ts writes.

import { ColumnCollector, type TableReadResult } from "./body.js";
import { type ColumnType, encodeTextColumn } from "./columns.js";
import { type ConvertedColumn, convertColumns } from "./convert.js";
import { TableError } from "./error.js";
import { createColumnNames } from "./names.js";
import type { TableOptions } from "./options.js";
import { createQuotedCellPattern, forEachRow, type Row } from "./records.js";

const unquote = (cell: string) => (cell.startsWith('"') ? cell.slice(1, -1) : cell);

function findHeaderRow(text: string, delimiter: string): Row | undefined {
  let header: Row | undefined;
  forEachRow(text, delimiter, (row) => {
    if (row.text.trim()) header = row;
    return header !== undefined;
  });
  return header;
}

export function readTypedTable(input: string, types: readonly ColumnType[], options: TableOptions): TableReadResult {
  const matchesColumnCount = (delimiter: string) => findHeaderRow(input, delimiter)?.cells.length === types.length;
  const delimiter = options.delimiter ?? [",", "\t", ";"].find(matchesColumnCount) ?? ",";
  // papaparse does not say which cells were quoted, so each gets a second pair of quotes, which it keeps.
  const text = input.replace(createQuotedCellPattern(delimiter), '$1""$2""');
  const header = findHeaderRow(text, delimiter);
  if (!header) throw new TableError({ code: "table-empty" });
  if (header.cells.length !== types.length) {
    throw new TableError({ code: "table-types", line: header.line, cells: header.cells.length, width: types.length });
  }
  const cells = new ColumnCollector(types.length, text.length);
  const skipLines = new Set(options.skip);
  const skipped: TableReadResult["skipped"] = [];
  forEachRow(text, delimiter, (row) => {
    if (row.line <= header.line || !row.text.trim()) return;
    if (skipLines.has(row.line)) skipped.push({ line: row.line, reason: "skip" });
    else cells.addRow(row);
  });
  cells.checkRows();

  const names = createColumnNames(header.cells.map((cell) => unquote(cell.trim())));
  const missingTokens = new Set(["", ...(options.missing ?? [])]);
  const { lines } = cells;
  const columns = types.map((type, index) => {
    const [name, columnCells] = [names[index] as string, cells.columns[index] as string[]];
    if (type === "text")
      return encodeTextColumn(
        name,
        columnCells.map((cell) => (missingTokens.has(cell) ? null : unquote(cell))),
      );
    const raw = { name, type, cells: columnCells.map((cell) => (missingTokens.has(cell) ? "" : unquote(cell))) };
    const [{ column, ambiguity }] = convertColumns([raw], { ...options, lines, defaultDecimal: "." }) as [
      ConvertedColumn,
    ];
    if (ambiguity) throw new TableError(ambiguity);
    return column;
  });
  return { table: { length: lines.length, columns }, skipped, lines };
}
