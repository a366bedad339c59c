// Text to rows of cells.

import Papa from "papaparse";
import { attachErrorCode, LimitError } from "../lib/errors.js";
import { COLUMN_LIMIT } from "./options.js";

export interface Row {
  cells: string[];
  /** As it stands in the text, where a quoted cell may take it over several lines. */
  text: string;
  /** Its first line, from 1. */
  line: number;
  hasBrokenQuote: boolean;
}

/** Stands for "one column": no table has it between cells. */
export const NO_DELIMITER = "\x1f";

/**
 * Visits each row until `visit` returns true. Lines end in `\n`. A row with a broken quote ends at its first line, and
 * parsing restarts below it.
 */
export function forEachRow(input: string, delimiter: string, visit: (row: Row) => unknown): void {
  const trimmedText = removePadding(input, delimiter);
  const findLineEnd = (index: number) => trimmedText.indexOf("\n", index) + 1 || trimmedText.length;
  let [start, line, isStopped] = [0, 1, false];
  // A restart may scan to the end of the text. Past this budget, lines are parsed separately to keep the time linear.
  let rescanBudget = 1e5 + 8 * trimmedText.length;
  while (start < trimmedText.length && !isStopped) {
    const offset = start;
    const chunk = trimmedText.slice(offset, rescanBudget > 0 ? undefined : findLineEnd(offset));
    // papaparse drops a leading byte order mark, which would shift its cursor.
    const cursorOffset = offset + Number(chunk.startsWith("\ufeff"));
    Papa.parse<string[]>(chunk, {
      delimiter,
      newline: "\n",
      fastMode: false,
      step({ data: cells, errors, meta }, parser) {
        if (cells.length > COLUMN_LIMIT) {
          const error = new LimitError(`line ${line}: a table may have at most ${COLUMN_LIMIT} columns`);
          throw attachErrorCode(error, "table-too-wide", { line, most: COLUMN_LIMIT });
        }
        const hasBrokenQuote = errors.length > 0;
        const end = hasBrokenQuote ? findLineEnd(start) : cursorOffset + meta.cursor;
        if (hasBrokenQuote) rescanBudget -= cursorOffset + meta.cursor - end;
        const text = trimmedText.slice(start, end);
        const rowCells = hasBrokenQuote ? text.trimEnd().split(delimiter, COLUMN_LIMIT) : cells;
        isStopped = text !== "" && visit({ cells: rowCells, text, line, hasBrokenQuote }) === true;
        for (let index = text.indexOf("\n"); index >= 0; index = text.indexOf("\n", index + 1)) line++;
        start = end;
        if (isStopped || hasBrokenQuote) parser.abort();
      },
    });
    if (start === offset) start += chunk.length;
  }
}

/** A pattern for a quoted cell, after the start of its line or its delimiter, and any spaces. */
export function createQuotedCellPattern(delimiter: string): RegExp {
  const code = delimiter.charCodeAt(0).toString(16).padStart(4, "0");
  return new RegExp(`(^|\\u${code})${delimiter === "\t" ? " " : "[ \\t]"}*((?:"[^"]*")+)`, "gm");
}

function removePadding(text: string, delimiter: string): string {
  // Columns that are lined up with spaces have any number between them.
  if (delimiter === " ") {
    return text.replace(/(^ +| +$)|(?<=^| )("[^"\n]*")| +/gm, (_, outerSpaces, quotedCell) =>
      outerSpaces ? "" : (quotedCell ?? " "),
    );
  }
  // papaparse sees a quoted cell only where the quote comes straight after the delimiter.
  return /[ \t]"/.test(text) ? text.replace(createQuotedCellPattern(delimiter), "$1$2") : text;
}

/** How many cells there are up to the last one that holds something. */
export const getFilledWidth = (cells: readonly string[]): number => cells.findLastIndex((cell) => cell.trim()) + 1;

/**
 * Returns the details that locate `rows`, given the line of each row. Rows that share a line, as in minified JSON,
 * cannot be skipped by line, so they get `row` in place of `lines`.
 */
export function locateRows(lines: readonly number[], rows: readonly number[]) {
  const [firstRow = 0] = rows;
  const isLineShared = rows.some((row) => lines[row] === lines[row - 1] || lines[row] === lines[row + 1]);
  const location = isLineShared ? { row: firstRow + 1 } : { lines: rows.map((row) => lines[row] as number) };
  return { line: lines[firstRow] as number, ...location };
}

/** The start of a row, for a message. */
export const getExcerpt = ({ text, line }: Pick<Row, "text" | "line">): { line: number; value: string } => ({
  line,
  value: text.slice(0, 80).split("\n")[0] as string,
});
