// Text to a table: its delimiter, its header, its rows, the type of each column, and its time.

import { checkString } from "../lib/check.js";
import { type Body, readBody, type SkipReason, type TableReadResult } from "./body.js";
import type { Table } from "./columns.js";
import type { ConversionContext } from "./convert.js";
import {
  type ConvertedColumn,
  convertColumns,
  describeInvalidCells,
  type RawColumn,
  resolveAmbiguity,
} from "./convert.js";
import { readTypedTable } from "./declared.js";
import { findDelimiter } from "./delimiter.js";
import { TableError, type TableErrorInit } from "./error.js";
import { findLayout } from "./header.js";
import { isDateOnly, JOINED_COLUMN_NAME, joinTimeColumns } from "./join-time.js";
import { isJson, readJson } from "./json.js";
import { createColumnNames } from "./names.js";
import { checkSize, checkTableOptions, createOptionError, type TableOptions } from "./options.js";
import { getExcerpt, NO_DELIMITER, type Row } from "./records.js";
import { getSampleText, sampleRows } from "./sample.js";
import { checkSingleTable } from "./sections.js";
import { findTotalsRows } from "./totals.js";

export interface ReadPolicy {
  /**
   * Returns true to throw `ambiguity`. Otherwise an ambiguous column stays text, an ambiguous line stays data, and
   * totals rows and a truncated last row are skipped.
   */
  shouldThrow?: (ambiguity: TableErrorInit) => boolean;
  /** Whether numbers that could make a date, such as a year and a month, stay numbers unless a time of day goes with them. */
  keepsNumbers?: boolean | undefined;
  /** Gets a fraction from 0 to 1. */
  onProgress?: ((progress: number) => void) | undefined;
}

/** The share of the work that is splitting the text; the rest is converting its cells. */
const SPLIT_PROGRESS_SHARE = 0.6;

/** Normalizes line endings and Unicode, preserving line numbers. Throws if `text` is binary. */
function normalizeText(text: string): string {
  const normalizedText = text
    .replace(/\r\r?\n|\r/g, "\n")
    // A few marks at a time: `normalize` is quadratic in a run of them.
    .replace(/.[\p{M}\u1160-\u11ff]{1,30}/gu, (letter) => letter.normalize());
  if (/^[^\n]*\0/.test(normalizedText.slice(0, 1000))) {
    throw new TableError({ code: "table-not-table" });
  }
  return normalizedText;
}

function createRawColumns(header: string[], { cells }: Body): RawColumn[] {
  // A delimiter at the end of each line leaves a column with no name and no cells.
  const columnIndices = [...header.keys()].filter((index) => header[index] || cells.columns[index]?.some(Boolean));
  const names = createColumnNames(columnIndices.map((index) => header[index] as string));
  return names.map((name, index) => ({ name, cells: cells.columns[columnIndices[index] as number] as string[] }));
}

/** Applies the `text` and `missing` options to `rawColumns`, and converts them. */
function convertWithOptions(
  rawColumns: RawColumn[],
  context: ConversionContext,
  { onProgress }: ReadPolicy,
): ConvertedColumn[] {
  const { text = [], missing = [] } = context;
  const unknownName = text.find((name) => !rawColumns.some((rawColumn) => rawColumn.name === name));
  if (unknownName !== undefined) throw createOptionError("text", "names of this table's columns", unknownName);
  const missingTokens = new Set(missing.map((cell) => cell.trim()));
  const applyOptions = (rawColumn: RawColumn): RawColumn => {
    if (text.includes(rawColumn.name)) return { ...rawColumn, type: "text" };
    if (missingTokens.size === 0) return rawColumn;
    return {
      ...rawColumn,
      cells: rawColumn.cells.map((cell) => (missingTokens.has(cell) ? "" : cell)),
      texts: rawColumn.texts?.map((cell) => (cell && missingTokens.has(cell.trim()) ? null : cell)),
    };
  };
  return convertColumns(rawColumns.map(applyOptions), {
    ...context,
    onColumn: (index) => onProgress?.(SPLIT_PROGRESS_SHARE + ((1 - SPLIT_PROGRESS_SHARE) * index) / rawColumns.length),
  });
}

function reportAmbiguity(ambiguity: TableErrorInit | undefined, { shouldThrow }: ReadPolicy): void {
  if (ambiguity && (shouldThrow?.(ambiguity) ?? true)) throw new TableError(ambiguity);
}

/** Returns the error for `rows` that may not be data, or none if their label column has a declared type. */
function describeAmbiguousRows(
  code: "table-total-row" | "table-note-row",
  rows: Row[],
  body: Body,
  convertedColumns: ConvertedColumn[],
): TableErrorInit[] {
  const [firstRow] = rows;
  if (!firstRow) return [];
  const row = body.cells.lines.indexOf(firstRow.line);
  const labelColumn = convertedColumns.find(({ rawColumn }) => rawColumn.cells[row])?.rawColumn;
  if (!labelColumn || labelColumn.type) return [];
  return [
    { code, ...getExcerpt(firstRow), column: labelColumn.name, option: "skip", lines: rows.map(({ line }) => line) },
  ];
}

