// Turns a caller's lists and rows into the typed arrays that Rust reads.

import { checkList, createTypeError, formatValue, isList } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { hasField, readField } from "../fields.js";

/** One item per row. `formatPath` names the item at an index in error messages. */
export interface Column {
  list: ArrayLike<unknown>;
  formatPath(index: number): string;
}

/** A field's name, or a function of a row. */
type Accessor = string | ((row: unknown, index: number) => unknown);

function isAccessor(option: unknown): option is Accessor {
  return typeof option === "string" || typeof option === "function";
}

/** The column that the option `name` gives: a list or, where there are `rows`, an accessor. */
export function readColumn(name: string, option: unknown, rows?: ArrayLike<unknown>): Column {
  if (rows === undefined || isList(option))
    return { list: checkList(name, option), formatPath: (row) => `${name}[${row}]` };
  if (!isAccessor(option)) throw createTypeError(name, "a field's name, a function or a list", option);
  const list = new Array<unknown>(rows.length);
  for (let index = 0; index < list.length; index++) list[index] = readCell(rows, index, option);
  if (list[0] === undefined) checkField(name, option, rows);
  return { list, formatPath: (row) => formatCellPath(name, option, row) };
}

function readCell(rows: ArrayLike<unknown>, index: number, accessor: Accessor): unknown {
  const row = rows[index];
  if (typeof accessor === "function") return accessor(row, index);
  if (typeof row !== "object" || row === null) throw createTypeError(`values[${index}]`, "an object", row);
  return readField(row, accessor);
}

function formatCellPath(name: string, accessor: Accessor, row: number): string {
  return typeof accessor === "string" ? `values[${row}].${accessor}` : `${name}(values[${row}])`;
}

/** A misspelt field would otherwise pass for a column of missing values. */
function checkField(name: string, field: Accessor, rows: ArrayLike<unknown>): void {
  if (typeof field !== "string" || rows.length === 0) return;
  if (Array.prototype.some.call(rows, (row) => hasField(row, field))) return;
  const knownFields = Object.keys(rows[0] as object);
  const message = `${name} is ${formatValue(field)}, but no row has that field; the first has ${knownFields.join(", ") || "none"}`;
  throw attachErrorCode(new TypeError(message), "no-such-field", { name, field, known: knownFields });
}

export function isMissing(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

export function createValueError(name: string, value: unknown): TypeError {
  return createTypeError(name, "a number, null or undefined", value);
}

/** A typed array of numbers. Copying it to wasm memory makes doubles of them, so any kind will do. */
export type NumericArray = Float64Array;

export function isNumericArray(list: ArrayLike<unknown>): list is NumericArray {
  return !Array.isArray(list) && typeof list[0] === "number";
}

export function readValues(list: ArrayLike<unknown>): Float64Array {
  if (list instanceof Float64Array) return list;
  if (isNumericArray(list)) return new Float64Array(list);
  const numbers = new Float64Array(list.length);
  for (let index = 0; index < numbers.length; index++) {
    const value = list[index];
    if (typeof value === "number") numbers[index] = value;
    else if (isMissing(value)) numbers[index] = Number.NaN;
    else throw createValueError(`values[${index}]`, value);
  }
  return numbers;
}

/**
 * Copies `field` into `numbers` until a value is neither a number nor missing, and returns the row count. This is twice
 * as fast as `readCell`, which boxes each number. The engine's equivalent loop also rejects arrays and Maps, so sharing
 * it would lose the gain.
 */
function copyNumbers(rows: ArrayLike<unknown>, field: string, numbers: Float64Array): number {
  for (let index = 0; index < numbers.length; index++) {
    const row = rows[index];
    if (typeof row !== "object" || row === null) return index;
    const value = (row as Record<string, unknown>)[field];
    if (typeof value === "number") numbers[index] = value;
    else if (isMissing(value)) numbers[index] = Number.NaN;
    else return index;
  }
  return numbers.length;
}

export function readRowValues(rows: ArrayLike<unknown>, accessor: unknown): Float64Array {
  if (!isAccessor(accessor)) throw createTypeError("value", "a field's name or a function", accessor);
  const numbers = new Float64Array(rows.length);
  const copiedCount =
    typeof accessor === "string" && !accessor.includes(".") ? copyNumbers(rows, accessor, numbers) : 0;
  for (let index = copiedCount; index < numbers.length; index++) {
    const value = readCell(rows, index, accessor);
    if (typeof value === "number") numbers[index] = value;
    else if (isMissing(value)) numbers[index] = Number.NaN;
    else throw createValueError(formatCellPath("value", accessor, index), value);
  }
  if (Number.isNaN(numbers[0])) checkField("value", accessor, rows);
  return numbers;
}

/** Equal keys give equal numbers, as do missing ones. */
export function readKeys(column: Column): NumericArray {
  const { list } = column;
  if (isNumericArray(list)) return list;
  let count = 0;
  while (count < list.length && typeof list[count] === "number") count++;
  return count > 0 && count === list.length ? new Float64Array(list as number[]) : assignKeyIds(column);
}

/** Numbers the keys from 1 as they first appear, and gives missing ones 0. */
function assignKeyIds({ list, formatPath }: Column): NumericArray {
  const ids = new Uint32Array(list.length);
  // An object is faster for interned strings, but far slower for strings sliced from a file.
  const idsByKey = new Map<unknown, number>();
  for (let index = 0; index < list.length; index++) {
    const key = list[index];
    let id = idsByKey.get(key);
    if (id === undefined) {
      id = hasKey(key, formatPath, index) ? idsByKey.size + 1 : 0;
      idsByKey.set(key, id);
    }
    ids[index] = id;
  }
  return ids as ArrayLike<number> as NumericArray;
}

function hasKey(key: unknown, formatPath: Column["formatPath"], index: number): boolean {
  if (isMissing(key) || Number.isNaN(key)) return false;
  if (typeof key === "string" || typeof key === "number") return true;
  throw createTypeError(formatPath(index), "a string or a number", key);
}
