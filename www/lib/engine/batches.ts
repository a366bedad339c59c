// Extracts from tuples the fields that their stream's queries read.

import { createInputError, createTypeError, findReader, formatValue, isList } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { findNestedField, readField } from "../fields.js";
import { createFieldError, type Encoder } from "./encoder.js";
import { loadProperty } from "./properties.js";

/** The columns of a stream that are in use: their indices, and each one's field name, or `true` for all fields. */
export interface StreamLayout {
  columns: number[];
  fields: (string | true)[];
  /** Whether a name has a dot, and so may be the path of a nested field. */
  hasPaths: boolean;
}

/** The tuples of one `pushAll` call. */
export interface Batch {
  length: number;
  /** The columns that `write` encodes. */
  columns: readonly number[];
  /** The remaining columns, which are copied in bulk. */
  numericColumns: [column: number, values: ArrayLike<number>][];
  write(encoder: Encoder, index: number): void;
  /** Returns the original tuple at `index`, for `onRefused`. */
  getTuple(index: number): unknown;
}

const PUSH_ALL_CALL = "pushAll(stream, $)";

/** The prototype of the last object that `isTuple` examined in full and accepted. */
let lastTuplePrototype: unknown;

function isTuple(tuple: unknown): tuple is Record<string, unknown> {
  if (typeof tuple !== "object" || tuple === null) return false;
  if (tuple.constructor === Object)
    return typeof (tuple as PromiseLike<unknown>).then !== "function" && !(Symbol.asyncIterator in tuple);
  const prototype = Object.getPrototypeOf(tuple);
  if (prototype === lastTuplePrototype && prototype !== null) return true;
  if (isList(tuple) || findReader(tuple) || BUILT_IN_TAG.test(Object.prototype.toString.call(tuple))) return false;
  lastTuplePrototype = prototype;
  return true;
}

/** Built-in objects whose contents are not fields. */
const BUILT_IN_TAG = / (Weak)?(Map|Set|Date|(Shared)?ArrayBuffer|DataView|FormData|URLSearchParams)]/;

/** `index` is the tuple's index in its batch, or -1 for a single push. */
export function writeObject(encoder: Encoder, { fields, hasPaths }: StreamLayout, tuple: unknown, index: number): void {
  if (!isTuple(tuple)) throw createInputError(formatTupleName(index), "an object of fields", tuple, PUSH_ALL_CALL);
  for (let position = 0; position < fields.length; position++) {
    const field = fields[position] as string | true;
    if (field === true) writeAllFields(encoder, tuple, index);
    else {
      const value = hasPaths ? readField(tuple, field) : loadProperty(tuple, field, position);
      writeField(encoder, tuple, field, value, index);
    }
  }
}

function writeAllFields(encoder: Encoder, tuple: object, index: number): void {
  const names = Object.keys(tuple);
  encoder.startObject(names.length);
  for (const name of names) {
    encoder.writeName(name);
    writeField(encoder, tuple, name, readField(tuple, name), index);
  }
}

function writeField(encoder: Encoder, tuple: object, name: string, value: unknown, index: number): void {
  if (encoder.writeValue(value)) return;
  // Every object inherits "constructor" and the like, but they are not its fields.
  if (name in Object.prototype && !Object.hasOwn(tuple, name)) encoder.writeValue(null);
  else throw createFieldError(`the field ${formatValue(name)} of ${formatTupleName(index)}`, value);
}

function formatTupleName(index: number): string {
  return index < 0 ? "tuple" : `tuples[${index}]`;
}

/** `tuples` is an array of objects, or an object of columns. */
export function createBatch(tuples: unknown, layout: StreamLayout): Batch {
  if (Array.isArray(tuples)) return createObjectBatch(tuples, layout);
  // An instance with no enumerable fields keeps its data elsewhere, and would pass for an empty batch.
  if (
    !isTuple(tuples) ||
    Symbol.iterator in tuples ||
    (Object.keys(tuples).length === 0 && Object.getPrototypeOf(Object.getPrototypeOf(tuples) ?? tuples))
  ) {
    throw createInputError("tuples", "an array of objects, or an object of columns", tuples, PUSH_ALL_CALL);
  }
  return createColumnBatch(Object.entries(tuples) as Column[], layout);
}

/**
 * The batch sizes to transpose. Below `min`, a typed array costs more than it saves; above `max`, allocating it may
 * fail.
 */
