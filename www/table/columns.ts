// A table stored by column: a few flat buffers, so a million rows pass between threads at once.

import { createPreciseDate } from "../lib/precise-date.js";

export type ColumnType = "number" | "time" | "text";

export type Cell = number | Date | string | null;

/** `NaN` is missing. Times are milliseconds since 1970, with microseconds as the fraction. */
export interface NumericColumn {
  name: string;
  type: "number" | "time";
  values: Float64Array;
}

/** Each distinct text is stored once: the one with code `c` is `words.slice(bounds[c], bounds[c + 1])`. */
export interface TextColumn {
  name: string;
  type: "text";
  /** -1 is missing. */
  codes: Int32Array;
  words: string;
  bounds: Uint32Array;
}

export type Column = NumericColumn | TextColumn;

/** Never changed in place: an edit makes a new table, which may share columns with the old one. */
export interface Table {
  length: number;
  columns: Column[];
}

export function encodeTextColumn(name: string, cells: ArrayLike<string | null>): TextColumn {
  const codesByText = new Map<string, number>();
  const codes = new Int32Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const text = cells[row] ?? null;
    let code = text === null ? -1 : codesByText.get(text);
    if (code === undefined) {
      code = codesByText.size;
      codesByText.set(text as string, code);
    }
    codes[row] = code;
  }
  const words = [...codesByText.keys()];
  const bounds = new Uint32Array(words.length + 1);
  words.forEach((word, code) => {
    bounds[code + 1] = (bounds[code] as number) + word.length;
  });
  return { name, type: "text", codes, words: words.join(""), bounds };
}

export function getCell(column: Column, row: number): Cell {
  if (column.type === "text") {
    const code = column.codes[row] ?? -1;
    return code < 0 ? null : column.words.slice(column.bounds[code], column.bounds[code + 1]);
  }
  const value = column.values[row] ?? Number.NaN;
  if (Number.isNaN(value)) return null;
  return column.type === "time" ? createPreciseDate(value) : value;
}

export function getRow(table: Table, row: number): Record<string, Cell> {
  let cells: Record<string, Cell> = {};
  for (const column of table.columns) {
    // Assigning to `__proto__` would set the prototype; a computed key makes a field.
    if (column.name === "__proto__") cells = { ...cells, [column.name]: getCell(column, row) };
    else cells[column.name] = getCell(column, row);
  }
  return cells;
}

export function findColumn(table: Table, name: string): Column | undefined {
  return table.columns.find((column) => column.name === name);
}

/** Rows `from` up to `to`, as the object of columns that `Engine.pushAll` takes. */
export function sliceRows(table: Table, from: number, to: number): Record<string, ArrayLike<Cell>> {
  const sliceColumn = (column: Column) =>
    column.type === "number"
      ? column.values.subarray(from, to)
      : Array.from({ length: Math.min(to, table.length) - from }, (_, row) => getCell(column, from + row));
  return Object.fromEntries(table.columns.map((column) => [column.name, sliceColumn(column)]));
}

/** What to list as `transfer` when posting `table` to another thread. */
export function getBuffers(table: Table): ArrayBuffer[] {
  const getArrays = (column: Column): ArrayBufferView[] =>
    column.type === "text" ? [column.codes, column.bounds] : [column.values];
  return table.columns.flatMap(getArrays).map((array) => array.buffer as ArrayBuffer);
}
