// Lays out the windows of one query as time intervals in rows.

import { range } from "d3-array";
import type { Interval } from "../../draw/scale.js";
import type { Extent, WindowView } from "../../lib/engine/types.js";
import { createPreciseDate, toTimestamp } from "../../lib/precise-date.js";
import { snapToStep } from "./edits.js";
import { QueryExecution } from "./execution.js";
import { isLatenessByWindow, type QuerySpec } from "./input.js";
import type { QueryStatistics } from "./layout-statistics.js";
import {
  getOpenExtents,
  isSession,
  type QuerySnapshot,
  RECENT_STEP_COUNT,
  type RecordedReport,
  type StepSnapshot,
} from "./snapshot.js";
import { getTupleStatus } from "./tuple-status.js";
import { type Bounds, containsWindow, isSameWindow, type WindowHistory } from "./window-history.js";

/** Where more windows than this overlap, only every second or third is drawn. */
const MAX_ROWS = 48;
const MAX_SPANS = 400;
const MAX_SLICES = 60;

export interface WindowSpan {
  from: number;
  to: number;
  /** The row index. */
  row: number;
  rowCount: number;
  /**
   * A `passed` window ended before the event time and has no report in the snapshot: it was empty, or is too old. If
   * lateness is judged by window, `retained` and then `expired` take the place of `reported`.
   */
  state: "reported" | "open" | "future" | "passed" | "retained" | "expired";
  /** If lateness is judged by window, the state one step earlier. */
  previousState?: WindowSpan["state"] | undefined;
  /** The sessions that merged into this one in this step. */
  mergedSpans?: WindowSpan[] | undefined;
  /** Excludes tuples that are still in the reorder buffer. */
  tuples: number[];
  report?: RecordedReport | undefined;
  /** For a session: the time of its last tuple, where its gap begins. */
  lastTupleTime?: number;
  /** For an open session: where it ended one step earlier. */
  previousEnd?: number | undefined;
  /** Whether `time` is within the window's bounds. Defined only for periodic time windows. */
  containsTime?(time: number): boolean;
}

/** Returns the maximum number of overlapping windows. */
function computeMaxOverlap({ kind, width, slide }: WindowView, execution: QueryExecution): number {
  if (slide === null || width === Infinity)
    return Math.min(
      RECENT_STEP_COUNT,
      width === Infinity ? RECENT_STEP_COUNT : execution.statistics.maxArrivalCount + 1,
    );
  return Math.ceil(snapToStep(width / slide, 1e-9)) + (kind === "rows" ? 1 : 0);
}

function listPeriodicSpans(
  execution: QueryExecution,
  snapshot: StepSnapshot,
  query: number,
  [left, right]: Interval,
): WindowSpan[] {
  const { timeline } = execution;
  const window = execution.statistics.queries[query]?.windows[0] as WindowView;
  const { closed } = window;
  const maxOverlap = computeMaxOverlap(window, execution);
  const stride = Math.ceil(maxOverlap / MAX_ROWS);
  const rowCount = Math.ceil(maxOverlap / stride);
  const [earliestTime, latestTime] = [timeline.spacing.earliestTime, timeline.getMaxTime(timeline.stepCount)];
  const { reports, history } = snapshot.queries[query] as QuerySnapshot;
  const lateness = history ? execution.getAllowedLateness(query) : 0;
  const reportsByEnd = new Map(reports.map((report) => [toTimestamp(report.time), report]));
  // A report's `Date` has whole microseconds, and a window's end may not.
  const toReportTime = (end: number) => (timeline.hasDates ? toTimestamp(createPreciseDate(end)) : end);
  const startTime = Math.max(left, earliestTime);
  let bounds = execution.listWindowBounds(query, startTime, Math.min(right, latestTime), stride, MAX_SPANS + 1);
  // With too many windows to draw, only the latest reported ones are drawn.
  if (bounds.length > MAX_SPANS) {
    bounds = [...reportsByEnd.keys()]
      .filter((end) => end >= startTime)
      .slice(-MAX_SPANS * stride)
      .flatMap((end) =>
        execution.listWindowBounds(query, end, end, stride, 1).filter(({ to }) => toReportTime(to) === end),
      )
      .slice(-MAX_SPANS);
  }
  const arrivedTuples = execution.hasChips ? range(Math.min(snapshot.step, timeline.length)) : [];
  return bounds.flatMap(({ index, from, to }): WindowSpan | [] => {
    const containsTime = (time: number) =>
      (time > from || (time === from && closed !== "right")) && (time < to || (time === to && closed !== "left"));
    if ((to === earliestTime && !containsTime(to)) || (from === latestTime && !containsTime(from))) return [];
    const report = reportsByEnd.get(toReportTime(to));
    const hasEnded =
      snapshot.step > 0 &&
      ((history ? to <= snapshot.eventTime : to < snapshot.eventTime) || timeline.isEndStep(snapshot.step));
    const state = report
      ? "reported"
      : hasEnded
        ? "passed"
        : snapshot.step > 0 && from <= snapshot.eventTime
          ? "open"
          : "future";
    const isInWindow = (tuple: number) =>
      containsTime(timeline.getTime(tuple)) && getTupleStatus(timeline, snapshot, tuple, false, query) === "counted";
    const tuples = report?.extent?.tuples ?? (state === "open" ? arrivedTuples.filter(isInWindow) : []);
    const row = (((index / stride) % rowCount) + rowCount) % rowCount;
    const span: WindowSpan = { from, to, row, rowCount, state, tuples, report, containsTime };
    if (!history) return span;
    const end = toReportTime(to);
    const findState = (step: number) => history.windowsByStep.get(step)?.find((window) => window.to === end)?.state;
    const hasExpired = to + lateness <= snapshot.eventTime || timeline.isEndStep(snapshot.step);
    // The engine lists a limited number of windows, and none that is empty.
    const unlistedState = state !== "reported" ? state : !hasEnded ? "open" : hasExpired ? "expired" : "retained";
    return {
      ...span,
      state: findState(snapshot.step) ?? unlistedState,
      previousState: findState(snapshot.step - 1),
      tuples: history.findTuples({ key: "[]", to: end }) ?? [],
    };
  });
}

