// The delimiter is the character that splits the longest run of lines.

import { isDate, readTime } from "./dates.js";
import { TableError } from "./error.js";
import { isMissing, isNumber } from "./numbers.js";
import { COLUMN_LIMIT, type Decimal } from "./options.js";
import { getExcerpt, NO_DELIMITER, type Row } from "./records.js";
import { findDominantWidth, type SampleRow, sampleRows } from "./sample.js";

/** The first wins a tie. Commas come late, since they also turn up inside the numbers of the other kinds of file. */
const DELIMITERS = ["\t", ";", ",", "|", "，"];

const isSplit = (row: Row) => row.cells.length > 1 && !row.hasBrokenQuote;

/** Scores a delimiter by its longest run of split lines; 0 means no table. Uniform row width breaks ties. */
function scoreDelimiter(allRows: SampleRow[]): number {
  // Broken quotes, comments and notes such as "Note: rain, not snow" neither end nor extend a run.
  const dataRows = allRows.filter(({ text, hasBrokenQuote }) => !hasBrokenQuote && !/^# |^\p{L}+: /u.test(text));
  const rows = dataRows.length > 1 || allRows.some((row) => row.hasBrokenQuote) ? dataRows : allRows;
  const firstIndex = rows.findIndex(isSplit);
  const splitRows = rows.filter(isSplit);
  if (splitRows.length * 2 < rows.length - firstIndex || (splitRows.length < 2 && firstIndex !== 0)) return 0;
  let [runLength, maxRunLength] = [0, 0];
  for (const row of rows) {
    runLength = isSplit(row) ? runLength + row.text.trimEnd().split("\n").length : 0;
    maxRunLength = Math.max(maxRunLength, runLength);
  }
  return maxRunLength + findDominantWidth(splitRows).count / (rows.length + 1);
}

/** Whether the commas are inside values, as in a bare column of `1,5` or `Mar 1, 2024`. */
function isOneColumn(rows: SampleRow[], decimal: Decimal | undefined): boolean {
  const lines = rows.map(({ cells }) => cells.join().trim());
  const firstIndex = lines.findIndex((line) => line.includes(","));
  const remainingLines = lines.slice(firstIndex).filter((line) => !isMissing(line));
  const isValue = (line: string) => isNumber(line) || (line.includes(", ") && isDate(line) && !/:\d\d,/.test(line));
  if (!remainingLines.every(isValue)) return false;
  if (firstIndex > 0 || remainingLines.some((line) => !line.includes(",") || !isNumber(line))) return true;
  if (decimal) return decimal === ",";
  throw new TableError({ code: "table-ambiguous-comma", ...getExcerpt(rows[0] as Row), option: "delimiter" });
}

/** Spaces are in any text, so they separate cells only where every line has as many, and the last holds a number. */
function isSpaceDelimited(rows: SampleRow[]): boolean {
  const lines = rows.filter(({ text }) => !text.startsWith("#"));
  const lastRow = lines.at(-1);
  if (!lastRow || lines.length < 2 || !isSplit(lastRow)) return false;
  const lastLine = lastRow.text.trim();
  if (isNumber(lastLine) || !Number.isNaN(readTime(lastLine, true)) || !Number.isNaN(readTime(lastLine, false)))
    return false;
  // A title followed by an empty line may precede the rows.
  const firstIndex = lines.findLastIndex(({ cells }) => cells.length !== lastRow.cells.length) + 1;
  return (
    (firstIndex === 0 || (firstIndex < lines.length - 1 && !!lines[firstIndex]?.isAfterBlank)) &&
    lastRow.cells.some(isNumber)
  );
}

export function findDelimiter(
  sampleText: string,
  skipLines: ReadonlySet<number>,
  decimal: Decimal | undefined,
): string {
  const splitSample = (delimiter: string) => sampleRows(sampleText, delimiter, skipLines);
  const scores = DELIMITERS.map((delimiter) =>
    sampleText.includes(delimiter) ? scoreDelimiter(splitSample(delimiter)) : 0,
  );
  const maxScore = Math.max(...scores);
  const hasShortLines = () => sampleText.split("\n").every((line) => line.length < COLUMN_LIMIT);
  if (maxScore === 0) return hasShortLines() && isSpaceDelimited(splitSample(" ")) ? " " : NO_DELIMITER;
  const delimiter = DELIMITERS[scores.indexOf(maxScore)] as string;
  return delimiter === "," && isOneColumn(splitSample(NO_DELIMITER), decimal) ? NO_DELIMITER : delimiter;
}
