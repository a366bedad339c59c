import { checkOptions, createTypeError, formatValue } from "../lib/check.js";
import { attachErrorCode, LimitError } from "../lib/errors.js";
import type { ColumnType } from "./columns.js";

/** Bytes of a file, or characters of a text. */
export const SIZE_LIMIT = 100_000_000;

/** The column limit of common spreadsheets. */
export const COLUMN_LIMIT = 16_384;

export function checkSize(size: number): void {
  if (size <= SIZE_LIMIT) return;
  const error = new LimitError(`a table may be at most 100 MB; this one has ${Math.ceil(size / 1e6)}`);
  throw attachErrorCode(error, "table-too-large", { size, most: SIZE_LIMIT });
}

export type Decimal = "." | ",";

/** Omitted options are inferred from the text. */
export interface TableOptions {
  /** The character between cells. A space stands for any run of spaces. */
  delimiter?: string | undefined;
  /** The decimal mark. The other one separates thousands. */
  decimal?: Decimal | undefined;
  /** Whether `01/02/2024` is 1 February. */
  dayFirst?: boolean | undefined;
  /** Whether a row names the columns. */
  header?: boolean | undefined;
  /** Columns to keep as text, whatever they hold. */
  text?: readonly string[] | undefined;
  /** Lines to leave out, counted from 1. */
  skip?: readonly number[] | undefined;
  /** More cell texts that mean a missing value. */
  missing?: readonly string[] | undefined;
  /** Whether to read a row that lacks its last cells, and text that appears to be cut off. */
  partialRows?: boolean | undefined;
  /** The type of each column. The first row is then the header, and every other row is data. */
  types?: readonly ColumnType[] | undefined;
}

export function createOptionError(name: string, expected: string, value: unknown): RangeError {
  const details = { name, value: formatValue(value) };
  return attachErrorCode(new RangeError(`${name} must be ${expected}, got ${details.value}`), "table-option", details);
}

export function checkTableOptions(options: TableOptions): void {
  checkOptions(options, [
    "delimiter",
    "decimal",
    "dayFirst",
    "header",
    "text",
    "skip",
    "missing",
    "partialRows",
    "types",
  ]);
  const checkText = (name: "delimiter" | "decimal", pattern: RegExp, expected: string) => {
    const value = options[name];
    if (value === undefined) return;
    if (typeof value !== "string") throw createTypeError(name, expected, value);
    if (!pattern.test(value)) throw createOptionError(name, expected, value);
  };
  const checkList = (name: "text" | "skip" | "missing" | "types", type: string, expected: string) => {
    const { [name]: list = [] } = options;
    if (!Array.isArray(list) || list.some((item) => typeof item !== type)) throw createTypeError(name, expected, list);
  };
  checkText("delimiter", /^[^"\r\n\ufeff]$/, "one character other than a quote or a line break");
  checkText("decimal", /^[.,]$/, '"." or ","');
  for (const name of ["dayFirst", "header", "partialRows"] as const) {
    const value = options[name];
    if (value !== undefined && typeof value !== "boolean") throw createTypeError(name, "true or false", value);
  }
  checkList("text", "string", "an array of column names");
  checkList("skip", "number", "an array of line numbers");
  checkList("missing", "string", "an array of cell texts");
  checkList("types", "string", "an array of column types");
  const line = options.skip?.find((line) => !Number.isInteger(line) || line < 1);
  if (line !== undefined) throw createOptionError("skip", "line numbers, counted from 1", line);
  const type = options.types?.find((type) => !["number", "time", "text"].includes(type));
  if (type !== undefined) throw createOptionError("types", "number, time or text for each column", type);
}
