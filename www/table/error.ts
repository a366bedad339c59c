import { formatValue } from "../lib/check.js";
import type { Coded } from "../lib/errors.js";

export type TableErrorCode =
  | "table-empty"
  | "table-encoding"
  | "table-garbled"
  | "table-not-table"
  | "table-quote"
  | "table-long-row"
  | "table-short-row"
  | "table-truncated-row"
  | "table-several-tables"
  | "table-json"
  | "table-unclosed-array"
  | "table-total-row"
  | "table-note-row"
  | "table-not-number"
  | "table-not-time"
  | "table-unknown-zone"
  | "table-ambiguous-comma"
  | "table-ambiguous-header"
  | "table-ambiguous-title"
  | "table-ambiguous-number"
  | "table-ambiguous-date"
  | "table-types"
  | "table-no-time-column"
  | "table-missing-time";

export type TableErrorDetails = {
  /** The line of the text, from 1. */
  line?: number;
  /** The data row, from 1. */
  row?: number;
  column?: string;
  value?: string;
  /** The option that resolves the error. */
  option?: "delimiter" | "decimal" | "dayFirst" | "header" | "text" | "skip" | "partialRows";
  /** Every line that has this error, for the `skip` option. */
  lines?: number[];
  /** Each distinct invalid cell of the column, for the `missing` option. */
  values?: string[];
  /** What an ambiguous number is with a decimal point, and with a decimal comma. */
  readings?: number[];
  /** How many cells the row has, and how many it should have. */
  cells?: number;
  width?: number;
  /** The first and the last line of each of several tables, and the number of lines in the text. */
  firstLines?: number[];
  lastLines?: number[];
  lineCount?: number;
};

export type TableErrorInit = TableErrorDetails & { code: TableErrorCode };

function formatCause(init: TableErrorInit): string {
  const { code, value, column, row, lines = [], readings = [], cells, width, firstLines = [] } = init;
  const [quotedValue, quotedColumn] = [formatValue(value), formatValue(column)];
  const cellDescription = `${quotedValue} in column ${quotedColumn}`;
  const countSuffix = lines.length > 1 ? ` (${lines.length} such cells in all)` : "";
  const lineSuffix = lines.length > 1 ? ` (${lines.length} malformed lines in all)` : "";
  return {
    "table-empty": "there is no table: the text is empty",
    "table-encoding": `this file is not ${value} text; save it as CSV in UTF-8`,
    "table-garbled": `${cellDescription} has lost a character, as text does when it is decoded in the wrong encoding; decode the file again, or name the column in the text option`,
    "table-not-table": "this is not CSV, TSV or JSON text; save it as CSV in UTF-8",
    "table-quote": `${quotedValue} has a quote that does not close its cell${lineSuffix}; write a quote inside a cell as ""`,
    "table-long-row": `${quotedValue} has ${cells} cells, but the table has ${width} columns${lineSuffix}; put quotes around a cell that holds the delimiter`,
    "table-short-row": `${quotedValue} has only ${cells} of ${width} cells${lineSuffix}; ${init.option ? "list its line in the skip option, or set partialRows to true" : "too many rows lack cells"}`,
    "table-truncated-row": `${quotedValue} appears to be cut off; list its line in the skip option, or set partialRows to true`,
    "table-several-tables": `${quotedValue} starts another table: the text has ${firstLines.length} tables; keep one, or list the other lines in the skip option`,
    "table-json": `${quotedValue} is not a valid JSON object${lineSuffix}; correct it${init.option ? ", or list its line in the skip option" : ""}`,
    "table-unclosed-array":
      "the JSON array has no closing ], so the text may be cut off; close it, or set partialRows to true",
    "table-total-row": `${quotedValue} holds totals, which would be counted as data; remove the row, or list its line in the skip option`,
    "table-note-row": `${quotedValue} may be a note or a row of data; list its line in the skip option, or name column ${quotedColumn} in the text option`,
    "table-not-number": `${cellDescription} is not a number like the others${countSuffix}; correct it, list it in the missing option, or name the column in the text option`,
    "table-not-time": `${cellDescription} is not a date like the others${countSuffix}; write it as 2024-03-01 14:30 or 2024-03-01 14:30+08:00, or remove the row`,
    "table-unknown-zone": `${cellDescription} names a time zone whose offset is not certain; write the offset, as in 2024-03-01 14:30+08:00`,
    "table-ambiguous-comma": `${quotedValue} may be one number or two cells; set decimal to "," for one, or delimiter to "," for two`,
    "table-ambiguous-header": `${quotedValue} may be the header or a row of data; set header to true or false`,
    "table-ambiguous-title": `${quotedValue} may be a title or the header; list ${lines.length > 1 ? `lines ${lines.join(", ")}` : "its line"} in the skip option, or set header to true`,
    "table-ambiguous-number": `${cellDescription} may be ${readings.join(" or ")}; set decimal to "." or ","`,
    "table-ambiguous-date": `${cellDescription} does not show which part is the day; set dayFirst to true or false, or write dates as 2024-03-01`,
    "table-types": `types lists ${width} columns, but the header has ${cells}`,
    "table-no-time-column": `there is no column of numbers or times named ${quotedColumn}`,
    "table-missing-time": `data row ${row} has no time in column ${quotedColumn}; fill it in or remove the row`,
  }[code];
}

/** The text of a table is invalid or ambiguous. */
export class TableError extends Error implements Coded {
  static override readonly name: string = "TableError";
  override readonly name = "TableError";
  readonly code: TableErrorCode;
  readonly details: TableErrorDetails;

  constructor(init: TableErrorInit) {
    super((init.line ? `line ${init.line}: ` : "") + formatCause(init));
    const { code, ...details } = init;
    this.code = code;
    this.details = details;
  }
}
