// Detects a report that has several tables, each under its own header.

import { TableError } from "./error.js";
import type { Layout } from "./header.js";
import { startsWithDigit } from "./numbers.js";
import { forEachRow, getExcerpt, getFilledWidth, type Row } from "./records.js";
import { classifyCell, isSeparatorLine } from "./sample.js";

/** A line of names, and the rows below it up to an empty line. */
interface Section {
  header: Row;
  firstRow: Row;
  lastLine: number;
  /** Whether a title or other preamble line separates it from the previous section. */
  hasPreamble: boolean;
  /** Whether `header` follows an empty line or a title, or has two rows with values directly below it. */
  isConfirmed: boolean;
}

const getFilledCells = ({ cells }: Row) => cells.slice(0, getFilledWidth(cells)).map((cell) => cell.trim());
const countValues = ({ cells }: Row) => cells.filter((cell) => /number|time/.test(classifyCell(cell))).length;
const startsWithWord = ({ cells }: Row) => classifyCell(cells[0] ?? "") === "word";

function isHeaderCandidate(row: Row): boolean {
  const names = startsWithDigit(row.text) ? [] : getFilledCells(row);
  return names.length > 1 && names.every((name) => classifyCell(name) === "word");
}

/** Returns true for a preamble such as `Station,Oslo` above `Rows,2`. */
const isKeyValuePair = ({ header, firstRow, lastLine }: Section) =>
  lastLine === firstRow.line && getFilledWidth(header.cells) === 2 && startsWithWord(firstRow);

/** Whether `section` is more rows of `previous`, as `Oslo,offline` above `Rome,3` may be. */
function continuesSection({ firstRow, hasPreamble, isConfirmed }: Section, previous: Section): boolean {
  const hasWordKey = startsWithWord(firstRow);
  if (firstRow.cells.length !== previous.firstRow.cells.length || hasWordKey !== startsWithWord(previous.firstRow))
    return false;
  return !isConfirmed || (!hasPreamble && hasWordKey && countValues(firstRow) === 1);
}

function findSections(text: string, delimiter: string, layout: Layout, skipLines: ReadonlySet<number>): Section[] {
  const sections: Section[] = [];
  let [openSection, header]: [Section?, Row?] = [];
  let [previousWidth, isBlockStart, hasPreamble] = [0, true, false];
  forEachRow(text, delimiter, (row) => {
    if (row.line < layout.line || skipLines.has(row.line) || row.text.startsWith("#") || isSeparatorLine(row)) return;
    const width = getFilledWidth(row.cells);
    if (header && width === getFilledWidth(header.cells) && countValues(row) > 0) {
      const section = { header, firstRow: row, lastLine: row.line, hasPreamble, isConfirmed: isBlockStart };
      const previous = sections.at(-1);
      if (!previous || !continuesSection(section, previous)) sections.push(section);
      [openSection, hasPreamble] = [sections.at(-1), false];
    } else if (header && !layout.names.includes(header.cells[0] as string)) hasPreamble = true;
    header = isHeaderCandidate(row) ? row : undefined;
    if (width === 0) openSection = undefined;
    else if (width === 1) hasPreamble ||= startsWithWord(row);
    else if (header) isBlockStart = previousWidth <= 1 || !openSection;
    else if (openSection) {
      openSection.isConfirmed ||= row.line === openSection.firstRow.line + 1 && countValues(row) > 0;
      openSection.lastLine = row.line;
      hasPreamble = false;
    } else hasPreamble = startsWithWord(row);
    previousWidth = width;
  });
  return sections.flatMap((section, index) => {
    const previous = sections[index - 1];
    const hasPreamble = section.hasPreamble || (!!previous && isKeyValuePair(previous));
    return section.isConfirmed && !isKeyValuePair(section) ? [{ ...section, hasPreamble }] : [];
  });
}

/** Throws if `text` has several tables. Files that were concatenated with their headers are one table. */
export function checkSingleTable(
  text: string,
  delimiter: string,
  layout: Layout,
  skipLines: ReadonlySet<number>,
): void {
  const sections = findSections(text, delimiter, layout, skipLines);
  const [first, ...otherSections] = sections;
  // `table-ambiguous-title` covers a small table above the main one.
  if (!first || (layout.ambiguity?.lines && sections.length <= 2)) return;
  const names = getFilledCells(first.header).join();
  const second = otherSections.find(
    ({ header, hasPreamble }) => hasPreamble || getFilledCells(header).join() !== names,
  );
  if (!second) return;
  throw new TableError({
    code: "table-several-tables",
    ...getExcerpt(second.header),
    option: "skip",
    firstLines: sections.map(({ header }) => header.line),
    lastLines: sections.map(({ lastLine }) => lastLine),
    lineCount: text.split("\n").length,
  });
}
