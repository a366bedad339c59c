// The pseudocode. It highlights the running line during an animation, and otherwise every executed line with its count.

import { nothing, svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { Action, Algorithm, Operation } from "../trace.js";
import type { RenderContext } from "./context.js";

const LINE_HEIGHT = 20.5;

/** For each action, the index of its line in the locale's listing. The last line of a listing reads the result. */
const ACTION_LINES: Record<Algorithm, Partial<Record<Action, number>>> = {
  deque: { expire: 1, discard: 3, push: 4 },
  "two-stacks": { flip: 3, expire: 4, push: 5 },
  "two-heaps": { replace: 1, push: 2, sift: 3, exchange: 5, lift: 7, cross: 7 },
  dgim: { expire: 1, push: 3, merge: 5 },
};

/**
 * The line index of each of `events`. Indices never decrease, so a sift after a later line is attributed to that line.
 */
function getLineIndices(algorithm: Algorithm, events: Operation[]): number[] {
  let line = 0;
  return events.map(({ action }) => {
    line = Math.max(line, ACTION_LINES[algorithm][action] ?? 0);
    return line;
  });
}

export function renderCode(context: RenderContext, width: number): Drawing {
  const { trace, messages, arrival, operation, index, completedCount, isIdle, step } = context;
  const listing = messages.code[trace.algorithm];
  const executedLines = getLineIndices(trace.algorithm, arrival.events);
  const rows = listing.map((line, lineIndex) => {
    const count = executedLines.slice(0, completedCount).filter((other) => other === lineIndex).length;
    const isLast = lineIndex === listing.length - 1;
    const isHighlighted = isIdle
      ? count > 0 || (isLast && step > 0)
      : !!operation && executedLines[index] === lineIndex;
    const [y, accent] = [(lineIndex + 1) * LINE_HEIGHT, isLast ? color.result : color.window];
    const highlight = svg`<rect y=${y} width=${width} height=${LINE_HEIGHT} fill=${accent} fill-opacity="0.12" />
      <rect y=${y} width="3" height=${LINE_HEIGHT} fill=${accent} />`;
    return svg`<g class=${isHighlighted ? "used" : nothing}>${isHighlighted ? highlight : nothing}
      ${renderLabel(9 + 5.5 * line.search(/\S/), y + LINE_HEIGHT / 2, line.trim(), { size: 13.5 })}
      ${count ? renderLabel(width - 4, y + LINE_HEIGHT / 2, `×${formatCount(count)}`, { anchor: "end", bold: true, fill: accent }) : nothing}</g>`;
  });
  const body = svg`<g class="code">${renderLabel(0, 8, messages.onArrival, { size: 14, bold: true })}${rows}</g>`;
  return { height: (listing.length + 1) * LINE_HEIGHT, body };
}
