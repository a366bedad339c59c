// Converts cells to typed columns. Each column uses one format throughout, and reports an ambiguity if several fit.

import { type Column, type ColumnType, encodeTextColumn } from "./columns.js";
import { fromDigits, fromSerialDay, hasUnknownZone, isDate, mayStartWithYear, readTime } from "./dates.js";
import type { TableErrorInit } from "./error.js";
import { extractUnit, IDENTIFIER, isIpAddress, isMissing, isNumber, readNumber } from "./numbers.js";
import type { Decimal, TableOptions } from "./options.js";
import { locateRows } from "./records.js";

export interface RawColumn {
  name: string;
  /** Trimmed, and empty where the `missing` option lists them. */
  cells: string[];
  /** The declared type, which disables inference. */
  type?: ColumnType | undefined;
  /** The type that JSON gives the cells. Unlike `type`, it lets a column be part of a date. */
  sourceType?: ColumnType;
  /** The exact cells of JSON, in which an empty string is not missing. */
  texts?: (string | null)[] | undefined;
}

export interface ConvertedColumn {
  rawColumn: RawColumn;
  column: Column;
  /** The error to resolve before `column` is reliable. */
  ambiguity?: TableErrorInit | undefined;
  /** The column as numbers, if it was converted to dates on a partial match of its name. */
  numericFallback?: Column;
}

export interface ConversionContext extends TableOptions {
  /** The line of each row. */
  lines: readonly number[];
  /** The decimal mark to use if no cell determines it. */
  defaultDecimal: Decimal | undefined;
  onColumn?: ((index: number) => void) | undefined;
}

/** The result of parsing a column with one format. */
interface ParseAttempt {
  values: Float64Array;
  /** The indices of the rows that failed to parse. */
  invalidRows: number[];
  hasIdentifier: boolean;
}

/** Numbers that read differently under each decimal mark, first in `row`. */
interface AmbiguousNumberColumn {
  rawColumn: RawColumn;
  row: number;
  valuesByDecimal: Record<Decimal, Float64Array>;
}

const SAMPLE_CELL_COUNT = 1000;

/** Parses `cells`, stopping once more than `maxInvalidCount` are invalid, since another format then fits better. */
function parseCells(
  cells: string[],
  parseCell: (cell: string) => number | typeof IDENTIFIER,
  maxInvalidCount = Infinity,
): ParseAttempt {
  const values = new Float64Array(cells.length);
  const invalidRows: number[] = [];
  for (let row = 0; row < cells.length && invalidRows.length <= maxInvalidCount; row++) {
    const cell = cells[row] as string;
    const value = cell ? parseCell(cell) : Number.NaN;
    if (value === IDENTIFIER) return { values, invalidRows, hasIdentifier: true };
    if (Number.isNaN(value) && !isMissing(cell)) invalidRows.push(row);
    values[row] = value;
  }
  return { values, invalidRows, hasIdentifier: false };
}

const findFirstDifference = (a: ParseAttempt, b: ParseAttempt) =>
  a.values.findIndex((value, row) => !Object.is(value, b.values[row]));

const toTextColumn = ({ name, cells, texts }: RawColumn): Column =>
  encodeTextColumn(name, texts ?? (cells.includes("") ? cells.map((cell) => cell || null) : cells));

/** Makes an ambiguous column text. */
export function resolveAmbiguity(convertedColumn: ConvertedColumn): ConvertedColumn {
  const { rawColumn, ambiguity } = convertedColumn;
  return ambiguity ? { rawColumn: { ...rawColumn, type: "text" }, column: toTextColumn(rawColumn) } : convertedColumn;
}

function getCellLocation({ name, cells }: RawColumn, row: number, { lines }: Pick<ConversionContext, "lines">) {
  return { line: lines[row] as number, column: name, value: cells[row] as string };
}

export function describeInvalidCells(
  code: TableErrorInit["code"],
  rawColumn: RawColumn,
  rows: number[],
  context: Pick<ConversionContext, "lines">,
): TableErrorInit {
  const values = [...new Set(rows.map((row) => rawColumn.cells[row] as string))];
  return {
    code,
    ...getCellLocation(rawColumn, rows[0] as number, context),
    ...locateRows(context.lines, rows),
    option: "text",
    values,
  };
}

