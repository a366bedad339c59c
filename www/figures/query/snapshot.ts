// The engine's state at one step, with the events and reports that led to it.

import { sum } from "d3-array";
import type { Query } from "../../lib/engine/query.js";
import type { EngineEvent, Extent, Report, Row, Stats, StorageView, WindowView } from "../../lib/engine/types.js";
import { toTimestamp } from "../../lib/precise-date.js";
import type { Replay } from "../replay.js";
import type { QueryRunner } from "./runner.js";
import type { Timeline } from "./timeline.js";
import { type Revision, WindowHistory } from "./window-history.js";

/** The default limits on a window's listed tuples and a result's listed rows. */
export const MAX_LISTED_TUPLES = 1000;
export const MAX_LISTED_ROWS = 100;
/** The limit on listed storages, and on the listed slots of each. */
export const MAX_LISTED_SLOTS = 64;
/** For a continuous query, the window contents of this many steps are recorded. */
export const RECENT_STEP_COUNT = 6;
/** History is dropped above this many reported rows, so that a seek stays fast. */
const HISTORY_BUDGET = 5000;
/** The cost of one event against `HISTORY_BUDGET`. */
const EVENT_COST = 0.5;
/** The cost of each tuple of a window that reports early or late, since reading a window sorts its tuples. */
const REVISED_TUPLE_COST = 0.05;

export interface QueryResult extends Report {
  /** The total row count; `rows` may have only the last rows. */
  size: number;
  /** The error that the engine threw instead of returning rows. */
  error?: Error;
}

export interface RecordedReport extends Report {
  step: number;
  /** The contents of the query's first window at this report. */
  extent: Extent | null;
  /** Set if the query judges lateness by window. */
  revision?: Revision | undefined;
}

export interface QuerySnapshot {
  windows: WindowView[];
  /** The windows one step earlier. */
  before: WindowView[];
  current: QueryResult;
  reports: RecordedReport[];
  /** The tuples that passed WHERE, one from each window. */
  matches: number[][];
  /** The tuples that left a window in this step. */
  expiredTuples: number[];
  /** Set if the query judges lateness by window. */
  history: WindowHistory | undefined;
}

/** Tuples are identified by their timeline index. */
export interface StepSnapshot {
  step: number;
  /** Events are known for the steps after this one. */
  historyStart: number;
  /** The engine's event time, which under slack is the watermark. */
  eventTime: number;
  previousEventTime: number;
  /** The event time by step, for this step and some earlier ones. */
  eventTimes: Map<number, number>;
  queries: QuerySnapshot[];
  /** The index of the query that decides each tuple's status. If undefined, all queries judge lateness by tuple. */
  focusQuery: number | undefined;
  storages: StorageView[];
  previousStorages: StorageView[];
  stats: Stats;
  previousStats: Stats;
  /** The error that prevented recording events. */
  error?: Error;
}

export function readResult(query: Query, limit = MAX_LISTED_ROWS): QueryResult {
  try {
    return query.peek(limit);
  } catch (error) {
    return { time: null, rows: [], size: 0, error: error as Error };
  }
}

/** Whether the window has a SLIDE or is a session, and so does not report at each arrival. */
export function isPeriodic(window: WindowView): boolean {
  return window.slide !== null || isSession(window);
}

export function isSession(window: WindowView): boolean {
  return window.kind === "session";
}

/** Returns the windows that are collecting tuples for future reports. */
export function getOpenExtents(window: WindowView): Extent[] {
  return isSession(window) ? window.sessions : window.slide === null ? [] : [window];
}

/** Lists the reports in order of time. Of a window that reported several times, it lists the whole latest result. */
export function listLatestReports({ reports, history }: QuerySnapshot): RecordedReport[] {
  if (!history) return reports;
  return reports
    .flatMap((report) => (report.revision?.isReplaced ? [] : { ...report, rows: report.revision?.rows ?? report.rows }))
    .sort((a, b) => toTimestamp(a.time) - toTimestamp(b.time));
}

/** Lists each extent of `window` once. */
export function listExtents(window: WindowView): Extent[] {
  return [window, window.reported ?? [], window.sessions, window.retained].flat();
}

