// The time axis that the panels share.

import { tickStep } from "d3-array";
import { type utcDay, utcMonth, utcTicks, utcYear } from "d3-time";
import { clamp, ease, lerp } from "../../draw/motion.js";
import { computeTicks, createLinearScale, type Interval, type Scale } from "../../draw/scale.js";
import { estimateTextWidth, PRESENTATION_FONT_SIZES } from "../../draw/text.js";
import type { View } from "../../element/figure.js";
import type { QueryExecution } from "./execution.js";
import { formatDate, formatTime } from "./format.js";
import { isSession } from "./snapshot.js";

const [SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS] = [1e3, 6e4, 36e5, 864e5];
/** The snap steps for dragging a date, in milliseconds. */
const DATE_SNAP_STEPS_MS = [
  ...[1, 10, 100],
  ...[SECOND_MS, MINUTE_MS].flatMap((unit) => [unit, 5 * unit, 15 * unit, 30 * unit]),
  ...[HOUR_MS, 3 * HOUR_MS, 6 * HOUR_MS, 12 * HOUR_MS, DAY_MS, 2 * DAY_MS, 7 * DAY_MS, 14 * DAY_MS],
];
/** Up to this many tuples, the arrival and windows panels show all of them at any width. */
const MAX_TUPLES_WITHOUT_SCROLLING = 24;

export interface Axis {
  x: Scale;
  /** The times at which tuples are drawn. */
  visibleDomain: Interval;
  /** The size of a tuple's box, and its font size. */
  chip: { width: number; height: number; size: number };
  /** The snap step of a drag, in time units. */
  snapStep: number;
}

export function getValueFontSize({ height }: View): number {
  return height === undefined ? 13 : PRESENTATION_FONT_SIZES.value;
}

/** Returns a round snap step for dragging a time on an axis that covers `duration`. */
export function computeSnapStep({ timeline }: QueryExecution, duration: number): number {
  const { gap, hasIntegerTimes } = timeline.spacing;
  return timeline.hasDates
    ? (DATE_SNAP_STEPS_MS.findLast((size) => size <= Math.max(gap, duration / 100)) ?? 1)
    : Math.max(hasIntegerTimes ? 1 : 0, tickStep(0, duration, 60));
}

export function measureLaneName(name: string): number {
  return estimateTextWidth(name) * 1.1 + 8;
}

/** Returns the width left of the axis, for lane names and chart values. */
function computeGutterWidth({ lanes }: QueryExecution, { width, panels }: View): number {
  const minWidth = panels.has("chart") || panels.has("windows") || width > 400 ? 46 : 30;
  const maxWidth = Math.max(minWidth, width / 6);
  const nameWidths = lanes.map(({ name = "", nameLines, isPartition }) => {
    const requiredWidth =
      measureLaneName(name) <= maxWidth || nameLines.length !== 2
        ? measureLaneName(name)
        : Math.max(...nameLines.map(measureLaneName));
    return isPartition || requiredWidth <= maxWidth ? requiredWidth : 0;
  });
  return clamp(Math.max(...nameWidths), minWidth, maxWidth);
}

/**
 * Shows all of a short stream, and scrolls with the newest time on a long one. `fixedDomain` freezes the axis during a
 * drag.
 */
