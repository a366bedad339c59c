// Finds the start of the table. The header is the first candidate line that is not clearly a title. If a line could be
// either, the layout has an `ambiguity`.

import type { TableErrorInit } from "./error.js";
import { isTimeName } from "./names.js";
import { getExcerpt, getFilledWidth } from "./records.js";
import { type CellKind, classifyCell, findDominantWidth, type SampleRow } from "./sample.js";

export interface Layout {
  /** The table's first line. Those above it are titles and comments. */
  line: number;
  /** The header's cells, or empty ones where there is no header. */
  names: string[];
  /** The lines of the header: none, one, or one with lines of units under it. */
  headerLines: number[];
  /** Which columns hold mostly numbers or times. */
  isTypedColumn: boolean[];
  /** Set if the layout is only the most likely of several. */
  ambiguity?: TableErrorInit | undefined;
}

interface ClassifiedRow extends SampleRow {
  kinds: CellKind[];
  /** The number of cells up to and including the last non-empty one. */
  filledWidth: number;
  /** For each column of numbers or times, whether this line has such a value there, a name, or nothing. */
  cellRoles: ("value" | "name" | "missing")[];
}

const isFilled = (kind: CellKind | undefined) => kind !== undefined && kind !== "missing";

/** Returns the majority kind of a column, counting from its first number or time. */
function inferColumnKind(kinds: (CellKind | undefined)[]): CellKind {
  const filledKinds = kinds.filter(isFilled);
  const dataKinds = filledKinds.slice(filledKinds.findIndex((kind) => kind !== "word"));
  const countKind = (expectedKind: CellKind) => dataKinds.filter((kind) => kind === expectedKind).length;
  const lastKind = dataKinds.findLast((kind) => kind !== "word");
  const dominantKind =
    countKind("time") === countKind("number") ? lastKind : countKind("time") > countKind("number") ? "time" : "number";
  return dominantKind && countKind("word") * 2 <= dataKinds.length ? dominantKind : "word";
}

const countNames = ({ cellRoles }: ClassifiedRow) => cellRoles.filter((role) => role === "name").length;
const hasValues = ({ kinds }: ClassifiedRow) => kinds.includes("number") || kinds.includes("time");
const getFirstRole = ({ cellRoles }: ClassifiedRow) => cellRoles.find((role) => role !== "missing");

/** Written as a sentence is, with a space after each comma. */
const isProse = ({ cells }: ClassifiedRow) => cells.length > 1 && cells.slice(1).every((cell) => /^ |^$/.test(cell));

/** Whether `line` is a title above the header `later`: surely, perhaps, or not. */
function classifyTitle(
  line: ClassifiedRow,
  laterLine: ClassifiedRow,
  lines: ClassifiedRow[],
): "surely" | "perhaps" | undefined {
  const nameCount = countNames(laterLine);
  if (line.text.startsWith("#") && !laterLine.text.startsWith("#") && (nameCount > 0 || line.text.startsWith("# "))) {
    return "surely";
  }
  // A column name does not recur in its column, unlike a value such as "offline".
  const repeatsCell = (otherLine: ClassifiedRow) =>
    otherLine !== laterLine &&
    otherLine.cells.some(
      (cell, columnIndex) => laterLine.kinds[columnIndex] === "word" && cell === laterLine.cells[columnIndex],
    );
  if (laterLine.cellRoles.includes("value") || (nameCount === 0 && laterLine !== lines[lines.indexOf(line) + 1]))
    return undefined;
  const isSeparatedByBlank =
    laterLine.isAfterBlank && lines.filter(({ isAfterBlank }) => isAfterBlank).length < lines.length - 1;
  const isMetadata = line.filledWidth < laterLine.filledWidth || (line.filledWidth === 2 && hasValues(line));
  const isSentence = isProse(line) && !isProse(laterLine) && line.filledWidth > 1;
  const evidenceCount = [isSeparatedByBlank, isMetadata, isSentence].filter(Boolean).length;
  if (evidenceCount === 0 || (nameCount < 2 && evidenceCount < 2 && lines.some(repeatsCell))) return undefined;
  const isTooNarrow = line.cells.length < laterLine.filledWidth && nameCount > 0;
  return line.text.startsWith("#") ||
    isTooNarrow ||
    evidenceCount > 1 ||
    nameCount >= Math.min(2, laterLine.cells.length)
    ? "surely"
    : "perhaps";
}

