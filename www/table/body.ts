// Classifies each line of the text as header, data row or skipped line.

import type { Table } from "./columns.js";
import { TableError, type TableErrorInit } from "./error.js";
import type { Layout } from "./header.js";
import { startsWithDigit } from "./numbers.js";
import { forEachRow, getExcerpt, getFilledWidth, type Row } from "./records.js";
import { classifyCell, isSeparatorLine } from "./sample.js";
import { isTotalsLabel } from "./totals.js";

export type SkipReason = "title" | "comment" | "header" | "rule" | "note" | "totals" | "truncated" | "skip";

export interface SkippedLine {
  line: number;
  reason: SkipReason;
}

export interface TableReadResult {
  table: Table;
  skipped: SkippedLine[];
  /** The line of each row. */
  lines: number[];
  isJson?: boolean;
}

/** Cells gathered by column. */
export class ColumnCollector {
  readonly columns: string[][];
  /** The line of each row. */
  readonly lines: number[] = [];
  /** The remaining budget of empty cells for padding short rows. Without it, a small text could exhaust memory. */
  #remainingPadding: number;
  #firstError: TableErrorInit | undefined;
  readonly #malformedLines: number[] = [];

  constructor(width: number, textLength: number) {
    this.columns = Array.from({ length: width }, () => []);
    this.#remainingPadding = 1e6 + 4 * textLength;
  }