const TRANSPOSE_RANGE = { min: 512, max: 2 ** 26 };

function createObjectBatch(tuples: unknown[], layout: StreamLayout): Batch {
  const { length } = tuples;
  const [encodedLayout, numericColumns]: [StreamLayout, Batch["numericColumns"]] = [
    { ...layout, columns: [], fields: [] },
    [],
  ];
  const shouldTranspose = length >= TRANSPOSE_RANGE.min && length <= TRANSPOSE_RANGE.max;
  layout.fields.forEach((field, position) => {
    const column = layout.columns[position] as number;
    const values = shouldTranspose && field !== true && extractNumericColumn(tuples, field, position, length);
    if (values) numericColumns.push([column, values]);
    else {
      encodedLayout.columns.push(column);
      encodedLayout.fields.push(field);
    }
  });
  return {
    length,
    columns: encodedLayout.columns,
    numericColumns,
    write: (encoder, index) => writeObject(encoder, encodedLayout, tuples[index], index),
    getTuple: (index) => tuples[index],
  };
}

/** Returns `field` of each tuple, or `undefined` unless it is always a number or missing. */
function extractNumericColumn(
  tuples: unknown[],
  field: string,
  position: number,
  length: number,
): Float64Array | undefined {
  if (!isTuple(tuples[0]) || typeof (readField(tuples[0], field) ?? 0) !== "number") return undefined;
  const numbers = new Float64Array(length);
  for (let index = 0; index < length; index++) {
    const tuple = tuples[index];
    if (!isTuple(tuple)) return undefined;
    const value = loadProperty(tuple, field, position) ?? findNestedField(tuple, field)?.[0] ?? Number.NaN;
    if (typeof value !== "number") return undefined;
    numbers[index] = value;
  }
  return numbers;
}

type Column = [name: string, values: ArrayLike<unknown>];

function createColumnBatch(inputColumns: Column[], layout: StreamLayout): Batch {
  const length = checkColumnLengths(inputColumns);
  const columnsByName = new Map(inputColumns);
  const [columns, numericColumns, encodedColumns]: [number[], Batch["numericColumns"], (Column | true)[]] = [
    [],
    [],
    [],
  ];
  layout.fields.forEach((field, position) => {
    const [column, values] = [
      layout.columns[position] as number,
      field === true ? undefined : (columnsByName.get(field) ?? readNestedColumn(inputColumns, field)),
    ];
    if (ArrayBuffer.isView(values) && typeof values[0] === "number") {
      numericColumns.push([column, values as ArrayLike<number>]);
    } else if (field === true || values) {
      columns.push(column);
      encodedColumns.push(field === true || [field, values as Column[1]]);
    }
  });
  return {
    length,
    columns,
    numericColumns,
    write(encoder, index) {
      for (let position = 0; position < encodedColumns.length; position++) {
        const column = encodedColumns[position] as Column | true;
        if (column === true) writeAllCells(encoder, inputColumns, index);
        else writeCell(encoder, column, index);
      }
    },
    getTuple: (index) => Object.fromEntries(inputColumns.map(([name, values]) => [name, values[index]])),
  };
}

/** Returns the values at `path` in a column of objects, such as `req.ms` in `req`. */
function readNestedColumn(columns: Column[], path: string): unknown[] | undefined {
  const [name = "", values] = columns.find(([name]) => path.startsWith(`${name}.`)) ?? [];
  return values && Array.from(values, (value) => readField({ [name]: value }, path));
}

function checkColumnLengths(columns: Column[]): number {
  let length: number | undefined;
  for (const [name, values] of columns) {
    if (!isList(values)) throw createTypeError(`the column ${formatValue(name)}`, "an array or a typed array", values);
    const given = values.length;
    length ??= given;
    if (given !== length) {
      const message = `the column ${formatValue(name)} must have ${length} values, like the first, got ${given}`;
      throw attachErrorCode(new RangeError(message), "column-length", { name, length, given });
    }
  }
  return length ?? 0;
}

function writeAllCells(encoder: Encoder, columns: Column[], index: number): void {
  encoder.startObject(columns.length);
  for (const column of columns) {
    encoder.writeName(column[0]);
    writeCell(encoder, column, index);
  }
}

function writeCell(encoder: Encoder, column: Column, index: number): void {
  const value = column[1][index];
  if (!encoder.writeValue(value)) throw createFieldError(`${column[0]}[${index}]`, value);
}