function readWithInference(
  text: string,
  options: TableOptions,
  skipReasons: Map<number, SkipReason>,
  policy: ReadPolicy,
): TableReadResult {
  const sampleText = getSampleText(text);
  const [, declaredDelimiter] = /^"?sep=([^"\n])"?[,;\t]*\n/i.exec(sampleText) ?? [];
  if (declaredDelimiter) skipReasons.set(1, "comment");
  const skipped = new Set(skipReasons.keys());
  const delimiter = options.delimiter ?? declaredDelimiter ?? findDelimiter(sampleText, skipped, options.decimal);
  const layout = findLayout(sampleRows(sampleText, delimiter, skipped), options.header);
  if (!layout) throw new TableError({ code: "table-empty" });
  if (options.header === undefined) {
    // Scanning all lines doubles the time to split them, so it needs an empty line as evidence.
    checkSingleTable(/\n[ \t,;]*\n[^\n]/.test(text) ? text : sampleText, delimiter, layout, skipped);
  }
  reportAmbiguity(layout.ambiguity, policy);

  const body = readBody(text, delimiter, layout, skipReasons, (progress) =>
    policy.onProgress?.(SPLIT_PROGRESS_SHARE * progress),
  );
  const { truncatedRow } = body;
  if (truncatedRow && !options.partialRows && ![...skipReasons.values()].includes("truncated")) {
    const { line, value } = getExcerpt(truncatedRow);
    reportAmbiguity({ code: "table-truncated-row", line, value, option: "partialRows", lines: [line] }, policy);
    return readWithInference(text, options, skipReasons.set(line, "truncated"), policy);
  }
  const { lines } = body.cells;
  const defaultDecimal = [",", " ", NO_DELIMITER].includes(delimiter) ? "." : undefined;
  const rawColumns = createRawColumns(layout.names, body);
  const convertedColumns = convertWithOptions(rawColumns, { ...options, lines, defaultDecimal }, policy);

  const totalsRows = findTotalsRows(convertedColumns, [...body.totalsCandidates.keys()]).map(
    (row) => body.totalsCandidates.get(row) as Row,
  );
  for (const ambiguity of describeAmbiguousRows("table-total-row", totalsRows, body, convertedColumns)) {
    reportAmbiguity(ambiguity, policy);
    // Skip totals only once: other rows could then match a sum by chance, causing repeated passes.
    if ([...skipReasons.values()].includes("totals")) break;
    for (const { line } of totalsRows) skipReasons.set(line, "totals");
    return readWithInference(text, options, skipReasons, policy);
  }
  reportAmbiguity(describeAmbiguousRows("table-note-row", body.notes, body, convertedColumns)[0], policy);
  if (!options.partialRows) reportAmbiguity(body.shortRows, policy);
  return { table: buildTable(convertedColumns, lines, policy), skipped: body.skipped, lines };
}

function readJsonTable(text: string, options: TableOptions, policy: ReadPolicy): TableReadResult {
  const { objects, skipped } = readJson(text, options, (progress) =>
    policy.onProgress?.(SPLIT_PROGRESS_SHARE * progress),
  );
  const { lines } = objects;
  const { types } = options;
  const rawColumns = objects.getRawColumns().map((rawColumn, index) => ({ ...rawColumn, type: types?.[index] }));
  if (rawColumns.length === 0) throw new TableError({ code: "table-empty" });
  if (types && types.length !== rawColumns.length) {
    throw new TableError({ code: "table-types", cells: rawColumns.length, width: types.length });
  }
  const convertedColumns = convertWithOptions(rawColumns, { ...options, lines, defaultDecimal: "." }, policy);
  return { table: buildTable(convertedColumns, lines, policy), skipped, lines, isJson: true };
}

/** Reports or resolves the ambiguities of the columns, and adds the time that several columns give together. */
function buildTable(convertedColumns: ConvertedColumn[], lines: number[], policy: ReadPolicy): Table {
  const { shouldThrow = () => true } = policy;
  const resolvedColumns = convertedColumns.map((convertedColumn): ConvertedColumn => {
    reportAmbiguity(convertedColumn.ambiguity, policy);
    return resolveAmbiguity(convertedColumn);
  });

  const joinedTime = joinTimeColumns(resolvedColumns);
  const skipsDateInference =
    policy.keepsNumbers && (!joinedTime || isDateOnly({ name: "", type: "time", values: joinedTime.values }));
  const columns = resolvedColumns.map(({ column, numericFallback = column }) =>
    skipsDateInference ? numericFallback : column,
  );
  reportAmbiguity(
    joinedTime?.invalidCells &&
      describeInvalidCells("table-not-time", joinedTime.invalidCells.raw, joinedTime.invalidCells.rows, { lines }),
    policy,
  );
  // If missing times cannot be reported, add the joined column only when every row has a time.
  if (
    joinedTime &&
    !skipsDateInference &&
    (shouldThrow({ code: "table-missing-time" }) || !joinedTime.values.includes(Number.NaN))
  ) {
    const names = createColumnNames([...columns.map(({ name }) => name), JOINED_COLUMN_NAME]);
    const columnIndex =
      joinedTime.replacedColumn === undefined ? columns.length : names.indexOf(joinedTime.replacedColumn);
    columns[columnIndex] = { name: names[columnIndex] as string, type: "time", values: joinedTime.values };
  }
  return { length: lines.length, columns };
}

/** Reads CSV, TSV, JSON or JSON Lines into columns. */
export function readTable(input: string, options: TableOptions = {}, policy: ReadPolicy = {}): TableReadResult {
  checkString("text", input);
  checkTableOptions(options);
  checkSize(input.length);
  const text = input.replace(/^\ufeff+/, "");
  // The header that `toCsv` writes may start with a brace, but never with a brace and a quote.
  if (options.types && !/^\s*(?:\[\s*)?\{\s*"/.test(text)) return readTypedTable(text, options.types, options);
  const normalizedText = normalizeText(text);
  if (isJson(normalizedText)) return readJsonTable(normalizedText, options, policy);
  return readWithInference(normalizedText, options, new Map(options.skip?.map((line) => [line, "skip"])), policy);
}