/** Lists the expired and the retained sessions of a query that judges lateness by window. */
function listRetainedSessionSpans(
  { windows, reports }: QuerySnapshot,
  history: WindowHistory,
  step: number,
): WindowSpan[] {
  const [sessions = [], previousSessions = []] = [step, step - 1].map((index) => history.windowsByStep.get(index));
  const createSpan = (bounds: Bounds, state: WindowSpan["state"], tuples: number[] = []): WindowSpan => ({
    from: bounds.from,
    to: bounds.to,
    lastTupleTime: bounds.to - (windows[0] as WindowView).width,
    row: 0,
    rowCount: 1,
    state,
    previousState: previousSessions.find((session) => isSameWindow(session, bounds))?.state,
    tuples,
    report: reports.findLast(({ revision }) => revision && isSameWindow(revision, bounds)),
  });
  const expiredSpans = reports.slice(-MAX_SPANS).flatMap(({ revision, extent }) => {
    if (!revision || revision.isReplaced) return [];
    const tuples = history.findTuples(revision) ?? extent?.tuples ?? [];
    // A session can grow backwards over an expired one, so its bounds do not prove that it has these tuples.
    const isRetained = sessions.some(
      (session) =>
        containsWindow(session, revision) &&
        (session.size > session.tuples.length || session.tuples.includes(tuples[0] as number)),
    );
    return isRetained ? [] : createSpan(revision, "expired", tuples);
  });
  const retainedSpans = sessions.slice(-MAX_SPANS).map((session) => {
    const parts = previousSessions.filter((part) => containsWindow(session, part));
    return {
      ...createSpan(session, session.state, session.tuples),
      previousEnd: parts.length > 1 ? undefined : (parts[0]?.to ?? session.from),
      mergedSpans: parts.length > 1 ? parts.map((part) => createSpan(part, part.state, part.tuples)) : undefined,
    };
  });
  return [...expiredSpans, ...retainedSpans];
}

function listSessionSpans({ windows, before, reports }: QuerySnapshot): WindowSpan[] {
  const window = windows[0] as WindowView;
  const previousSessions = getOpenExtents(before[0] as WindowView);
  const createSpan = ({ from, to, tuples }: Extent, report?: RecordedReport): WindowSpan => ({
    from: toTimestamp(from),
    to: toTimestamp(to),
    lastTupleTime: toTimestamp(to) - window.width,
    row: 0,
    rowCount: 1,
    state: report ? "reported" : "open",
    tuples,
    report,
    previousEnd: toTimestamp(
      previousSessions.find((session) => tuples.includes(session.tuples.at(-1) as number))?.to ?? from,
    ),
  });
  const closedSpans = reports.flatMap((report) => (report.extent ? createSpan(report.extent, report) : []));
  return [...closedSpans.slice(-MAX_SPANS), ...getOpenExtents(window).map((extent) => createSpan(extent))];
}