  addRow(row: Row): void {
    const { cells, line } = row;
    const width = this.columns.length;
    const describeRow = (code: TableErrorInit["code"]) => ({ code, ...getExcerpt(row), cells: cells.length, width });
    if (row.hasBrokenQuote || (cells.length > width && getFilledWidth(cells) > width)) {
      this.#firstError ??= describeRow(row.hasBrokenQuote ? "table-quote" : "table-long-row");
      this.#malformedLines.push(line);
      return;
    }
    this.#remainingPadding -= Math.max(0, width - cells.length);
    if (this.#remainingPadding < 0) throw new TableError(describeRow("table-short-row"));
    for (let index = 0; index < width; index++) this.columns[index]?.push(cells[index]?.trim() ?? "");
    this.lines.push(line);
  }

  /** Throws one error for all rows that have a broken quote or too many cells. */
  checkRows(): void {
    if (this.#firstError) throw new TableError({ ...this.#firstError, option: "skip", lines: this.#malformedLines });
  }
}

export interface Body {
  cells: ColumnCollector;
  skipped: SkippedLine[];
  /** Rows with a totals label, by row index. */
  totalsCandidates: Map<number, Row>;
  /** The rows at the end that may be notes. */
  notes: Row[];
  /** The error for the rows that lack cells. */
  shortRows?: TableErrorInit & { lines: number[] };
  /** The last row, if it ends in the middle of a time of day. */
  truncatedRow?: Row | undefined;
}

/** Returns true for a single cell with a colon, a footnote mark or several words. */
const isNoteCandidate = ({ cells }: Row) =>
  !cells[1]?.trim() &&
  getFilledWidth(cells) === 1 &&
  /[:\uff1a]|^[*(]|\S \S+ \S/.test(cells[0] as string) &&
  classifyCell(cells[0] as string) === "word";

/** Whether `row` ends in a time such as `00:1`, where `previousRow` has two digits. */
function isTruncatedTime({ cells }: Row, previousRow: Row): boolean {
  const previousCell = previousRow.cells[cells.length - 1]?.trim() ?? "";
  return (
    /\d:\d?$/.test(cells.at(-1) as string) &&
    !/:\d(?!\d)/.test(previousCell) &&
    (classifyCell(previousCell) === "time" || /^\d\d:\d\d:\d\d/.test(previousCell))
  );
}

/** Returns the reason to skip a line below the header, or `undefined` if it may be data. */
function getSkipReason(
  row: Row,
  { names, isTypedColumn, headerLines }: Layout,
  isFirstRow: boolean,
): SkipReason | undefined {
  const { cells, text } = row;
  const firstCell = cells[0] as string;
  if (startsWithDigit(text) && firstCell !== names[0]) return undefined;
  if (/^[-=+:|`\s]/.test(text) && isSeparatorLine(row)) return "rule";
  // A row of dashes under the header is a rule, or the units of columns that have none.
  if (isFirstRow && headerLines.length > 0 && cells.length > 1 && cells.every((cell) => /^[-=]*$/.test(cell.trim()))) {
    return "rule";
  }
  // A value such as "#rust" in a text column is data, not a comment.
  const isComment = isTypedColumn[0]
    ? firstCell.startsWith("#")
    : firstCell.startsWith("# ") && cells.length === 1 && names.length > 1;
  if (isComment && classifyCell(firstCell) === "word") return "comment";
  // Files that have been joined repeat their header.
  const isRepeatedHeader =
    firstCell === names[0] &&
    isTypedColumn.includes(true) &&
    names.every((name, index) => name === cells[index]?.trim());
  return isRepeatedHeader ? "header" : undefined;
}

export function readBody(
  text: string,
  delimiter: string,
  layout: Layout,
  skipReasons: ReadonlyMap<number, SkipReason>,
  onProgress?: (charactersRead: number) => void,
): Body {
  const cells = new ColumnCollector(layout.names.length, text.length);
  const body: Body = { cells, skipped: [], totalsCandidates: new Map(), notes: [] };
  const skipRow = (row: Row, reason: SkipReason) => {
    for (const [index, line] of row.text.split("\n").entries()) {
      if (line.trim()) body.skipped.push({ line: row.line + index, reason });
    }
  };
  const width = getFilledWidth(layout.names) || layout.names.length;
  let [previousRow, lastRow]: [Row?, Row?] = [];
  const addDataRow = (row: Row) => {
    if (row.cells.length < width) {
      body.shortRows ??= {
        code: "table-short-row",
        ...getExcerpt(row),
        cells: row.cells.length,
        width,
        option: "partialRows",
        lines: [],
      };
      body.shortRows.lines.push(row.line);
    }
    previousRow = lastRow;
    lastRow = row;
    cells.addRow(row);
  };
  let charactersRead = 0;
  /** Note candidates are buffered: they are data if another data row follows. */
  const pendingNotes: Row[] = [];
  forEachRow(text, delimiter, (row) => {
    charactersRead += row.text.length;
    const firstCell = row.cells.find((cell) => cell.trim());
    // `""` is a cell, where the table has only one.
    if (!firstCell && !(cells.columns.length === 1 && row.text.includes('"') && row.line > layout.line)) return;
    const explicitReason = skipReasons.get(row.line);
    if (explicitReason) return skipRow(row, explicitReason);
    if (row.line < layout.line) {
      // A line with an unclosed quote may be the header, so it is an error.
      if (row.hasBrokenQuote && row.text.split('"').length % 2 === 0) return cells.addRow(row);
      return skipRow(row, row.text.startsWith("#") ? "comment" : isSeparatorLine(row) ? "rule" : "title");
    }
    if (layout.headerLines.includes(row.line)) {
      if (row.hasBrokenQuote) cells.addRow(row);
      return row.line === layout.line ? undefined : skipRow(row, "header");
    }
    const reason = getSkipReason(row, layout, cells.lines.length === 0);
    if (reason) return skipRow(row, reason);
    if (cells.columns.length > 1 && !row.hasBrokenQuote && isNoteCandidate(row)) return void pendingNotes.push(row);
    if (pendingNotes.length > 0) for (const noteRow of pendingNotes.splice(0)) addDataRow(noteRow);
    if (firstCell && isTotalsLabel(firstCell.trim())) body.totalsCandidates.set(cells.lines.length, row);
    addDataRow(row);
    if (cells.lines.length % 16_384 === 0) onProgress?.(charactersRead / text.length);
  });
  cells.checkRows();
  if (lastRow && previousRow && isTruncatedTime(lastRow, previousRow)) body.truncatedRow = lastRow;
  for (const noteRow of pendingNotes) {
    if (layout.isTypedColumn[0]) skipRow(noteRow, "note");
    else {
      cells.addRow(noteRow);
      body.notes.push(noteRow);
    }
  }
  body.skipped.sort((a, b) => a.line - b.line);
  return body;
}