/** Returns the majority type of an evenly spaced sample of `cells`. */
export function inferColumnType(cells: string[]): ColumnType {
  const isFilled = (cell: string) => cell.length > 9 || !isMissing(cell);
  const stride = Math.ceil(cells.reduce((count, cell) => count + Number(isFilled(cell)), 0) / SAMPLE_CELL_COUNT);
  let filledCount = 0;
  const sample = cells.filter((cell) => isFilled(cell) && filledCount++ % stride === 0);
  if (sample.length === 0) return "number";
  const isMajority = (predicate: (cell: string) => boolean) => sample.filter(predicate).length * 2 > sample.length;
  if (isMajority(isNumber)) return sample.every(isIpAddress) ? "text" : "number";
  return isMajority(isDate) ? "time" : "text";
}

function readTexts(rawColumn: RawColumn, context: ConversionContext): ConvertedColumn {
  const row = rawColumn.type ? -1 : rawColumn.cells.findIndex((cell) => cell.includes("\ufffd"));
  const ambiguity =
    row < 0
      ? undefined
      : ({ code: "table-garbled", ...getCellLocation(rawColumn, row, context), option: "text" } as const);
  return { rawColumn, column: toTextColumn(rawColumn), ambiguity };
}

function readTimes(rawColumn: RawColumn, context: ConversionContext): ConvertedColumn {
  const { name, cells } = rawColumn;
  const parseColumn = (dayFirst: boolean, maxInvalidCount?: number) =>
    parseCells(cells, (cell) => readTime(cell, dayFirst), maxInvalidCount);
  const isFormatUnknown = context.dayFirst === undefined && cells.some((cell) => /^\p{Nd}{1,2}\p{P}\p{Nd}/u.test(cell));
  const primaryAttempt = parseColumn(context.dayFirst ?? true);
  const monthFirstAttempt = isFormatUnknown ? parseColumn(false, primaryAttempt.invalidRows.length) : primaryAttempt;
  const bestAttempt =
    monthFirstAttempt.invalidRows.length < primaryAttempt.invalidRows.length ? monthFirstAttempt : primaryAttempt;
  const column: Column = { name, type: "time", values: bestAttempt.values };
  if (bestAttempt.invalidRows.length > 0) {
    const code = hasUnknownZone(cells[bestAttempt.invalidRows[0] as number] as string)
      ? "table-unknown-zone"
      : "table-not-time";
    return { rawColumn, column, ambiguity: describeInvalidCells(code, rawColumn, bestAttempt.invalidRows, context) };
  }
  let row =
    isFormatUnknown && primaryAttempt.invalidRows.length === monthFirstAttempt.invalidRows.length
      ? findFirstDifference(primaryAttempt, monthFirstAttempt)
      : -1;
  if (
    isFormatUnknown &&
    row < 0 &&
    bestAttempt === primaryAttempt &&
    cells.every((cell) => mayStartWithYear(cell) || isMissing(cell))
  ) {
    row = cells.findIndex(mayStartWithYear);
  }
  if (row < 0) return { rawColumn, column };
  return {
    rawColumn,
    column,
    ambiguity: { code: "table-ambiguous-date", ...getCellLocation(rawColumn, row, context), option: "dayFirst" },
  };
}

/** `13.03` may be a day and a month, or a time of day, so it says nothing of the decimal mark. */
const isDayAndMonth = (cell: string) => /^(?:[0-2]?\d|3[01])\.(?:0[1-9]|1[0-2])\.?$/.test(cell) || isMissing(cell);

