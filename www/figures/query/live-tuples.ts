// Converts the arguments of `push` to flat tuples, which later changes to the arguments cannot affect.

import { createTypeError } from "../../lib/check.js";
import { createPreciseDate, toTimestamp } from "../../lib/precise-date.js";
import type { Cell, ColumnType } from "../../table/columns.js";
import { readTime } from "../../table/dates.js";

const MAX_DEPTH = 32;

export type Fields = Record<string, Cell | boolean>;

export interface LiveTuple {
  stream: string;
  fields: Fields;
}

const isObject = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";

export function getCellType(cell: Cell | boolean): ColumnType {
  return typeof cell === "number" ? "number" : cell instanceof Date ? "time" : "text";
}

function toCell(name: string, value: unknown): Cell | boolean {
  if (value == null || Number.isNaN(value)) return null;
  if (typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "string") {
    const time = /^\d{4}-\d\d-\d\d/.test(value) ? readTime(value, false) : Number.NaN;
    return Number.isNaN(time) ? value : createPreciseDate(time);
  }
  if (value instanceof Date && !Number.isNaN(+value)) return createPreciseDate(toTimestamp(value));
  if (Array.isArray(value)) return JSON.stringify(value);
  throw createTypeError(name, `a JSON value or a valid Date, at most ${MAX_DEPTH} levels deep`, value);
}

/** Names each nested field of `item` by its path. A number is the field `value`. Errors refer to `item` as `name`. */
export function flattenTuple(name: string, item: unknown): Fields {
  if (Number.isFinite(item)) return { value: item as number };
  if (!isObject(item)) throw createTypeError(name, "an object of fields, or a finite number", item);
  const fields: Fields = Object.create(null);
  const addFields = (object: object, prefix: string, depth: number) => {
    for (const [key, value] of Object.entries(object)) {
      const path = prefix + key;
      if (isObject(value) && depth < MAX_DEPTH) addFields(value, `${path}.`, depth + 1);
      // As in a query, a field that is named "req.ms" takes precedence over the nested one.
      else if (depth === 1 || !(path in fields)) fields[path] = toCell(`${name}.${path}`, value);
    }
  };
  addFields(item, "", 1);
  return fields;
}
