// The history of a query that judges lateness by window: its retained windows by step, and its revised reports.

import { sum } from "d3-array";
import type { Query } from "../../lib/engine/query.js";
import type { Report, RetainedWindow, Row, Session, WindowView } from "../../lib/engine/types.js";
import { describeQuery } from "../../lib/language/index.js";
import { toTimestamp } from "../../lib/precise-date.js";

/** The limit on the tuples that the history of one query lists. */
const MAX_RECORDED_TUPLES = 20_000;

/** A `RetainedWindow` with its bounds as timestamps. */
export interface WindowState extends Pick<RetainedWindow, "size" | "tuples"> {
  from: number;
  to: number;
  /** The values of PARTITION BY, as JSON. */
  key: string;
  state: "open" | "retained";
}

/** One report of a window, linked to those that it replaces. */
export interface Revision extends Pick<WindowState, "from" | "to" | "key"> {
  step: number;
  timing: Report["timing"];
  /** The window's whole result. The report itself may have only the group that changed. */
  rows: Row[];
  /** The previous report of the window, or of each session that merged into it. */
  replaced: Revision[];
  isReplaced: boolean;
}

export type Bounds = Pick<WindowState, "from" | "to" | "key">;

export const isSameWindow = (a: Bounds, b: Bounds) => a.key === b.key && a.from === b.from && a.to === b.to;

export const containsWindow = (outer: Bounds, inner: Bounds) =>
  outer.key === inner.key && outer.from <= inner.from && inner.to <= outer.to;

function toWindowStates({ retained }: WindowView): WindowState[] {
  return retained.map(({ from, to, key, state, size, tuples }) => ({
    from: toTimestamp(from),
    to: toTimestamp(to),
    key: JSON.stringify(key),
    state: state === "open" ? state : "retained",
    size,
    tuples,
  }));
}

export class WindowHistory {
  /** The windows after each recorded step, in ascending order of step. */
  readonly windowsByStep = new Map<number, WindowState[]>();
  readonly revisions: Revision[] = [];
  readonly #latestRevisions = new Map<string, Revision>();
  /** Both maps identify a window by its `key` and its end. */
  readonly #tuplesByWindow = new Map<string, number[]>();
  #recordedTupleCount = 0;

  get isFull(): boolean {
    return this.#recordedTupleCount > MAX_RECORDED_TUPLES;
  }

  recordWindows(step: number, window: WindowView): void {
    const states = toWindowStates(window);
    // The recorded steps must be consecutive.
    if (!this.windowsByStep.has(step - 1)) this.windowsByStep.clear();
    this.windowsByStep.set(step, states);
    for (const { key, to, tuples } of states) this.#tuplesByWindow.set(key + to, tuples);
    this.#recordedTupleCount += sum(states, ({ size }) => size);
  }

  /** Call it when reports have been missed, so that none is linked to an outdated one. */
  clearRevisions(): void {
    this.revisions.length = 0;
    this.#latestRevisions.clear();
  }

  /** `lastReported` is the window that `query` reported last, and `lastRows` is its whole result. */
  recordReport(
    query: Query,
    report: Report,
    step: number,
    lastReported: WindowView["reported"],
    lastRows: Row[],
  ): Revision {
    const { from, to, key: keyValues = [] } = lastReported as Session;
    const [end, key] = [toTimestamp(report.time), JSON.stringify(keyValues)];
    const replacedEnds = new Set([...(report.replaces ?? []).map(({ end }) => toTimestamp(end)), end]);
    const replaced = [...replacedEnds].flatMap((replacedEnd) => this.#latestRevisions.get(key + replacedEnd) ?? []);
    for (const revision of replaced) {
      revision.isReplaced = true;
      this.#latestRevisions.delete(key + revision.to);
    }
    // A tuple changes all of its hopping windows before the first of their reports is delivered.
    const offset = end - toTimestamp(to);
    const rows = offset === 0 ? lastRows : applyReport(query, replaced[0]?.rows ?? [], report);
    const revision = {
      from: toTimestamp(from) + offset,
      to: end,
      key,
      step,
      timing: report.timing,
      rows,
      replaced,
      isReplaced: false,
    };
    this.#latestRevisions.set(key + end, revision);
    this.revisions.push(revision);
    return revision;
  }

  /** Returns the tuples of the window with `bounds`, at the last recorded step that has it. */
  findTuples(bounds: Omit<Bounds, "from">): number[] | undefined {
    return this.#tuplesByWindow.get(bounds.key + bounds.to);
  }
}

/** Returns `previousRows` with the groups that `report` changed. */
function applyReport(query: Query, previousRows: Row[], { rows, timing }: Report): Row[] {
  const { columns, isOrdered, limit } = describeQuery(query.text);
  if (timing === "on-time" || isOrdered || limit !== null) return rows;
  const isAggregated = (name: string) => columns.some((column) => column.name === name && column.isAggregated);
  const getGroupKey = (row: Row) => JSON.stringify(Object.entries(row).filter(([name]) => !isAggregated(name)));
  return [...new Map([...previousRows, ...rows].map((row) => [getGroupKey(row), row])).values()];
}