/** Lists windows whose bounds are known only once reported: row-based, unbounded or continuous ones. */
function listReportedSpans(execution: QueryExecution, { windows, reports }: QuerySnapshot): WindowSpan[] {
  const { timeline } = execution;
  const window = windows[0] as WindowView;
  const rowCount = Math.min(computeMaxOverlap(window, execution), MAX_ROWS);
  const isTiled = window.slide !== null && window.width < Infinity;
  const halfGap = timeline.spacing.gap * 0.45;
  return reports.slice(isTiled ? -MAX_SPANS : -rowCount).flatMap((report, index): WindowSpan | [] => {
    const tuples = execution.listTuples(window, report.extent);
    if (!report.extent || (window.kind === "rows" && tuples.length === 0)) return [];
    const times = tuples.map((tuple) => timeline.getTime(tuple));
    const [from, to] =
      window.kind === "rows"
        ? [Math.min(...times) - halfGap, Math.max(...times) + halfGap]
        : [toTimestamp(report.extent.from ?? -Infinity), toTimestamp(report.extent.to)];
    const row = isTiled ? Math.floor(report.step / (window.slide as number)) % rowCount : index;
    return { from, to, row, rowCount, state: "reported", tuples, report };
  });
}

/** Returns the number of rows that the windows of `query` need at any step. */
export function countSpanRows(execution: QueryExecution, query: number): number {
  const window = execution.statistics.queries[query]?.windows[0] as WindowView;
  return isSession(window) ? 1 : Math.min(computeMaxOverlap(window, execution), MAX_ROWS);
}

/** Lists the windows on the first stream of `query` that intersect `domain`. */
export function listSpans(
  execution: QueryExecution,
  snapshot: StepSnapshot,
  query: number,
  domain: Interval,
): WindowSpan[] {
  const querySnapshot = snapshot.queries[query] as QuerySnapshot;
  const window = querySnapshot.windows[0] as WindowView;
  const isRegular = window.kind === "time" && window.slide !== null && window.width < Infinity;
  const spans = isSession(window)
    ? querySnapshot.history
      ? listRetainedSessionSpans(querySnapshot, querySnapshot.history, snapshot.step)
      : listSessionSpans(querySnapshot)
    : isRegular
      ? listPeriodicSpans(execution, snapshot, query, domain)
      : listReportedSpans(execution, querySnapshot);
  const visibleSpans = spans.filter(({ from, to }) => to > domain[0] && from < domain[1]);
  if (snapshot.focusQuery === undefined) return visibleSpans;
  // Beside retained windows, one that is freed as it reports has expired.
  return visibleSpans.map((span) => (span.state === "reported" ? { ...span, state: "expired" } : span));
}

/** Runs the query over its slices. With both bounds closed there are none, since a tuple could be in two. */
function createSliceExecution(execution: QueryExecution, query: number): QueryExecution | undefined {
  const { input, timeline, statistics, hasChips } = execution;
  const { windows } = statistics.queries[query] as QueryStatistics;
  const { kind, width, slide, closed } = windows[0] as WindowView;
  if (!hasChips || windows.length !== 1 || kind !== "time" || !slide || closed === "both") return undefined;
  if (slide >= width || width === Infinity || isLatenessByWindow(input.queries[query] as QuerySpec)) return undefined;
  const sliceExecution = new QueryExecution(
    { ...input, queries: [input.queries[query] as QuerySpec] },
    { reportsSlices: true },
  );
  Array.from(sliceExecution.build(0));
  const sliceLength = sliceExecution.statistics.queries[0]?.windows[0]?.width as number;
  if ((timeline.getMaxTime(timeline.stepCount) - timeline.spacing.earliestTime) / sliceLength <= MAX_SLICES)
    return sliceExecution;
  sliceExecution.dispose();
  return undefined;
}

/** Lists the slices of the hopping windows of `query` at the snapshot's step. */
export function listSlices(
  execution: QueryExecution,
  { step }: StepSnapshot,
  query: number,
  domain: Interval,
): WindowSpan[] | undefined {
  const sliceExecution = execution.getResource(`slices ${query}`, () => createSliceExecution(execution, query));
  return sliceExecution && listSpans(sliceExecution, sliceExecution.getSnapshot(step), 0, domain);
}