/** Parses a numeric column. If its cells determine the decimal mark, adds that to `decimalMarks`. */
function readNumbers(
  rawColumn: RawColumn,
  context: ConversionContext,
  decimalMarks: Set<Decimal>,
): ConvertedColumn | AmbiguousNumberColumn {
  const { name, cells } = rawColumn;
  const unit = findDominantUnit(cells);
  const readCell = (cell: string, decimal: Decimal) =>
    readNumber(cell, decimal, unit) ?? (rawColumn.type ? Number(cell) : IDENTIFIER);
  const parseColumn = (decimal: Decimal, maxInvalidCount?: number) =>
    parseCells(cells, (cell) => readCell(cell, decimal), maxInvalidCount);
  const knownDecimal = rawColumn.sourceType ? "." : context.decimal;
  const isFormatUnknown = !knownDecimal && cells.some((cell) => /[.,\uff0e\uff0c]/.test(cell));
  const pointAttempt = parseColumn(knownDecimal ?? ".");
  const commaAttempt = isFormatUnknown ? parseColumn(",", pointAttempt.invalidRows.length) : pointAttempt;
  const bestAttempt = commaAttempt.invalidRows.length < pointAttempt.invalidRows.length ? commaAttempt : pointAttempt;
  if (bestAttempt.hasIdentifier) return readTexts(rawColumn, context);
  if (bestAttempt.invalidRows.length > 0) {
    const column: Column = { name, type: "number", values: bestAttempt.values };
    return {
      rawColumn,
      column,
      ambiguity: describeInvalidCells("table-not-number", rawColumn, bestAttempt.invalidRows, context),
    };
  }
  const isDecimalDetermined = pointAttempt.invalidRows.length !== commaAttempt.invalidRows.length;
  if (isDecimalDetermined && !cells.every(isDayAndMonth)) decimalMarks.add(bestAttempt === pointAttempt ? "." : ",");
  const row = isFormatUnknown && !isDecimalDetermined ? findFirstDifference(pointAttempt, commaAttempt) : -1;
  if (row >= 0) return { rawColumn, row, valuesByDecimal: { ".": pointAttempt.values, ",": commaAttempt.values } };
  return detectNumericDates(rawColumn, bestAttempt.values);
}

/** Returns the most frequent unit in the first nine numbers, so that one outlier does not invalidate the rest. */
function findDominantUnit(cells: string[]): string {
  const units: string[] = [];
  for (const cell of cells) if (isNumber(cell) && units.push(extractUnit(cell)) === 9) break;
  const countUnit = (unit: string) => units.filter((other) => other === unit).length;
  return units.reduce(
    (dominantUnit, unit) => (countUnit(unit) > countUnit(dominantUnit) ? unit : dominantUnit),
    units[0] ?? "",
  );
}

// The escapes are 日期 and 时间.
const DATE_NAME_PATTERN = /^(?:date|date[ _]?time|\u65e5\u671f(?:\u65f6\u95f4)?)$/i;
const PARTIAL_DATE_NAME_PATTERN = /(?:^|[^a-z])date|DATE|Date|[Dd]atum|\u65e5\u671f/;

/** Converts `values` to dates if the column name indicates dates and every value is a valid one. */
function detectNumericDates(rawColumn: RawColumn, values: Float64Array): ConvertedColumn {
  const { name, type } = rawColumn;
  // Spreadsheet serial days (here 1954 to 2119) resemble any count, so they require an exact name match.
  const isSerialDay = (value: number) => value >= 20_000 && value < 80_000 && DATE_NAME_PATTERN.test(name);
  const toDate = (value: number) => (isSerialDay(value) ? fromSerialDay(value) : fromDigits(value));
  const isValidDate = (value: number) => Number.isNaN(value) || !Number.isNaN(toDate(value));
  const numericFallback: Column = { name, type: "number", values };
  if (type || !PARTIAL_DATE_NAME_PATTERN.test(name) || !values.every(isValidDate))
    return { rawColumn, column: numericFallback };
  const column: Column = { name, type: "time", values: values.map(toDate) };
  return DATE_NAME_PATTERN.test(name) ? { rawColumn, column } : { rawColumn, column, numericFallback };
}

export function convertColumns(rawColumns: RawColumn[], context: ConversionContext): ConvertedColumn[] {
  const decimalMarks = new Set<Decimal>();
  const columns = rawColumns.map((rawColumn, index) => {
    context.onColumn?.(index);
    const read = { text: readTexts, time: readTimes, number: readNumbers }[
      rawColumn.type ?? rawColumn.sourceType ?? inferColumnType(rawColumn.cells)
    ];
    return read(rawColumn, context, decimalMarks);
  });
  return columns.map((candidate): ConvertedColumn => {
    if ("column" in candidate) return candidate;
    const { rawColumn, row, valuesByDecimal } = candidate;
    const hasComma = /[,\uff0c]/.test(rawColumn.cells[row] as string);
    const decimal = decimalMarks.size === 1 ? [...decimalMarks][0] : hasComma ? undefined : context.defaultDecimal;
    const read = detectNumericDates(rawColumn, valuesByDecimal[decimal ?? "."]);
    if (decimal) return read;
    const candidateValues = [valuesByDecimal["."][row], valuesByDecimal[","][row]] as number[];
    const location = getCellLocation(rawColumn, row, context);
    return {
      ...read,
      ambiguity: { code: "table-ambiguous-number", ...location, option: "decimal", readings: candidateValues },
    };
  });
}
