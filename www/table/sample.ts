// Samples the start of the text, to infer the delimiter and the header.

import { isDate } from "./dates.js";
import { isMissing, isNumber } from "./numbers.js";
import { forEachRow, getFilledWidth, type Row } from "./records.js";

const SAMPLE_ROW_COUNT = 200;
const SAMPLE_LENGTH = 1 << 15;

export interface SampleRow extends Row {
  isAfterBlank: boolean;
}

export type CellKind = "missing" | "number" | "time" | "word";

export function classifyCell(rawCell: string): CellKind {
  const cell = rawCell.trim();
  return isMissing(cell) ? "missing" : isNumber(cell) ? "number" : isDate(cell) ? "time" : "word";
}

/** Returns true for a separator: Markdown's `|:--|--:|`, a database's `+---+`, or a code fence. */
export const isSeparatorLine = ({ text }: Row): boolean =>
  (/^[-=+:|\s,;]*$/.test(text) && /^(?=.*(?:---|===|-\+-))[^,;\t]*$|:--|--:/.test(text)) || text.startsWith("```");

/**
 * Returns a prefix of `text` that ends at a line break and has at least `SAMPLE_LENGTH` characters after leading space.
 */
export function getSampleText(text: string): string {
  let end = text.search(/\S/) + SAMPLE_LENGTH;
  for (let line = 0; line < 3 && end > 0; line++) end = text.indexOf("\n", end) + 1;
  return end > 0 ? text.slice(0, end) : text;
}

/** Returns the first non-empty rows, excluding separator lines and `skipLines`. */
export function sampleRows(sampleText: string, delimiter: string, skipLines: ReadonlySet<number>): SampleRow[] {
  const rows: SampleRow[] = [];
  let isAfterBlank = false;
  forEachRow(sampleText, delimiter, (row) => {
    const isBlank = getFilledWidth(row.cells) === 0;
    if (!isBlank && !isSeparatorLine(row) && !skipLines.has(row.line)) rows.push({ ...row, isAfterBlank });
    isAfterBlank = isBlank;
    return rows.length === SAMPLE_ROW_COUNT;
  });
  return rows;
}

/** The number of cells in the rows that hold the most cells between them, and how many such rows there are. */
export function findDominantWidth(rows: readonly Row[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[0] * b[1] - a[0] * a[1])[0] ?? [1, 0];
  return { width, count };
}