/** Whether a line of numbers looks like names: years above numbers that are not, or pandas' `,0,1`. */
function hasNumericNames(firstLine: ClassifiedRow, followingLines: ClassifiedRow[]): boolean {
  const isYear = (cell = "") => /^\s*(?:19|20)\d\d\s*$/.test(cell);
  const numberIndices = [...firstLine.kinds.keys()].filter((columnIndex) => firstLine.kinds[columnIndex] === "number");
  const isOnlyYear = (columnIndex: number) =>
    isYear(firstLine.cells[columnIndex]) && !followingLines.some(({ cells }) => isYear(cells[columnIndex]));
  const isIndexSequence = firstLine.cells.every(
    (cell, columnIndex) => cell === (columnIndex ? String(columnIndex - 1) : ""),
  );
  return (
    followingLines.length > 0 &&
    numberIndices.length > 0 &&
    firstLine.kinds[0] !== "time" &&
    (numberIndices.every(isOnlyYear) || isIndexSequence)
  );
}

/** The header with the lines under it that are part of it: units, tickers, and the name of pandas' index. */
function mergeHeaderLines(
  [header, ...followingLines]: [ClassifiedRow, ...ClassifiedRow[]],
  columns: CellKind[],
): Pick<Layout, "names" | "headerLines"> {
  let names = header.cells.map((cell) => cell.trim());
  const headerLines = [header.line];
  for (const line of followingLines) {
    const isEveryNumberNamed = columns.every(
      (kind, columnIndex) => kind !== "number" || line.cells[columnIndex]?.trim(),
    );
    const isUnits = countNames(line) > 1 && !line.cellRoles.includes("value") && isEveryNumberNamed;
    const isIndex =
      headerLines.length > 1 && line.filledWidth === 1 && line.kinds[0] === "word" && columns[0] !== "word";
    if (!isUnits && !isIndex) break;
    // The line that calls the time column by such a name has the names, and the one above groups them.
    const isNames = isUnits && line.cells.some(isTimeName) && !names.some(isTimeName);
    const lineCells = line.cells.map((cell) => cell.trim());
    names = names.map((name, columnIndex) =>
      isNames || (isIndex && columnIndex === 0)
        ? lineCells[columnIndex] || name
        : name || (lineCells[columnIndex] ?? ""),
    );
    headerLines.push(line.line);
  }
  // If every row has more cells than the header has names, the extra columns are unnamed.
  const rows = followingLines
    .slice(headerLines.length - 1)
    .filter(({ cells, text }) => cells.length > 1 && text[0] !== "#");
  if (rows.length > 0 && rows.every(({ cells }) => cells.length > names.length)) {
    names = Array.from({ length: findDominantWidth(rows).width }, (_, columnIndex) => names[columnIndex] ?? "");
  }
  return { names, headerLines };
}

/** The sampled lines, and what their columns hold. */
interface ClassifiedSample {
  lines: ClassifiedRow[];
  columns: CellKind[];
}

function classifySample(rows: SampleRow[]): ClassifiedSample {
  const splitRows = rows.filter(({ cells }) => cells.length > 1);
  const { width } = findDominantWidth(splitRows.length > 0 ? splitRows : rows);
  const kinds = rows.map(({ cells }) => cells.map(classifyCell));
  // A single word on a line may be a title or a note, so it is excluded from type inference.
  const informativeRows = kinds.filter(
    ([firstLine, ...rest]) => width === 1 || firstLine !== "word" || rest.some(isFilled),
  );
  const columns = Array.from({ length: width }, (_, columnIndex) =>
    inferColumnKind(informativeRows.map((row) => row[columnIndex])),
  );
  const lines = rows.map((row, index): ClassifiedRow => {
    const rowKinds = kinds[index] as CellKind[];
    const cellRoles = columns.flatMap((kind, columnIndex): ClassifiedRow["cellRoles"] => {
      const cell = rowKinds[columnIndex] ?? "missing";
      // A date may be written as a number, but a date above numbers names them.
      const isName = cell === "word" || (cell === "time" && kind === "number");
      return kind === "word" ? [] : [cell === "missing" ? cell : isName ? "name" : "value"];
    });
    return { ...row, kinds: rowKinds, filledWidth: getFilledWidth(row.cells), cellRoles };
  });
  return { lines, columns };
}

interface TableStart {
  firstLine: ClassifiedRow;
  isHeader: boolean;
  ambiguity?: TableErrorInit | undefined;
}

const createAmbiguity = (
  code: "table-ambiguous-header" | "table-ambiguous-title",
  line: ClassifiedRow,
): TableErrorInit => ({
  code,
  ...getExcerpt(line),
  option: "header",
});

const isSingleCell = (line: ClassifiedRow, { columns }: ClassifiedSample) =>
  columns.length > 1 && line.filledWidth === 1;

