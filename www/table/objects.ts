// Flattens objects into columns. A nested field becomes a column that is named by its path, such as `req.ms`.

import { createTypeError } from "../lib/check.js";
import { attachErrorCode, LimitError } from "../lib/errors.js";
import { formatIsoDate } from "../lib/precise-date.js";
import type { Table } from "./columns.js";
import { convertColumns, inferColumnType, type RawColumn, resolveAmbiguity } from "./convert.js";
import { createColumnNames } from "./names.js";
import { isMissing } from "./numbers.js";
import { COLUMN_LIMIT } from "./options.js";

const MAX_DEPTH = 32;
const MAX_PATH_LENGTH = 1000;
/** Beyond `1e6` cells, a table may have this many for each field, so that a small input cannot exhaust memory. */
const MAX_CELLS_PER_FIELD = 50;

interface CollectedColumn {
  /** Indexed by row, with `null` or nothing for a missing value. */
  texts: (string | null)[];
  numberCount: number;
  hasLongInteger?: boolean;
}

/** A node of the trie of field paths, which avoids building a path for each cell. */
interface PathNode {
  path: string;
  children: Map<string, PathNode>;
  column?: CollectedColumn;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Whether `text` is an integer beyond 2^53, whose digits a number would lose. */
export const isLongInteger = (text: string): boolean => /^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text));

const isTooDeep = (value: unknown, depth: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth > MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1)));

function formatField(value: unknown): string | null {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : formatIsoDate(value);
  if (value === null || value === undefined) return null;
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

export class ObjectCollector {
  /** The line of each row. */
  readonly lines: number[] = [];
  readonly #columns = new Map<string, CollectedColumn>();
  readonly #root: PathNode = { path: "", children: new Map() };
  readonly #parentPaths = new Set<string>();
  #fieldCount = 0;

  addRow(object: Record<string, unknown>, line: number): void {
    this.lines.push(line);
    this.#addFields(object, this.#root, 1);
    if (this.lines.length * this.#columns.size > 1e6 + MAX_CELLS_PER_FIELD * this.#fieldCount) {
      throw this.#createLimitError(
        "table-too-sparse",
        MAX_CELLS_PER_FIELD,
        `fewer than 1 in ${MAX_CELLS_PER_FIELD} cells has a value; use the same field names in each object`,
      );
    }
  }

  getRawColumns(): RawColumn[] {
    // `"req": null` beside `"req": { "ms": 1 }` is a missing `req.ms`, not a column.
    const entries = [...this.#columns].filter(
      ([path, { texts }]) => !this.#parentPaths.has(path) || texts.some((text) => text !== null),
    );
    const names = createColumnNames(entries.map(([path]) => path));
    return entries.map(([, { texts, numberCount, hasLongInteger }], index) => {
      texts.length = this.lines.length;
      const cells = Array.from(texts, (text) => text?.trim() ?? "");
      const filledCount = cells.reduce((count, cell) => count + Number(!isMissing(cell)), 0);
      const isNumeric = numberCount * 2 > filledCount || (numberCount > 0 && inferColumnType(cells) === "number");
      const isEmpty = texts.every((text) => text === null);
      const sourceType = isNumeric || isEmpty ? "number" : inferColumnType(cells) === "time" ? "time" : "text";
      return { name: names[index] as string, cells, texts, sourceType: hasLongInteger ? "text" : sourceType };
    });
  }

  #addFields(object: Record<string, unknown>, parent: PathNode, depth: number): void {
    const row = this.lines.length - 1;
    for (const key of Object.keys(object)) {
      const value = object[key];
      let node = parent.children.get(key);
      if (!node) {
        node = { path: depth > 1 ? `${parent.path}.${key}` : key, children: new Map() };
        parent.children.set(key, node);
        if (depth > 1) this.#parentPaths.add(parent.path);
      }
      if (node.path.length > MAX_PATH_LENGTH || (depth === 1 && isTooDeep(value, 2))) {
        throw this.#createLimitError(
          "table-too-deep",
          MAX_DEPTH,
          `objects and arrays may be nested at most ${MAX_DEPTH} levels deep, with paths of at most ${MAX_PATH_LENGTH} characters`,
        );
      }
      if (isRecord(value)) {
        this.#addFields(value, node, depth + 1);
        continue;
      }
      node.column ??= this.#getColumn(node.path);
      const { column } = node;
      // As in a query, a field that is named "req.ms" takes precedence over the nested one.
      if (depth > 1 && column.texts[row] !== undefined) continue;
      const text = formatField(value);
      column.texts[row] = text;
      if (typeof value !== "number" && isLongInteger(text ?? "")) column.hasLongInteger = true;
      if (typeof value === "number" || typeof value === "bigint") column.numberCount++;
      this.#fieldCount++;
    }
  }

  #getColumn(path: string): CollectedColumn {
    const column = this.#columns.get(path) ?? { texts: [], numberCount: 0 };
    if (this.#columns.set(path, column).size <= COLUMN_LIMIT) return column;
    throw this.#createLimitError("table-too-wide", COLUMN_LIMIT, `a table may have at most ${COLUMN_LIMIT} columns`);
  }

  #createLimitError(code: string, most: number, message: string): Error {
    const line = this.lines.at(-1) as number;
    return attachErrorCode(new LimitError(`line ${line}: ${message}`), code, { line, most });
  }
}

/** Converts `rows` as JSON is read, and also takes `Date`s and bigints. A column of mixed types becomes text. */
export function createTableFromObjects(rows: readonly unknown[]): Table {
  if (!Array.isArray(rows)) throw createTypeError("rows", "an array of objects", rows);
  const collector = new ObjectCollector();
  for (const [index, row] of rows.entries()) {
    if (!isRecord(row)) throw createTypeError(`rows[${index}]`, "an object", row);
    collector.addRow(row, index + 1);
  }
  const columns = convertColumns(collector.getRawColumns(), { lines: collector.lines, defaultDecimal: "." })
    .map(resolveAmbiguity)
    .map(({ column, numericFallback = column }) => numericFallback);
  return { length: rows.length, columns };
}
