// Reads a JSON array of objects, JSON Lines, a sequence of indented objects, or an object of columns. Each object is
// parsed separately, so that an error has a line number.

import type { SkippedLine } from "./body.js";
import { TableError } from "./error.js";
import { isLongInteger, ObjectCollector } from "./objects.js";
import type { TableOptions } from "./options.js";
import { getExcerpt } from "./records.js";

type RecordVisitor = (text: string, line: number, end: number) => void;

/** A line that is a comment or a Markdown code fence. */
const COMMENT_PATTERN = /(?<![^\n])[ \t]*(?:\/\/|#|```)[^\n]*/g;
const OBJECT_START_PATTERN = /^\s*(?:\[\s*)?\{\s*(?:["'}]|\w+\s*:)/;
const ARRAY_START_PATTERN = /^\s*\[\s*(?:\[|\]\s*$|"[^"\n]*"\s*,|-?[\d.]+\s*,)/;

/** Whether `text` starts as JSON does, or most of its first lines do, as in a log whose first line is cut off. */
export function isJson(input: string): boolean {
  const text = input.slice(0, 100_000).replace(COMMENT_PATTERN, "");
  if (OBJECT_START_PATTERN.test(text) || ARRAY_START_PATTERN.test(text)) return true;
  const lines = text.slice(0, 10_000).match(/\S.*/g) ?? [];
  return lines.filter((line) => line.startsWith('{"')).length * 2 > lines.length;
}

function forEachLine(text: string, visit: RecordVisitor): void {
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const record = text.slice(start, end).trim();
    if (record) visit(record.endsWith(",") ? record.slice(0, -1) : record, line, end);
    start = end;
  }
}

/** Visits each top-level value, or each element of a top-level array. Returns false if that array is not closed. */
function forEachValue(text: string, visit: RecordVisitor): boolean {
  let [line, startLine, start, depth] = [1, 1, -1, 0];
  let [isInArray, isInString] = [false, false];
  const endValue = (end: number) => {
    if (start >= 0) visit(text.slice(start, end), startLine, end);
    start = -1;
  };
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === "\n") {
      line++;
      isInString = false;
      if (depth === 0) endValue(index);
    } else if (isInString) {
      if (character === "\\" && text[index + 1] !== "\n") index++;
      else isInString = character !== '"';
    } else if (depth === 0 && (character === "," || character === (isInArray ? "]" : "["))) {
      endValue(index);
      if (character !== ",") isInArray = !isInArray;
    } else if (character !== " " && character !== "\t") {
      if (start < 0) [start, startLine] = [index, line];
      if (character === '"') isInString = true;
      else if (character === "{" || character === "[") depth++;
      else if ((character === "}" || character === "]") && depth > 0 && --depth === 0) endValue(index + 1);
    }
  }
  const isClosed = !isInArray || start >= 0;
  endValue(text.length);
  return isClosed;
}

/** What Python writes for non-finite numbers, and a trailing comma, in standard JSON. */
const REPLACEMENTS: Record<string, string> = { NaN: "null", Infinity: "1e999", ",": "" };

/** Applies `REPLACEMENTS` and quotes the integers beyond 2^53, whose digits a reviver cannot read before Safari 18.4. */
function normalizeTokens(json: string): string {
  if (!/[^\d."]\d{16}|NaN|Infinity|,\s*[}\]]/.test(json)) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[-+.\deE]*|NaN|Infinity|,(?=\s*[}\]])/g, (token) =>
    isLongInteger(token) ? `"${token}"` : (REPLACEMENTS[token] ?? token),
  );
}

function parseObject(json: string): Record<string, unknown> | undefined {
  // Throwing is slow, so a line that cannot be an object is not parsed.
  if (!json.startsWith("{") || !json.endsWith("}")) return undefined;
  try {
    return JSON.parse(normalizeTokens(json));
  } catch {
    return undefined;
  }
}

/** Empties the comment lines of `text`, and adds them to `skipped`. */
function removeComments(text: string, skipped: SkippedLine[]): string {
  let [line, offset] = [1, 0];
  return text.replace(COMMENT_PATTERN, (_, index: number) => {
    for (; offset < index; offset++) if (text[offset] === "\n") line++;
    skipped.push({ line, reason: "comment" });
    return "";
  });
}

/**
 * If `text` is one object with exactly one array of objects, as an API's response is, returns that array on its
 * original lines. Otherwise returns `text`.
 */
function unwrapArray(text: string): string {
  if (!/^\s*\{/.test(text)) return text;
  const arrays: [start: number, end: number][] = [];
  let [objectDepth, arrayDepth, start] = [0, 0, 0];
  for (const { 0: token, index } of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}]/g)) {
    if (token === "[" && arrayDepth++ === 0) start = index;
    if (token === "]" && --arrayDepth === 0 && /^\[\s*\{/.test(text.slice(start))) arrays.push([start, index + 1]);
    if (token === "{") objectDepth++;
    if (token !== "}" || --objectDepth > 0) continue;
    const [array, secondArray] = arrays;
    if (!array || secondArray || /\S/.test(text.slice(index + 1))) break;
    return text.slice(0, array[0]).replace(/[^\n]+/g, "") + text.slice(...array);
  }
  return text;
}

/** If `text` is one object whose fields are all equally long arrays of scalars, returns their names and arrays. */
function parseColumns(text: string): [name: string, cells: unknown[]][] | undefined {
  const object = /^\s*\{\s*"[^\n]*?"\s*:\s*\[/.test(text.slice(0, 2000)) && parseObject(text.trim());
  const columns = Object.entries(object || {}) as [string, unknown[]][];
  const isColumn = ([, cells]: [string, unknown]) =>
    Array.isArray(cells) &&
    cells.length === columns[0]?.[1].length &&
    cells.every((cell) => typeof cell !== "object" || cell === null);
  return object && columns.every(isColumn) ? columns : undefined;
}

export function readJson(
  input: string,
  { skip, partialRows }: TableOptions,
  onProgress: (progress: number) => void,
): { objects: ObjectCollector; skipped: SkippedLine[] } {
  const skipLines = new Set(skip);
  const objects = new ObjectCollector();
  const skipped: SkippedLine[] = [];
  const text = unwrapArray(removeComments(input, skipped));
  const invalidLines = new Set<number>();
  let firstError: { line: number; value: string } | undefined;
  const visit: RecordVisitor = (json, line, end) => {
    if (skipLines.has(line)) return void (skipped.at(-1)?.line === line || skipped.push({ line, reason: "skip" }));
    const object = parseObject(json);
    if (object) objects.addRow(object, line);
    else {
      firstError ??= getExcerpt({ text: json.slice(0, 400).replace(/\n\s*/g, " "), line });
      invalidLines.add(line);
    }
    if (objects.lines.length % 16_384 === 1) onProgress(end / text.length);
  };
  // In JSON Lines, a line that is cut off must not consume the lines below it.
  const isMultiline = /^\s*(?:\[\s*(?:[[\]{"]|[-\d.]+\s*,)|\{ *\n)/.test(text);
  let isClosed = true;
  const columns = parseColumns(text);
  if (columns) {
    const line = text.slice(0, text.indexOf("{")).split("\n").length;
    for (const row of columns[0]?.[1].keys() ?? [])
      objects.addRow(Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])), line);
  } else if (isMultiline) isClosed = forEachValue(text, visit);
  else forEachLine(text, visit);
  if (firstError) {
    // Skipping a line would also drop the valid objects on it.
    const isSkippable = objects.lines.length > 0 && !objects.lines.some((line) => invalidLines.has(line));
    const recovery = isSkippable && { option: "skip" as const, lines: [...invalidLines] };
    throw new TableError({ code: "table-json", ...firstError, ...recovery });
  }
  if (!isClosed && !partialRows)
    throw new TableError({ code: "table-unclosed-array", line: objects.lines.at(-1) ?? 1, option: "partialRows" });
  if (objects.lines.length === 0) throw new TableError({ code: "table-empty" });
  return { objects, skipped: skipped.sort((a, b) => a.line - b.line) };
}
