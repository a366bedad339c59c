// Describes a step for a query that judges lateness by window.

import { formatCount } from "../../draw/format.js";
import type { Row, WindowView } from "../../lib/engine/types.js";
import type { QueryExecution } from "./execution.js";
import { formatBounds } from "./format.js";
import type { Messages } from "./messages.js";
import { isSession, type StepSnapshot } from "./snapshot.js";
import { containsWindow, type WindowHistory } from "./window-history.js";

const MAX_NAMED_WINDOWS = 2;

export class WindowCaption {
  readonly #history: WindowHistory;
  readonly #hasSessions: boolean;

  constructor(
    private readonly execution: QueryExecution,
    private readonly snapshot: StepSnapshot,
    private readonly query: number,
    private readonly messages: Messages,
  ) {
    this.#history = snapshot.queries[query]?.history as WindowHistory;
    this.#hasSessions = isSession(snapshot.queries[query]?.windows[0] as WindowView);
  }

  /** `subject` names the tuple that arrived in this step. */
  describeArrival(subject: string): string {
    const { execution, snapshot, query, messages } = this;
    const { timeline } = execution;
    const tuple = snapshot.step - 1;
    const [from, to] = timeline.lateTuples.getExpiredWindow(tuple, query);
    if (from !== undefined && to !== undefined) return messages.dropped(subject, this.#formatWindows([{ from, to }]));
    const windows = this.#getWindows(snapshot.step).filter(({ tuples }) => tuples.includes(tuple));
    const [window] = windows;
    if (!window) return timeline.isLate(tuple, query) ? messages.droppedBehind(subject) : messages.joinsNone(subject);
    const names = this.#formatWindows(windows);
    const parts = this.#getWindows(snapshot.step - 1).filter((part) => containsWindow(window, part));
    if (parts.length > 1) return messages.merges(subject, this.#formatWindows(parts), names);
    const retainedWindows = windows.filter(({ state }) => state === "retained");
    if (retainedWindows.length > 0) return messages.joinsLate(subject, this.#formatWindows(retainedWindows));
    const isStraggler = timeline.getTime(tuple) < snapshot.previousEventTime;
    return (isStraggler ? messages.joinsOpen : messages.joins)(subject, names);
  }

  /** Describes the reports of this step, and then the windows that expired. */
  describeWindows(formatRows: (rows: Row[]) => string): string[] {
    const { snapshot, messages } = this;
    const revisions = this.#history.revisions.filter(({ step }) => step === snapshot.step);
    const sentences = revisions.slice(-MAX_NAMED_WINDOWS).map((revision) => {
      const { timing, rows, replaced } = revision;
      const [name, result] = [this.#formatWindows([revision]), formatRows(rows)];
      if (timing === "early") return messages.reportsEarly(name, result);
      return timing === "late" && replaced.length > 0
        ? messages.corrects(
            name,
            result,
            replaced.map(({ rows }) => formatRows(rows)),
          )
        : messages.reportsWindow(name, result);
    });
    if (revisions.length > MAX_NAMED_WINDOWS) sentences.unshift(messages.reportsMany(formatCount(revisions.length)));
    const windows = this.#getWindows(snapshot.step);
    const expiredWindows = this.#getWindows(snapshot.step - 1).filter(
      (previous) => !windows.some((window) => containsWindow(window, previous)),
    );
    // Without allowed lateness, every window expires as it reports.
    if (expiredWindows.length > 0 && this.execution.getAllowedLateness(this.query) > 0)
      sentences.push(messages.expires(this.#formatWindows(expiredWindows), expiredWindows.length));
    return sentences;
  }

  #getWindows(step: number) {
    return this.#history.windowsByStep.get(step) ?? [];
  }

  #formatWindows(windows: { from: number; to: number }[]): string {
    const { showsDates } = this.execution.timeline;
    return windows.length > MAX_NAMED_WINDOWS + 1
      ? this.messages.windowCount(formatCount(windows.length))
      : this.messages.listWindows(windows.map(({ from, to }) => formatBounds(from, to, showsDates, this.#hasSessions)));
  }
}
