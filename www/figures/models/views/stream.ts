// The stream, sliding under the window.

import { range } from "d3-array";
import { nothing, svg } from "lit";
import { formatCount } from "../../../draw/format.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { DEQUEUE_TOKEN } from "../source.js";
import { renderCached, renderSecondaryLabel, renderTiles } from "./marks.js";
import type { RenderContext, WindowState } from "./render-context.js";

export function renderStream(context: RenderContext, width: number) {
  const { snapshot, progress, messages, minFontSize, isComparison } = context;
  const { step, values, queue, slotCount } = snapshot;
  const { before, after } = snapshot.circular;
  const size = Math.max(
    snapshot.minCellSize,
    minFontSize || (isComparison && width > 800) ? 44 : width < 520 ? 28 : 34,
  );
  const pitch = size + (width < 520 ? 4 : 6);
  const y = 22 + size / 2;
  const maxWindowCells = Math.floor((width * 0.68) / pitch);
  const right = Math.round((width + Math.min(queue ? maxWindowCells * 0.7 : slotCount, maxWindowCells) * pitch) / 2);
  const newest = { x: right - pitch / 2, y };
  const slideProgress = ease(progress, 0, 0.3);
  // A queue's frame reaches back to its oldest tuple.
  const getWindowSpan = ({ order }: WindowState, step: number) => (queue ? step - (order[0] ?? step) : slotCount);
  const left = Math.max(
    0,
    right - pitch * Math.max(0.32, lerp(getWindowSpan(before, step - 1), getWindowSpan(after, step), slideProgress)),
  );
  const { order } = slideProgress < 0.5 ? before : after;
  // The `contest` panel shows only a few tuples on either side of the window.
  const [start, end] = isComparison
    ? [Math.max(0, left - 4.5 * pitch), Math.min(width, right + 4.5 * pitch)]
    : [0, width];
  const fadeWidth = isComparison ? Math.min(4 * pitch, width / 6) : width / 6;
  const first = Math.max(0, step - Math.floor((right - start) / pitch));
  const tupleEnd = Math.min(values.length, step + Math.floor((end - right) / pitch));
  const getTile = (tuple: number) => {
    const x = newest.x + (tuple - step + 1) * pitch;
    const isInWindow = tuple >= (order[0] ?? 0) && tuple <= (order.at(-1) ?? -1) && values.get(tuple) !== DEQUEUE_TOKEN;
    const opacity = clamp(Math.min(x - start, end - x) / fadeWidth, isInWindow ? 0.6 : 0, 1);
    return { tuple, x, y, size, opacity, outside: !isInWindow };
  };
  const tiles = renderCached(context, [order, width, start, end], () =>
    renderTiles(context, range(first, tupleEnd).map(getTile), size),
  );
  const [top, height] = [y - pitch / 2 - 1, pitch + 2];
  const render = () => {
    // A window wider than the picture has no left edge.
    const frame = left
      ? `M${left + 8} ${top}H${right - 8}q8 0 8 8v${height - 16}q0 8 -8 8H${left + 8}q-8 0 -8 -8v${16 - height}q0 -8 8 -8`
      : `M0 ${top}H${right - 8}q8 0 8 8v${height - 16}q0 8 -8 8H0`;
    const name = queue ? messages.queue : messages.window(formatCount(slotCount));
    const source = snapshot.origin === "thermometer" ? messages.thermometer : messages.stream;
    const labelX = Math.min((left + right) / 2, end - estimateTextWidth(source) - 0.55 * estimateTextWidth(name) - 8);
    return svg`<path d=${frame} fill="none" stroke=${color.window} stroke-width="2" />
      ${renderLabel(labelX, 6, name, { anchor: "middle", bold: true, fill: color.window })}${renderSecondaryLabel(context, end, 6, source, 13, "end")}`;
  };
  const body = svg`<g class="tape" aria-hidden="true" transform=${slideProgress < 1 ? `translate(${(1 - slideProgress) * pitch} 0)` : nothing}>${tiles}</g>
    ${renderCached(context, [width, left], render)}`;
  return { height: top + height + 1, body, newest };
}