/** Returns the extent that the current result is computed from: for a periodic window, the last reported one. */
export function getResultExtent(window: WindowView): Extent | null {
  return isPeriodic(window) ? window.reported : window;
}

export function isDistribution(value: Row[string] | undefined): boolean {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

export function readWindows(query: Query, timeline: Timeline, limit = MAX_LISTED_TUPLES): WindowView[] {
  const windows = query.windows(limit);
  for (const window of windows) {
    // No storage holds the tuples of retained windows.
    if (window.retained.length > 0)
      window.tuples = [
        ...new Set(window.retained.flatMap(({ state, tuples }) => (state === "open" ? tuples : []))),
      ].slice(-limit);
    if (!timeline.isUnsorted) continue;
    for (const extent of listExtents(window))
      extent.tuples = extent.tuples.map((sequenceNumber) => timeline.toTupleIndex(sequenceNumber));
  }
  return windows;
}

function readStorages({ engine, timeline }: QueryRunner): StorageView[] {
  return engine.storages(MAX_LISTED_SLOTS).map((storage) => ({
    ...storage,
    slots: storage.slots.map((sequenceNumber) =>
      sequenceNumber === null ? null : timeline.toTupleIndex(sequenceNumber),
    ),
  }));
}

/** Records one query's events and reports. */
class QueryRecorder {
  readonly reports: RecordedReport[] = [];
  readonly expiredTuples: number[] = [];
  readonly #activeMatches = new Map<string, number[]>();
  readonly #isPeriodic: boolean;
  #reportedMatches: number[][] = [];

  constructor(
    private readonly query: Query,
    private readonly timeline: Timeline,
    private readonly lastStep: number,
    private readonly history: WindowHistory | undefined,
  ) {
    this.#isPeriodic = query.windows(0).some(isPeriodic);
    history?.clearRevisions();
  }

  recordEvent(event: EngineEvent, step: number): void {
    if (event.type === "match") this.#activeMatches.set(event.tuples.join(), event.tuples);
    else if (event.type === "unmatch") this.#activeMatches.delete(event.tuples.join());
    else if (event.type === "expire" && step === this.lastStep)
      this.expiredTuples.push(this.timeline.toTupleIndex(event.tuple));
  }

  /** Returns the cost of reading the window, against `HISTORY_BUDGET`. */
  recordReport(report: Report, step: number): number {
    const { query, timeline, history } = this;
    // `history` has the tuples of recent windows, and one tuple identifies the lane of an older session.
    const limit = history ? 1 : MAX_LISTED_TUPLES;
    const [window] =
      this.#isPeriodic || step > this.lastStep - RECENT_STEP_COUNT ? readWindows(query, timeline, limit) : [];
    const extent = window ? getResultExtent(window) : null;
    const revision = history?.recordReport(query, report, step, extent, readResult(query, HISTORY_BUDGET).rows);
    this.reports.push({ ...report, step, extent, revision });
    if (this.#isPeriodic) this.#reportedMatches = [...this.#activeMatches.values()];
    const isRevision = history && report.timing !== "on-time";
    return isRevision ? Math.min((extent?.size ?? 0) * REVISED_TUPLE_COST, HISTORY_BUDGET / 5) : 0;
  }

  get matches(): number[][] {
    const matches = this.#isPeriodic ? this.#reportedMatches : [...this.#activeMatches.values()];
    return matches.map((sequenceNumbers) =>
      sequenceNumbers.map((sequenceNumber) => this.timeline.toTupleIndex(sequenceNumber)),
    );
  }
}

export interface SnapshotOptions {
  /** The number of steps of history to record, within `HISTORY_BUDGET`. */
  historySteps: number;
  /** Whether to track matching tuples, which costs several events per step. */
  hasMatches: boolean;
  /** For each query, whether it judges lateness by window. */
  isByWindow: boolean[];
  /** The number of steps for which the windows of such a query are recorded. */
  windowHistorySteps: number;
  /** An event time to advance to after the step. */
  targetTime?: number | undefined;
}

export function computeSnapshot(replay: Replay<QueryRunner>, step: number, options: SnapshotOptions): StepSnapshot {
  const { historySteps, hasMatches, isByWindow, windowHistorySteps, targetTime } = options;
  let historyStart = Math.max(0, step - historySteps);
  return replay.withCopy(historyStart, (runner): StepSnapshot => {
    const { engine, timeline } = runner;
    const { queries } = engine;
    const recorders = new Map<number, QueryRecorder>();
    const eventTimes = new Map<number, number>();
    const unsubscribers: (() => void)[] = [];
    const histories = isByWindow.map((hasHistory) => (hasHistory ? new WindowHistory() : undefined));
    let historyCost = 0;
    const recordWindows = () => {
      const age = step - runner.step;
      for (const [index, history] of histories.entries()) {
        if (history && age <= (history.isFull ? 1 : windowHistorySteps))
          history.recordWindows(runner.step, readWindows(runner.getQuery(index), timeline)[0] as WindowView);
      }
    };
    const advanceToStep = (targetStep: number) => {
      runner.advanceToStep(targetStep);
      if (targetStep > 0) eventTimes.set(targetStep, runner.eventTime);
      recordWindows();
    };
    const unsubscribeAll = () => {
      for (const unsubscribe of unsubscribers.splice(0)) unsubscribe();
    };
    const observeEvents = () => {
      const unsubscribe = engine.observe((event) => {
        historyCost += EVENT_COST;
        if ("query" in event) recorders.get(event.query)?.recordEvent(event, runner.step);
      });
      unsubscribers.push(unsubscribe);
    };
    const subscribeWithinBudget = (stepCount: number) => {
      for (const [index, query] of queries.entries())
        recorders.set(query.id, new QueryRecorder(query, timeline, step, histories[index]));
      if (!stepCount || stepCount * sum(queries, (query) => readResult(query, 0).size) > HISTORY_BUDGET) return false;
      historyCost = 0;
      for (const query of queries) {
        const unsubscribe = query.subscribe((report) => {
          historyCost += report.rows.length || 1;
          // One step across a long gap in time can emit a million reports.
          if (historyCost > 2 * HISTORY_BUDGET) unsubscribeAll();
          else historyCost += recorders.get(query.id)?.recordReport(report, runner.step) ?? 0;
        });
        unsubscribers.push(unsubscribe);
      }
      if (hasMatches) observeEvents();
      return true;
    };
    advanceToStep(historyStart);
    let isListening = subscribeWithinBudget(step - historyStart);
    while (isListening && runner.step < step - 1) {
      advanceToStep(runner.step + 1);
      isListening = historyCost < HISTORY_BUDGET;
    }
    if (!isListening && step > 0) {
      unsubscribeAll();
      while (runner.step < step - 1) advanceToStep(timeline.hasWatermark ? runner.step + 1 : step - 1);
      historyStart = subscribeWithinBudget(Math.min(historySteps, 1)) ? runner.step : step;
    }
    const before = queries.map((query) => readWindows(query, timeline));
    const [previousStorages, previousStats] = [readStorages(runner), engine.stats()];
    if (historyStart < step && !hasMatches) observeEvents();
    advanceToStep(step);
    if (targetTime !== undefined) {
      engine.advanceTo(timeline.toEngineTime(targetTime));
      recordWindows();
    }
    if (historyStart < step && unsubscribers.length === 0) {
      subscribeWithinBudget(0);
      historyStart = step;
    }
    const eventTime = targetTime ?? eventTimes.get(step) ?? timeline.getMaxTime(0);
    return {
      step,
      historyStart,
      eventTime,
      previousEventTime: eventTimes.get(step - 1) ?? eventTime,
      eventTimes,
      queries: queries.map((query, index): QuerySnapshot => {
        const { reports, expiredTuples, matches } = recorders.get(query.id) as QueryRecorder;
        const windows = readWindows(query, timeline);
        return {
          windows,
          before: before[index] as WindowView[],
          current: readResult(query),
          reports,
          expiredTuples,
          matches,
          history: histories[index],
        };
      }),
      focusQuery: isByWindow.includes(true) ? isByWindow.indexOf(true) : undefined,
      storages: readStorages(runner),
      stats: engine.stats(),
      previousStorages,
      previousStats,
    };
  });
}
