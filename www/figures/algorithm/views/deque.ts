// Draws the monotonic deque, with a link from each entry to its value in the stream.

import { nothing, svg } from "lit";
import { lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { renderLabel } from "../../../draw/text.js";
import type { RenderContext } from "./context.js";
import { animateEntries, renderTile } from "./entries.js";
import { layOutRow } from "./row.js";
import { renderLink, renderResultLine, type StreamLayout } from "./stream.js";
import type { StructureView } from "./structure.js";

/** Shades the range of values that the new value has discarded so far. */
function renderDiscardedRange(context: RenderContext, streamLayout: StreamLayout) {
  const { trace, step, arrival, operation, index, amount, completedCount } = context;
  const startedOperations = arrival.events.slice(0, Math.max(completedCount, operation ? index + 1 : 0));
  const tuples = startedOperations.filter(({ action }) => action === "discard").map(({ tuple }) => tuple);
  const lastDiscarded = tuples.at(-1);
  if (lastDiscarded === undefined) return nothing;
  const start = streamLayout.getX(step - 1) - streamLayout.pitch / 2;
  const getEdgeX = (tuple: number | undefined) =>
    tuple === undefined ? start : streamLayout.getX(tuple) - streamLayout.pitch * 0.4;
  const end =
    operation?.tuple === lastDiscarded
      ? lerp(getEdgeX(tuples.at(-2)), getEdgeX(lastDiscarded), amount)
      : getEdgeX(lastDiscarded);
  const y = streamLayout.getY(trace.values.get(step - 1) as number);
  const baselineY = streamLayout.source.y + streamLayout.size / 2;
  return svg`<path d="M${start + 3} ${y}H${end}V${baselineY}H${start + 3}" fill=${color.leave} fill-opacity="0.1" />
    <path d="M${start + 3} ${y}H${end}" stroke=${color.leave} stroke-width="2" />`;
}

export const dequeView: StructureView = {
  heightRange: 72,
  height: 118,
  renderStreamBackground: renderDiscardedRange,
  renderStreamOverlay: renderResultLine,
  draw(context, box, streamLayout) {
    const { trace, messages, from, to, amount, entries } = context;
    const centre = { x: box.width / 2, y: box.y + box.height * 0.7 - 18 };
    const row = layOutRow(centre, box.width - 8, trace.width, context.minCellSize + 6, 58);
    const size = row.pitch - 6;
    const animatedEntries = animateEntries(context, row.layOutEntries, {
      source: streamLayout?.source,
      getControlPoint: (_, endPoint) => ({ x: endPoint.x + 2.4 * row.pitch, y: endPoint.y }),
      getExitPoint: ({ x, y }) => ({ x: x + (context.operation?.action === "expire" ? -1.5 : 1.5) * row.pitch, y }),
    });
    const halfWidth = Math.max(44, lerp(row.getHalfWidth(from.length), row.getHalfWidth(to.length), amount) + 4);
    const [left, right, halfHeight] = [centre.x - halfWidth, centre.x + halfWidth, size / 2 + 6];
    const links = animatedEntries.map(({ entry, x, y, opacity }) =>
      streamLayout && y === centre.y
        ? renderLink(streamLayout, streamLayout.getX(entry.tuple), { x, y: y - halfHeight - 1 }, opacity)
        : nothing,
    );
    const renderEndLabel = (x: number, labelText: string, anchor: "start" | "end", fill: string) =>
      renderLabel(x, centre.y + halfHeight + 14, labelText, { anchor, fill, bold: true });
    return svg`${links}
      <path d="M${left} ${centre.y - halfHeight}H${right}M${left} ${centre.y + halfHeight}H${right}" stroke=${color.muted}
        stroke-width="2" stroke-linecap="round" />
      ${renderEndLabel(left, messages.front, "start", color.result)}${renderEndLabel(right, messages.back, "end", color.muted)}
      ${row.renderOverflow(entries)}${animatedEntries.map((animatedEntry) => renderTile(context, animatedEntry, size, size))}`;
  },
};
