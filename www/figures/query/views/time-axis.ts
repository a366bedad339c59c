// The time axis, with a cursor at the current event time.

import { nothing, svg } from "lit";
import type { Drawing } from "../../../draw/drawing.js";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { color } from "../../../draw/palette.js";
import type { Scale } from "../../../draw/scale.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import { computeTimeTicks } from "../axis.js";
import type { Box } from "../drag-controller.js";
import { formatTime, formatTimeOfDay } from "../format.js";
import type { RenderContext } from "../render-context.js";

const HEIGHT = 30;

/** The cursor's x coordinate, interpolated from the previous step. At end of stream it moves to the end of the axis. */
export function getCursorX({ execution, snapshot, view, axis: { x }, handles }: RenderContext): number {
  const draggedX = handles?.getDragX("clock") ?? handles?.getDragX("watermark");
  const targetTime = execution.timeline.isEndStep(snapshot.step) ? x.domain[1] : snapshot.eventTime;
  return draggedX ?? clamp(x(lerp(snapshot.previousEventTime, targetTime, ease(view.progress))), ...x.range);
}

/** The axis line and its ticks. A tick has no label if `isCovered` returns true for it. */
export function renderTimeAxis(
  { execution, axis, view }: RenderContext,
  x: Scale,
  isCovered = (_: number, _halfWidth: number) => false,
): Drawing {
  const ticks = computeTimeTicks(x, axis.snapStep, execution.timeline.showsDates);
  const labels = ticks.map(([time, name]) => {
    const halfWidth = estimateTextWidth(name) / 2;
    const isHidden = isCovered(x(time), halfWidth) || x(time) + halfWidth > view.width + 8;
    return renderLabel(x(time), 17, isHidden ? "" : name, { fill: color.muted, anchor: "middle" });
  });
  const tickPath = ticks.map(([time]) => `M${x(time)} 0v4`).join("");
  return {
    height: HEIGHT - 4,
    body: svg`<path d="M${x.range[0]} 0H${x.range[1]}${tickPath}" stroke=${color.line} fill="none" />${labels}`,
  };
}

/**
 * A time axis with a cursor labelled `cursorLabel` at `cursorX`. `renderDragHandle` receives the label's bounding box.
 */
export function renderAxisWithCursor(
  context: RenderContext,
  x: Scale,
  cursorX: number,
  cursorLabel: string,
  renderDragHandle?: (box: Box) => unknown,
): Drawing {
  const halfWidth = estimateTextWidth(cursorLabel) * 0.53 + 9;
  const middle = clamp(cursorX, halfWidth, context.view.width - halfWidth);
  const hasCursor = context.snapshot.step > 0;
  const { body } = renderTimeAxis(
    context,
    x,
    (tick, tickHalfWidth) => hasCursor && Math.abs(tick - middle) < halfWidth + tickHalfWidth + 8,
  );
  const cursor = svg`<g class="clock"><path d="M${cursorX} -6v14" stroke=${color.ink} stroke-width="1.5" />
    <rect x=${middle - halfWidth} y="7" width=${2 * halfWidth} height="22" rx="11" fill=${color.ink} />
    ${renderLabel(middle, 18, cursorLabel, { bold: true, anchor: "middle", fill: color.background })}
    ${renderDragHandle?.([middle - halfWidth, 2, 2 * halfWidth, 32])}</g>`;
  return { height: HEIGHT, body: svg`${body}${hasCursor ? cursor : nothing}` };
}

export function renderEventTimeAxis(context: RenderContext): Drawing {
  const { execution, snapshot, axis, messages, handles } = context;
  const { hasWatermark, showsDates } = execution.timeline;
  const cursorX = getCursorX(context);
  const hasEnded = execution.timeline.isEndStep(snapshot.step);
  const cursorLabel = hasEnded
    ? messages.ended
    : hasWatermark
      ? `${messages.watermark} ${formatTimeOfDay(snapshot.eventTime, showsDates)}`
      : `τ = ${formatTime(snapshot.eventTime, showsDates)}`;
  const renderDragHandle = (box: Box) =>
    hasWatermark && !hasEnded
      ? handles?.renderWatermarkHandle(context, cursorX, box)
      : handles?.renderClockHandle(context, cursorX, box);
  return renderAxisWithCursor(context, axis.x, cursorX, cursorLabel, renderDragHandle);
}
