import { formatIsoDate } from "../lib/precise-date.js";
import { type Cell, type ColumnType, getCell, type Table } from "./columns.js";

function formatCsvCell(cell: Cell): string {
  if (cell instanceof Date) return formatIsoDate(cell);
  // In a figure's `data`, a line in square brackets would start another table.
  const needsQuotes = typeof cell === "string" && /[",;|\uff0c\t\r\n]|^[[\s]|\s$|^$/.test(cell);
  return needsQuotes ? `"${cell.replaceAll('"', '""')}"` : String(cell ?? "");
}

/** A spreadsheet that splits at semicolons or tabs starts a cell after each, quoted or not. */
export const escapeFormulas = (text: string) => text.replace(/(^|[;\t\r\n])(?=[ "]*[-+=@＝＋－＠])/g, "$1'");

export const formatCsvLine = (cells: readonly Cell[]): string => cells.map(formatCsvCell).join();

export const getColumnTypes = ({ columns }: Table): ColumnType[] => columns.map(({ type }) => type);

/**
 * Returns CSV with a header, which parses back to the same table given `getColumnTypes(table)`. Does not escape spreadsheet
 * formulas.
 */
export function toCsv({ columns, length }: Table): string {
  // An empty line is no row, so a lone missing cell gets a delimiter after it.
  const formatRow = (row: number) => formatCsvLine(columns.map((column) => getCell(column, row))) || ",";
  return [formatCsvLine(columns.map(({ name }) => name)), ...Array.from({ length }, (_, row) => formatRow(row))].join(
    "\n",
  );
}