/** The first line above the data that has names where the columns have values, and is not a title. */
function findHeaderStart(sample: ClassifiedSample, reportsAmbiguity: boolean): TableStart | undefined {
  const { lines, columns } = sample;
  // A line such as "Rows:,120" is not yet the data, though it has a value.
  const isMetadata = (line: ClassifiedRow) => line.filledWidth === 2 && line.kinds[0] === "word" && columns.length > 2;
  const isData = (line: ClassifiedRow) =>
    getFirstRole(line) === "value" && !isSingleCell(line, sample) && !isMetadata(line) && line.text[0] !== "#";
  const dataIndex = lines.findIndex(isData);
  const canBeHeader = (line: ClassifiedRow) =>
    !isSingleCell(line, sample) && (line.cellRoles.length === 0 || getFirstRole(line) === "name");
  const candidates = (dataIndex < 0 ? lines : lines.slice(0, dataIndex)).filter(canBeHeader);

  let ambiguity: TableErrorInit | undefined;
  for (const [index, firstLine] of candidates.entries()) {
    const laterLines = candidates.slice(index + 1).map((line) => ({ line, is: classifyTitle(firstLine, line, lines) }));
    if (laterLines.some(({ is: confidence }) => confidence === "surely")) continue;
    const alternativeHeader = reportsAmbiguity ? laterLines.find(({ is: confidence }) => confidence)?.line : undefined;
    if (alternativeHeader) ambiguity ??= createAmbiguity("table-ambiguous-title", firstLine);
    if (alternativeHeader && countNames(alternativeHeader) > 0) continue;
    // In a log, the first line has a date or a time of day in it like the rest.
    const isLog =
      reportsAmbiguity && firstLine.cellRoles.length === 0 && /\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d/.test(firstLine.text);
    return {
      firstLine,
      isHeader: !isLog,
      ambiguity: isLog ? createAmbiguity("table-ambiguous-header", firstLine) : ambiguity,
    };
  }
  return undefined;
}

/**
 * Fallback for `findHeaderStart`: starts at the first line that is not a title, which is a header only if `isHeader`.
 */
function findStartAfterTitles(sample: ClassifiedSample, isHeader: boolean): TableStart {
  const { lines, columns } = sample;
  const isTitle = (line: ClassifiedRow, index: number) =>
    (line.text[0] === "#" && getFirstRole(line) !== "value") ||
    (isSingleCell(line, sample) &&
      (line.cells.length === 1 || (columns[0] !== "word" && line.cellRoles[0] === "name"))) ||
    (line.filledWidth === 2 && line.cells.length < columns.length && !!lines[index + 1]?.isAfterBlank);
  const firstLine = lines.find((line, index) => !isTitle(line, index)) ?? (lines[0] as ClassifiedRow);
  const couldBeHeader = !hasValues(firstLine) || hasNumericNames(firstLine, lines.slice(lines.indexOf(firstLine) + 1));
  return {
    firstLine,
    isHeader,
    ambiguity: couldBeHeader && !isHeader ? createAmbiguity("table-ambiguous-header", firstLine) : undefined,
  };
}

/** Some exports start with a small table of their own. It ends in an empty line, with other names under that. */
function detectPreambleTable({ lines }: ClassifiedSample, { firstLine }: TableStart): TableErrorInit | undefined {
  const dataIndex = lines.findIndex((line) => line.line >= firstLine.line && getFirstRole(line) === "value");
  const isOtherHeader = (line: ClassifiedRow, index: number) =>
    index > dataIndex &&
    line.isAfterBlank &&
    line.filledWidth > 1 &&
    line.cellRoles.every((role) => role === "name") &&
    line.cells.length !== firstLine.cells.length;
  const end = dataIndex < 0 ? -1 : lines.slice(0, -1).findIndex(isOtherHeader);
  return end < 0
    ? undefined
    : { ...createAmbiguity("table-ambiguous-title", firstLine), lines: lines.slice(0, end).map(({ line }) => line) };
}

/** Returns the layout of the table, or `undefined` if `rows` is empty. */
export function findLayout(rows: SampleRow[], header: boolean | undefined): Layout | undefined {
  if (rows.length === 0) return undefined;
  const sample = classifySample(rows);
  const { lines, columns } = sample;
  const start: TableStart =
    header === false
      ? { firstLine: lines.find(({ text }) => !text.startsWith("# ")) ?? (lines[0] as ClassifiedRow), isHeader: false }
      : (findHeaderStart(sample, !header) ?? findStartAfterTitles(sample, !!header));
  const { firstLine } = start;
  const emptyHeader = { names: Array(Math.max(columns.length, firstLine.cells.length)).fill(""), headerLines: [] };
  return {
    line: firstLine.line,
    ...(start.isHeader
      ? mergeHeaderLines([firstLine, ...lines.slice(lines.indexOf(firstLine) + 1)], columns)
      : emptyHeader),
    isTypedColumn: columns.map((kind) => kind !== "word"),
    ambiguity: start.ambiguity ?? (header === undefined ? detectPreambleTable(sample, start) : undefined),
  };
}