export function createAxis(execution: QueryExecution, view: View, fixedDomain?: Interval): Axis {
  const { timeline, statistics, labels, isSmall, hasChips, historySteps } = execution;
  const { step, progress, width, panels } = view;
  const isFitMode = view.height !== undefined;
  const gutter = computeGutterWidth(execution, view);
  const availableWidth = width - 4 - gutter;
  const { gap, earliestTime } = timeline.spacing;
  const size = getValueFontSize(view) - (width < 400 ? 1 : 0);
  const maxChipWidth = Math.max(size * 4.2, labels.maxNumberWidth * 1.1 * size + 5);
  const minChipWidth = hasChips ? clamp(labels.maxLabelWidth * 1.1 * size + 5, size + 9, maxChipWidth) : 10;
  const [start, end] = [earliestTime, timeline.getMaxTime(timeline.stepCount)];
  const preferredDuration = Math.max(
    (gap * availableWidth) / (minChipWidth + 3),
    statistics.maxDuration * (hasChips ? 1.45 : 2),
  );
  const showsAll = timeline.length <= MAX_TUPLES_WITHOUT_SCROLLING && (panels.has("windows") || panels.has("arrival"));
  const sessionGaps = statistics.queries.flatMap(({ windows }) =>
    windows.filter(isSession).map(({ width }) => width - gap / 2),
  );
  // The last windows end after the last tuple.
  const trailingDuration =
    panels.has("windows") || execution.input.end ? Math.max((end - start) / 8, ...sessionGaps) : 0;
  const computeDomain = (stepIndex: number): Interval => {
    const margin = Math.max(gap, ((end - start) * minChipWidth) / availableWidth / (showsAll ? 2 : 1));
    // The extra half gap leaves space to drag the first tuple earlier.
    const fullDomain: Interval = [start - margin - gap / 2, end + margin + trailingDuration];
    if (showsAll || (isSmall && end - start + 2 * margin <= preferredDuration * 1.1)) return fullDomain;
    const newestTime = timeline.getMaxTime(stepIndex);
    const duration = Math.min(
      preferredDuration,
      (stepIndex > historySteps && (newestTime - timeline.getMaxTime(stepIndex - historySteps)) / 0.8) ||
        preferredDuration,
    );
    const edgePadding = (duration * minChipWidth) / availableWidth;
    const left = Math.max(
      start - edgePadding,
      Math.min(newestTime - duration * 0.8, isSmall ? end + edgePadding - duration : Infinity),
    );
    return [left, left + duration];
  };
  const [from, to] = [computeDomain(Math.max(step - 1, 0)), computeDomain(step)];
  const domain: Interval = fixedDomain ?? [lerp(from[0], to[0], ease(progress)), lerp(from[1], to[1], ease(progress))];
  const duration = domain[1] - domain[0];
  const pitch = (gap * availableWidth) / duration;
  // The arrival panel has a row for each tuple, so its chips are low.
  const [maxZoom, padding] = panels.has("arrival") ? (isFitMode ? [1, 5] : [1.1, 10]) : [isFitMode ? 1.25 : 1.45, 10];
  const zoom = clamp((pitch - 4) / minChipWidth, 1, maxZoom);
  // A chip's padding shrinks before chips are stacked.
  const compactChipWidth = Math.min(minChipWidth, Math.max(labels.maxLabelWidth * 1.1 * size + 6, size + 3));
  const chipWidth = pitch - 2 < minChipWidth && pitch - 2 >= compactChipWidth ? pitch - 2 : minChipWidth * zoom;
  return {
    x: createLinearScale(domain, [gutter, width - 4]),
    visibleDomain: [
      domain[0] + (duration * 4) / availableWidth,
      domain[1] - (duration * Math.max(4, chipWidth / 2 - 6)) / availableWidth,
    ],
    chip: { width: chipWidth, height: (size + padding) * zoom, size: size * Math.max(1, zoom * 0.9) },
    snapStep: computeSnapStep(execution, duration),
  };
}

/** Formats only the part of `date` that distinguishes it from the other `ticks`. */
function formatDateTick(date: Date, ticks: Date[]): string {
  const [day = "", timeOfDay] = formatDate(date).split(" ");
  const areTicksAligned = (interval: typeof utcDay) => ticks.every((tick) => +interval.floor(tick) === +tick);
  if (ticks.length < 2 || !areTicksAligned(utcMonth)) return timeOfDay ?? day.slice(5);
  return day.slice(0, areTicksAligned(utcYear) ? 4 : 7);
}

/** Round times with their labels. Dates are in UTC. */
export function computeTimeTicks(x: Scale, snapStep: number, showsDates: boolean): [number, string][] {
  const [from, to] = x.domain;
  const availableWidth = x.range[1] - x.range[0];
  if (showsDates) {
    // The tick count is approximate, so it is reduced until the labels do not overlap.
    for (let count = Math.max(2, availableWidth / 110); ; count *= 0.7) {
      const ticks = utcTicks(new Date(from), new Date(to), count).filter((tick) => +tick >= from);
      const labels = ticks.map((date): [number, string] => [+date, formatDateTick(date, ticks)]);
      const overlapsNext = ([time, label]: [number, string], index: number) =>
        x(labels[index + 1]?.[0] ?? Infinity) - x(time) < estimateTextWidth(label) + 8;
      if (count < 2 || !labels.some(overlapsNext)) return labels;
    }
  }
  const digitCount = formatTime(Math.round(to), false).length;
  const spacing = Math.max(digitCount * 11 + (snapStep < 1 ? 46 : 24), (snapStep * availableWidth) / (to - from));
  return computeTicks(x, spacing).map((time) => [time, formatTime(time, false)]);
}
