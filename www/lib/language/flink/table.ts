// Reads the time column and the watermark of a CREATE TABLE.

import type { FlinkQuery } from "../types.js";
import { parseInterval } from "./interval.js";
import { createUnsupportedError, isIdentifier, matchAll, splitList, type Token } from "./tokens.js";

export interface Table {
  /** The expression of each computed column. */
  computedColumns: Map<string, Token[]>;
  watermark?: {
    /** The column that WATERMARK names. */
    column: string;
    /** The stored field that `column` is, or is computed from. */
    field: string;
    timeUnit?: FlinkQuery["timeUnit"];
    delayMilliseconds: number;
  };
}

/** The conversions of a field `?` to a timestamp, without spaces, and the unit of that field. Dates have none. */
const TIME_CONVERSIONS = [
  [/^TO_TIMESTAMP_LTZ\(\?,0\)$|^TO_TIMESTAMP\(FROM_UNIXTIME\(\?[,)]|FLOOR\(ROUND\(\?\*1E3/, "s"],
  [/^TO_TIMESTAMP_LTZ\(\?(,3)?\)$|^TO_TIMESTAMP\(FROM_UNIXTIME\(\?\/1000[,)]|FLOOR\(\?\)ASBIGINT/, "ms"],
  [/FLOOR\(CAST\(\?ASDECIMAL\(22\)\)\*0\.001\)/, "us"],
  [/FLOOR\(CAST\(\?ASDECIMAL\(22\)\)\*0\.000001\)/, "ns"],
  [/^TO_TIMESTAMP\(\?(,'.*')?\)$|^CAST\(\?ASTIMESTAMP\(3\)\)($|\+720000\*)|^CAST\(OVERLAY\('1970/, undefined],
] as const;

function parseTimeConversion(expression: Token[], columnNames: Set<string>) {
  const field = expression.find(
    (token, index) =>
      isIdentifier(token) &&
      columnNames.has(token.path?.[0] ?? token.text) &&
      /^[(,]$/.test(expression[index - 1]?.key ?? ""),
  );
  const shape = expression.map(({ key }) => (key === field?.key ? "?" : key)).join("");
  const conversion = TIME_CONVERSIONS.find(([pattern]) => pattern.test(shape));
  if (!field || !conversion) throw createUnsupportedError(expression[0] as Token);
  return { field: field.text, timeUnit: conversion[1] };
}

/** `body` is the list of columns and constraints. */
export function parseTable(body: Token[]): Table {
  const definitions = splitList(body);
  const table: Table = { computedColumns: new Map() };
  for (const [name, keyword, ...expression] of definitions)
    if (name && keyword?.key === "AS" && expression.length > 0) table.computedColumns.set(name.text, expression);
  const definition = definitions.find(([keyword]) => keyword?.key === "WATERMARK");
  if (!definition) return table;
  const match =
    matchAll<"column" | "time" | "delay">(definition, "WATERMARK FOR @column AS @time - $delay") ??
    matchAll<"column" | "time" | "delay">(definition, "WATERMARK FOR @column AS @time");
  const column = match?.column[0].text;
  if (!match || column !== match.time[0].text) throw createUnsupportedError(definition[0] as Token, "WATERMARK … AS");
  const expression = table.computedColumns.get(column);
  table.computedColumns.delete(column);
  table.watermark = {
    column,
    field: column,
    ...(expression && parseTimeConversion(expression, new Set(definitions.map(([name]) => name?.text ?? "")))),
    delayMilliseconds: match.delay ? parseInterval(match.delay).milliseconds : 0,
  };
  return table;
}
