// The formal definition of the first query's window, with the current step's values substituted.

import { nothing, svg } from "lit";
import { type Drawing, stackDrawings } from "../../../draw/drawing.js";
import { formatCount } from "../../../draw/format.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { ValueFormatter } from "../../../draw/value.js";
import type { WindowView } from "../../../lib/engine/types.js";
import { toTimestamp } from "../../../lib/precise-date.js";
import { formatDuration, formatTimeOfDay } from "../format.js";
import type { RenderContext } from "../render-context.js";
import { getResultExtent, isSession } from "../snapshot.js";
import { renderChip } from "./chip.js";

/** Returns the symbolic definition and its form with values substituted, each split at the allowed line breaks. */
function formatDefinition(
  { execution, messages }: RenderContext,
  window: WindowView,
  time: number | undefined,
): [string[], string[]] {
  const { showsDates, spacing } = execution.timeline;
  const { width, closed } = window;
  const formatTimeOrSymbol = (timestamp: number | undefined, symbol: string) =>
    timestamp === undefined ? symbol : formatTimeOfDay(timestamp, showsDates);
  const currentTime = formatTimeOrSymbol(time, "τ");
  const formatSet = (condition: string) => ["R(τ) = { s | ⟨s, τ′⟩ ∈ S,", `${condition} }`];
  if (width === Infinity) return [formatSet("τ′ ≤ τ"), [`τ′ ≤ ${currentTime}`]];
  if (window.kind === "rows") return [formatSet(messages.amongLast), [`N = ${formatCount(width)}`]];
  // The textbook definition assumes that time starts at 0, which is false for dates and negative timestamps.
  const startsAtZero = !showsDates && spacing.earliestTime >= 0 && closed !== "right";
  const edge = getResultExtent(window)?.from;
  const from =
    time === undefined || edge == null ? undefined : Math.max(toTimestamp(edge), startsAtZero ? 0 : -Infinity);
  const condition = `${startsAtZero ? "max(τ − T, 0)" : "τ − T"} ${closed === "right" ? "<" : "≤"} τ′ ${closed === "left" ? "<" : "≤"} τ`;
  return [
    formatSet(condition),
    [
      `T = ${formatDuration(width, showsDates)},`,
      `S[τ − T : τ] = S[${formatTimeOrSymbol(from, "τ − T")} : ${currentTime}]`,
    ],
  ];
}

export function renderFormulaPanel(context: RenderContext): Drawing | undefined {
  const { execution, snapshot, view, axis, messages } = context;
  const window = snapshot.queries[0]?.windows[0] as WindowView;
  if (isSession(window)) return undefined;
  const extent = getResultExtent(window);
  const time = snapshot.step > 0 && extent ? toTimestamp(extent.to ?? snapshot.eventTime) : undefined;
  const size = view.width < 400 ? 15 : 18;
  const pitch = size * 1.6;
  const [definition, substitution] = formatDefinition(context, window, time);
  const isOneLine = estimateTextWidth(definition.join(" "), size) * 0.92 < view.width;
  const lines = [...(isOneLine ? [definition.join(" ")] : definition), substitution.join(" ")].map(
    (line, index, { length }) => {
      const isSubstitution = index === length - 1;
      const fittedSize = Math.min(size, view.width / estimateTextWidth(line, 1));
      return renderLabel(index > 0 && !isSubstitution ? 4 * size : 0, (index + 0.5) * pitch, line, {
        size: isSubstitution ? fittedSize : size,
        bold: isSubstitution,
        fill: isSubstitution ? color.window : color.ink,
      });
    },
  );

  const prefix = `R(${time === undefined ? "τ" : formatTimeOfDay(time, execution.timeline.showsDates)}) = {`;
  const left = estimateTextWidth(prefix, size) + 6;
  const chipSize = execution.hasChips ? axis.chip : { width: 52, height: 24, size: 13 };
  const [step, y] = [chipSize.width + 6, chipSize.height / 2 + 2];
  const members = execution.listTuples(window, extent);
  const capacity = Math.floor((view.width - left - 14) / step);
  const isTruncated = (extent?.size ?? 0) > capacity;
  const visibleMembers = isTruncated
    ? members.slice(members.length - Math.max(0, capacity - Math.ceil(90 / step)))
    : members;
  const start = left + (isTruncated ? 90 : 0);
  const formatter = new ValueFormatter(visibleMembers.map((tuple) => execution.labels.getValue(tuple)));
  const staticContext = { ...context, handles: undefined, axis: { ...axis, chip: chipSize } };
  const relation = svg`${renderLabel(0, y, prefix, { size })}
    ${isTruncated ? renderLabel(left, y, messages.more(formatCount((extent?.size ?? 0) - visibleMembers.length)), { fill: color.muted }) : nothing}
    ${visibleMembers.map((tuple, index) => renderChip(staticContext, tuple, start + index * step + chipSize.width / 2, y, { status: "member", tintOpacity: 1, formatter }))}
    ${renderLabel(start + visibleMembers.length * step, y, "}", { size })}`;
  const { height, body } = stackDrawings(
    [
      { height: lines.length * pitch, body: svg`${lines}` },
      { height: 2 * y, body: relation },
    ],
    4,
  );
  return { height, body: svg`<g class="formula">${body}</g>` };
}
