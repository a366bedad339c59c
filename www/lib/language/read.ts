// Wrappers that expose the Rust query parser to editors and figures.

import { engineBinary } from "../binaries/engine.js";
import { checkList, checkOptions, checkString, createTypeError } from "../check.js";
import * as core from "../generated/engine.js";
import type { DescribeOptions, QueryDescription, Token } from "./types.js";

/** Splits `text` into tokens. It need not be a valid query. */
export function tokenizeQuery(text: string): Token[] {
  engineBinary.start();
  return core.tokenizeQuery(checkString("text", text));
}

/** Returns the structure of a query, with source spans. Throws the `QueryError` that `Engine.query` would. */
export function describeQuery(text: string, options: DescribeOptions = {}): QueryDescription {
  checkOptions(options, ["streams"]);
  const { streams = {} } = options;
  if (typeof streams !== "object" || streams === null) throw createTypeError("streams", "an object", streams);
  const schemas = Object.entries(streams).map(([name, columns]) => [
    name,
    ...Array.from(checkList(`streams.${name}`, columns), (column) => checkString("a column's name", column)),
  ]);
  engineBinary.start();
  return core.describeQuery(checkString("text", text), schemas);
}

/** A name as a query must write it: in double quotes, unless it is one plain word. */
export function quoteName(name: string): string {
  engineBinary.start();
  return core.quoteName(checkString("name", name));
}

/** Parses `"3"` or `"5 minutes"`; errors name the option `name`. With a unit, `value` is in milliseconds. @internal */
export function parseDuration(name: string, text: string): { value: number; hasUnit: boolean } {
  const unitlessValue = text.trim() === "" ? Number.NaN : Number(text);
  if (unitlessValue >= 0 && Number.isFinite(unitlessValue)) return { value: unitlessValue, hasUnit: false };
  engineBinary.start();
  return { value: core.parseDuration(name, text.trim()), hasUnit: true };
}
