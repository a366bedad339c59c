// Draws the two stacks. Each entry of the front stack has a cumulative sum, and the back stack has one total.

import { nothing, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Entry } from "../trace.js";
import type { RenderContext } from "./context.js";
import {
  type AnimatedEntry,
  animateEntries,
  type EntryPosition,
  filterByPart,
  renderBox,
  renderNote,
  renderNumber,
  renderTile,
} from "./entries.js";
import type { StreamLayout } from "./stream.js";
import type { StructureView } from "./structure.js";

const [FRONT, BACK] = [0, 1];
const MAX_ROWS = 8;
const BOTTOM_MARGIN = 26;

/** Brackets that mark the part of the window in each stack. */
function renderStackRanges({ entries, messages }: RenderContext, streamLayout: StreamLayout) {
  return [messages.frontStack, messages.backStack].map((name, part) => {
    const stackEntries = filterByPart(entries, part);
    const endXs = [stackEntries[0], stackEntries.at(-1)].map((entry) => streamLayout.getX(entry?.tuple ?? 0));
    const [left, right] = [
      Math.min(...endXs) - streamLayout.pitch * 0.42,
      Math.max(...endXs) + streamLayout.pitch * 0.42,
    ];
    if (stackEntries.length === 0) return nothing;
    const [middle, y, gap] = [(left + right) / 2, streamLayout.bottom + 12, estimateTextWidth(name) / 2 + 3];
    const labelFits = right - left > 2 * gap - 8;
    const path =
      right - left > 2 * gap + 6 || !labelFits
        ? `M${left} ${y - 6}v6H${labelFits ? middle - gap : middle}M${labelFits ? middle + gap : middle} ${y}H${right}v-6`
        : "";
    return svg`<path d=${path} fill="none" stroke=${color.muted} stroke-width="1.5" />${labelFits ? renderNote({ x: middle, y }, name) : nothing}`;
  });
}

export const stacksView: StructureView = {
  heightRange: 0,
  height: 202,
  renderStreamOverlay: renderStackRanges,
  draw(context, box, streamLayout) {
    const { trace, messages, entries } = context;
    const rowCount = Math.min(trace.width, MAX_ROWS);
    const baselineY = box.y + box.height - BOTTOM_MARGIN;
    const pitch = Math.min(36, (box.height - BOTTOM_MARGIN - 22) / rowCount);
    const cellWidth = clamp(box.width / 8, 46, 68);
    const stackGap = clamp(box.width - 3 * cellWidth - 30, 110, 190);
    const start = (box.width - 3 * cellWidth - stackGap) / 2;
    // The x centres of the front stack's values, its sums, and the back stack's values.
    const [frontX, sumsX, backX] = [start + cellWidth / 2, start + 1.5 * cellWidth, start + 2.5 * cellWidth + stackGap];
    const getY = (row: number) => baselineY - 3 - (row + 0.5) * pitch;
    const topY = getY(rowCount - 0.5) + 4;
    const layOutEntries = (allEntries: Entry[]): EntryPosition[] =>
      [frontX, backX].flatMap((x, part) =>
        filterByPart(allEntries, part).map((entry, height, { length }) => {
          const row = height - Math.max(0, length - rowCount);
          return { entry, x, y: getY(Math.max(0, row)), hidden: length > rowCount && row <= 0 };
        }),
      );
    const animatedEntries = animateEntries(context, layOutEntries, {
      source: streamLayout?.source,
      getExitPoint: ({ x, y, entry }) => (entry.part === FRONT ? { x: x - 30, y: y - 44 } : { x, y: y - 44 }),
      getControlPoint: (start, end) => ({
        x: end.x === backX ? backX : (start.x + end.x) / 2,
        y: topY - (end.x === backX ? 20 : 70),
      }),
    });
    const top = filterByPart(entries, FRONT).at(-1);
    const renderSum = ({ entry }: AnimatedEntry) => {
      if (entry.part !== FRONT) return nothing;
      const [position, isTop] = [{ x: cellWidth - 1, y: 0 }, entry.tuple === top?.tuple];
      return svg`${renderBox(position, cellWidth - 4, pitch - 3, color.background, isTop ? color.result : "none")}
        ${renderNumber(context, position, entry.amount, [cellWidth - 6, pitch - 3], Math.min(20, pitch * 0.8), isTop ? color.result : color.muted)}`;
    };
    const renderStackOutline = (left: number, right: number) =>
      svg`<path d="M${left - 3} ${topY}V${baselineY - 6}q0 7 7 7H${right - 4}q7 0 7 -7V${topY}" fill="none" stroke=${color.muted}
        stroke-width="2" stroke-linecap="round" />`;
    const renderOverflow = (x: number, part: number) => {
      const overflowCount = filterByPart(entries, part).length - rowCount;
      return overflowCount > 0 ? renderNote({ x, y: getY(0) }, `+${formatCount(overflowCount + 1)}`) : nothing;
    };
    const middle = sumsX + cellWidth / 2 + stackGap / 2;
    const renderTerm = (y: number, amount: number | undefined, name: string) =>
      svg`${renderNumber(context, { x: middle, y }, amount ?? 0, [stackGap], 22, color.result)}
        ${renderNote({ x: middle, y: y + 20 }, name)}`;
    // The totals are hidden during a flip, because the back stack's total still includes the moved values.
    const isFlipping =
      context.arrival.events.slice(Math.max(0, context.completedCount - 1)).some(({ action }) => action === "flip") &&
      !!context.operation;
    const plusSignY = baselineY - 76;
    const renderStackLabel = (x: number, labelText: string) =>
      renderLabel(x, baselineY + 15, labelText, { anchor: "middle", bold: true, fill: color.muted });
    return svg`${renderStackOutline(frontX - cellWidth / 2, sumsX + cellWidth / 2)}${renderStackOutline(backX - cellWidth / 2, backX + cellWidth / 2)}
      ${renderStackLabel(frontX, messages.frontStack)}${renderNote({ x: sumsX, y: baselineY + 15 }, messages.sums)}${renderStackLabel(backX, messages.backStack)}
      <g opacity=${isFlipping ? 0 : 1}>${renderTerm(plusSignY - 46, top?.amount, messages.topSum)}${renderLabel(middle, plusSignY, "+", { size: 20, anchor: "middle", fill: color.muted })}
      ${renderTerm(plusSignY + 28, filterByPart(entries, BACK)[0]?.amount, messages.backTotal)}</g>
      ${renderOverflow(frontX, FRONT)}${renderOverflow(backX, BACK)}
      ${animatedEntries.map((animatedEntry) => renderTile(context, animatedEntry, cellWidth - 4, pitch - 3, renderSum(animatedEntry)))}`;
  },
};
