// Reads the students' ids from the first column of a table. Each is a seed and a file name.

import { normalizeSeed, parseSeed } from "../../figures/exercise/seed.js";
import { type Column, getCell } from "../../table/columns.js";
import { readTable } from "../../table/read.js";
import { readTextFile } from "../files.js";

const MAX_STUDENT_COUNT = 2000;
/** File systems allow 255 bytes, and a temporary file's name is longer than the id. */
const MAX_ID_BYTES = 200;
const HEADER_PATTERN =
  /(\b|_)(id|no|student|user|login|seed|e-?mail)s?\b|(name|number|userid|studentid)s?\b|学号|姓名|编号/i;
/** Excel saves a number of 12 or more digits as it displays it, such as `2.02401E+11`. */
const ROUNDED_NUMBER_PATTERN = /^\d(?:[.,]\d+)?E\+\d\d$/;

function readFirstColumn(text: string, header: boolean) {
  // The other columns are not used, so what is ambiguous in them is no error.
  const policy = { shouldThrow: () => false, keepsNumbers: true };
  const { name } = readTable(text, { header }, policy).table.columns[0] as Column;
  // As text, an id keeps its leading zeros and all its digits.
  const { table, lines, skipped } = readTable(text, { header, text: [name] }, policy);
  const rows = lines.map((line, row) => ({
    line,
    id: normalizeSeed(String(getCell(table.columns[0] as Column, row) ?? "")),
  }));
  return { name, rows, skipped };
}

/** Whether `name`, the cell above `ids`, is a column name. Throws if it could as well be an id. */
function isColumnName(name: string, ids: string[]): boolean {
  const isCode = (text: string) => /[\d@]/.test(text);
  const getShape = (text: string) => text.replace(/\d+/g, "0").replace(/\p{L}+/gu, "a");
  if (isCode(name) && ids.some((id) => getShape(id) === getShape(name))) return false;
  if (HEADER_PATTERN.test(name)) return true;
  if (isCode(name)) return false;
  if (ids.length > 0 && ids.every((id) => /^\P{L}|\d{3}|@/u.test(id))) return true;
  throw new Error(
    `${JSON.stringify(name)} could be a column name or a student; put "id" at the top of the first column`,
  );
}

/** Returns why `id` cannot be a file name on Windows, macOS and Linux, or undefined if it can. */
function findFileNameProblem(id: string): string | undefined {
  const [character] = /[/\\:*?"<>|\p{C}]/u.exec(id) ?? [];
  if (character) return `it contains ${/\p{C}/u.test(character) ? "an invisible character" : character}`;
  if (/^\.|\.$/.test(id)) return "it starts or ends with a dot";
  if (/^(con|prn|aux|nul|(com|lpt)\d)(\.|$)/i.test(id)) return "Windows reserves it for a device";
  return Buffer.byteLength(id) > MAX_ID_BYTES ? `it is longer than ${MAX_ID_BYTES} bytes` : undefined;
}

function readRows(path: string) {
  const text = readTextFile(path);
  try {
    const column = readFirstColumn(text, true);
    const ids = column.rows.map(({ id }) => id);
    return isColumnName(column.name, ids) ? column : readFirstColumn(text, false);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`, { cause: error });
  }
}

/** Returns the ids in the roster at `path`. The error lists every line whose id is invalid or collides with another. */
export function readRoster(path: string): string[] {
  const { rows, skipped } = readRows(path);
  if (rows.length === 0 || rows.length > MAX_STUDENT_COUNT)
    throw new RangeError(`${path}: a roster must list from 1 to ${MAX_STUDENT_COUNT} students, got ${rows.length}`);
  for (const { line, reason } of skipped) console.error(`${path}:${line}: warning: not read as a student (${reason})`);
  const rowsByKey = new Map<string, (typeof rows)[number]>();
  const problems = rows.flatMap(({ id, line }) => {
    if (!id) return `${path}:${line}: the first column has no id`;
    const prefix = `${path}:${line}: the id ${JSON.stringify(id)}`;
    if (ROUNDED_NUMBER_PATTERN.test(id))
      return `${prefix} was rounded by a spreadsheet; format the column as a number with no decimals, and save it again`;
    const fileNameProblem = findFileNameProblem(id);
    if (fileNameProblem) return `${prefix} cannot be a file name: ${fileNameProblem}`;
    // File names ignore case on Windows and macOS, and numeric seeds ignore leading zeros.
    const key = String(parseSeed(id)).toLowerCase();
    const earlierRow = rowsByKey.get(key);
    if (!earlierRow) rowsByKey.set(key, { id, line });
    if (!earlierRow) return [];
    if (earlierRow.id === id) return `${prefix} is also on line ${earlierRow.line}`;
    const consequence = typeof parseSeed(id) === "number" ? "seed" : "file name on Windows and macOS";
    return `${prefix} is the same ${consequence} as ${JSON.stringify(earlierRow.id)} on line ${earlierRow.line}`;
  });
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return rows.map(({ id }) => id);
}
