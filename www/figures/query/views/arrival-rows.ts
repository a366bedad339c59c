// The rows of the arrival panel, one for each step, and step lines through them.

import { range } from "d3-array";
import { clamp, ease, lerp } from "../../../draw/motion.js";
import { isLatenessByWindow, type QuerySpec } from "../input.js";
import type { RenderContext } from "../render-context.js";

/** Margins in pixels: above the first row for the axis titles, and below the last row for the slack label. */
export const TOP_MARGIN = 22;
export const BOTTOM_MARGIN = 24;

/** The height of the line above the slack label that shows the allowed lateness. */
export const LATENESS_MARGIN = 26;

/** Whether the figure uses the allowed lateness of its focus query, or lets the user set it. */
export function showsLateness({ execution, snapshot: { focusQuery }, view }: RenderContext): boolean {
  if (focusQuery === undefined || !isLatenessByWindow(execution.input.queries[focusQuery] as QuerySpec)) return false;
  return view.controls.has("lateness") || execution.getAllowedLateness(focusQuery) > 0;
}

/** Whether the figure uses a slack, or lets the user set one. */
export function showsSlack({ execution, view: { controls } }: RenderContext): boolean {
  return controls.has("slack") || controls.has("drag") || execution.statistics.slack > 0;
}

/** The layout of the visible steps, one row per step. */
export interface RowLayout {
  steps: number[];
  pitch: number;
  bottom: number;
  /** The top of the row of `step`. A fractional `step` gives a position inside the row. */
  y(step: number): number;
}

/**
 * The row spacing. With a fixed `view.height`, the rows share the height that the counters, margins and other panels
 * leave.
 */
function computeRowPitch(context: RenderContext, rowCount: number): number {
  const {
    execution,
    view: { height, panels },
    axis,
  } = context;
  if (height === undefined) return execution.hasChips ? axis.chip.height + 1 : 4.5;
  const otherPanelsHeight = (panels.has("windows") ? 44 : 0) + (panels.has("query") ? 52 : 0);
  const gapCount = Math.max(1, rowCount - 1);
  const latenessHeight = showsLateness(context) ? LATENESS_MARGIN : 0;
  const minPitch = otherPanelsHeight > 0 ? 13 : clamp((190 - latenessHeight) / gapCount, 13, 20);
  const availableHeight =
    height - otherPanelsHeight - TOP_MARGIN - BOTTOM_MARGIN - latenessHeight - 68 - axis.chip.height;
  return execution.hasChips
    ? clamp(availableHeight / gapCount, minPitch, axis.chip.height + 1)
    : clamp(availableHeight / rowCount, 2, 4.5);
}

export function computeRowLayout(context: RenderContext): RowLayout {
  const { execution, snapshot, view, axis } = context;
  const { timeline, hasChips } = execution;
  const rowCount = Math.min(
    timeline.isLive ? Infinity : timeline.stepCount,
    !hasChips ? 36 : view.height === undefined ? 16 : 14,
  );
  const pitch = computeRowPitch(context, rowCount);
  const getFirstVisibleStep = (step: number) =>
    clamp(step - Math.round(rowCount * 0.8), 1, Math.max(1, timeline.stepCount - rowCount + 1));
  const firstStep = lerp(
    getFirstVisibleStep(snapshot.step - 1),
    getFirstVisibleStep(snapshot.step),
    ease(view.progress),
  );
  const padding = hasChips ? Math.max(0, axis.chip.height - pitch) / 2 + 2 : 2;
  const y = (step: number) => TOP_MARGIN + padding + (clamp(step, firstStep, firstStep + rowCount) - firstStep) * pitch;
  return {
    steps: range(Math.round(firstStep), Math.round(firstStep) + rowCount),
    pitch,
    y,
    bottom: y(firstStep + rowCount) + padding,
  };
}

/**
 * The vertices of a step line through `timeAt(step)` for each visible step up to the current one, which is at
 * `currentX`. Each horizontal segment is at the middle of the row whose tuple caused it.
 */
export function computeStepLine(
  context: RenderContext,
  rows: RowLayout,
  getTime: (step: number) => number,
  currentX: number,
): string[] {
  const { snapshot, view, axis } = context;
  const recordedSteps = rows.steps.filter((step) => snapshot.eventTimes.has(step));
  const getX = (step: number) => (step === snapshot.step ? currentX : clamp(axis.x(getTime(step)), ...axis.x.range));
  return recordedSteps.flatMap((step) => {
    const from = getX(snapshot.eventTimes.has(step - 1) ? step - 1 : step);
    const [middle, end] = [step + 0.5, step + (step === snapshot.step ? 0.5 + ease(view.progress) / 2 : 1)];
    return [
      `${from} ${rows.y(step)}`,
      `${from} ${rows.y(middle)}`,
      `${getX(step)} ${rows.y(middle)}`,
      `${getX(step)} ${rows.y(end)}`,
    ];
  });
}
