import { sum } from "d3-array";
import { svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import { tokenizeQuery } from "../../../lib/language/index.js";
import { formatQueryName } from "../format.js";
import { memoize } from "../memo.js";
import type { RenderContext } from "../render-context.js";

const MAX_LINES = 8;
const CLAUSE_KEYWORDS = ["FROM", "JOIN", "WHERE", "GROUP", "HAVING", "ORDER"];
/** The width of a monospace character, in ems. */
const CHARACTER_WIDTH_EM = 0.605;

interface TextSegment {
  text: string;
  inWindow: boolean;
  startsClause?: boolean;
}

function countColumns(segments: TextSegment[]): number {
  let columnCount = 0;
  for (const { text } of segments) for (const character of text) columnCount += character >= "\u2e80" ? 1.7 : 1;
  return columnCount;
}

/** Splits `query` into unbreakable words. A window clause is one word if it fits in `maxColumns`. */
function splitIntoWords(query: string, maxColumns: number): TextSegment[][] {
  const words: TextSegment[][] = [[]];
  let wasInWindow = false;
  for (const { kind, span, value, inWindow } of tokenizeQuery(query)) {
    const isBlank = kind === "space" || kind === "comment";
    const startsClause = kind === "keyword" && CLAUSE_KEYWORDS.includes(value.toUpperCase());
    if (isBlank && !(inWindow && wasInWindow)) words.push([]);
    else words.at(-1)?.push({ text: isBlank ? " " : query.slice(...span), inWindow, startsClause });
    wasInWindow = inWindow;
  }
  return words.flatMap((word) =>
    countColumns(word) > maxColumns ? splitWord(word, maxColumns) : word.length > 0 ? [word] : [],
  );
}

function splitWord(word: TextSegment[], maxColumns: number): TextSegment[][] {
  const parts: TextSegment[][] = [[]];
  for (const segment of word) {
    if (segment.text === " ") parts.push([]);
    else {
      for (const text of [...segment.text].slice(0, maxColumns * MAX_LINES)) {
        if (countColumns(parts.at(-1) as TextSegment[]) + 2 > maxColumns) parts.push([]);
        parts.at(-1)?.push({ ...segment, text });
      }
    }
  }
  return parts;
}

/**
 * Wraps `query` to lines of at most `maxColumns`. Each run of text inside or outside a window clause is one segment.
 */
function wrapQuery(query: string, maxColumns: number): TextSegment[][] {
  const lines: TextSegment[][] = [];
  const words = splitIntoWords(query, maxColumns);
  for (const [index, word] of words.entries()) {
    // A clause that does not fit on the current line starts a new line.
    const end = word[0]?.startsClause
      ? words.findIndex((next, position) => position > index && next[0]?.startsClause)
      : index + 1;
    const requiredColumns = sum(words.slice(index, end < 0 ? undefined : end), (next) => 1 + countColumns(next));
    const fits = lines.length > 0 && countColumns(lines.at(-1) as TextSegment[]) + requiredColumns <= maxColumns;
    if (!fits && lines.length === MAX_LINES) return lines.with(-1, [{ text: "…", inWindow: false }]);
    if (!fits) lines.push([]);
    const line = lines.at(-1) as TextSegment[];
    // SVG export drops whitespace-only segments, so append the space to the previous segment.
    if (fits) (line.at(-1) as TextSegment).text += " ";
    for (const segment of word) {
      const lastSegment = line.at(-1);
      if (lastSegment?.inWindow === segment.inWindow) lastSegment.text += segment.text;
      else line.push({ ...segment });
    }
  }
  return lines;
}

/** The text of the queries, with the window clauses highlighted. */
export function renderQueryPanel({ execution, view }: RenderContext): Drawing {
  const size = view.height !== undefined ? 16 : view.width < 500 ? 12 : 14;
  return memoize(execution, "query", [view.width, size], () => {
    const { queries } = execution.input;
    const [indent, pitch] = [queries.length > 1 ? 44 : 12, size * 1.5];
    const maxColumns = Math.floor((view.width - indent - 10) / (size * CHARACTER_WIDTH_EM));
    const lines = queries.flatMap(({ text }, index) =>
      wrapQuery(text, maxColumns).map((segments, position) => ({
        segments,
        name: position === 0 ? formatQueryName(index, queries.length) : "",
      })),
    );
    const lineElements = lines.map(({ segments, name }, index) => {
      const y = 7 + (index + 0.5) * pitch;
      const parts = segments.map(({ text, inWindow }) =>
        inWindow ? svg`<tspan fill=${color.window} font-weight="700">${text}</tspan>` : text,
      );
      return svg`${renderLabel(12, y, name, { bold: true, fill: color.muted })}
        <text class="mono query" x=${indent} y=${y + size * 0.35} font-size=${size}>${parts}</text>`;
    });
    const height = lines.length * pitch + 14;
    return {
      height,
      body: svg`<rect width=${view.width} height=${height} rx="8" fill=${color.surface} />${lineElements}`,
    };
  });
}
