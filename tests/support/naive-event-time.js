// The meaning of a query with allowedLateness: each window is a list of tuples. It shares no code with the engine.

const isPeer = (window, left, right) =>
  (window.partitionBy ?? []).every((name) => (left[name] ?? null) === (right[name] ?? null));

/** Follows one query from random-queries.js through tuples in order of arrival. */
export class NaiveEventTimeQuery {
  reports = [];
  /** The retained windows: { start, end, tuples, isReported, reportedBounds, lastArrival }. */
  windows = [];
  #query;
  #options;
  #watermark = -Infinity;
  #isClosed = false;
  #arrivalCount = 0;

  constructor(query, { slack, allowedLateness, emit }) {
    this.#query = query;
    this.#options = { slack, allowedLateness, emit };
  }

  /** Whether the query drops `tuple`. It changes nothing. */
  drops(tuple) {
    const isBehind = tuple.t < this.#watermark || (this.#isClosed && tuple.t === this.#watermark);
    const lastEnd = this.#listBounds(tuple).at(-1)?.end ?? tuple.t;
    return isBehind && this.#hasExpired(lastEnd);
  }

  push(tuple) {
    if (this.drops(tuple)) return;
    this.#arrivalCount++;
    for (const { start, end } of this.#listBounds(tuple)) {
      if (!this.#hasSessions() && this.#hasExpired(end)) continue;
      const parts = this.#hasSessions()
        ? this.#findTouched(tuple)
        : this.windows.filter((window) => window.end === end);
      const window = {
        ...{ start, end, isReported: this.#isComplete(end), lastArrival: this.#arrivalCount },
        tuples: [...parts.flatMap(({ tuples }) => tuples), tuple].sort((left, right) => left.t - right.t),
        reportedBounds: parts.flatMap(({ reportedBounds }) => reportedBounds),
      };
      this.windows = [...this.windows.filter((other) => !parts.includes(other)), window];
      if (window.isReported) this.#emitReport(window, "late", tuple);
      else if (this.#options.emit === "changes") this.#emitReport(window, "early", tuple);
    }
    this.advanceTo(tuple.t - this.#options.slack, false);
  }

  advanceTo(time, isClosed = true) {
    if (time < this.#watermark || (time === this.#watermark && this.#isClosed)) return;
    [this.#watermark, this.#isClosed] = [time, isClosed];
    this.windows.sort((left, right) => left.end - right.end || left.lastArrival - right.lastArrival);
    for (const window of this.windows.filter(({ end, isReported }) => !isReported && this.#isComplete(end))) {
      window.isReported = true;
      this.#emitReport(window, "on-time");
    }
    this.windows = this.windows.filter(({ end, isReported }) => !isReported || !this.#hasExpired(end));
  }

  end() {
    this.advanceTo(Infinity);
  }

  #hasSessions() {
    return "session" in this.#query.windows[0];
  }

  #isComplete(end) {
    return end < this.#watermark || (end === this.#watermark && (this.#isClosed || !this.#hasSessions()));
  }

  #hasExpired(end) {
    return end + this.#options.allowedLateness <= this.#watermark;
  }

  #findTouched(tuple) {
    const [window] = this.#query.windows;
    const isTouched = ({ start, end, tuples }) =>
      isPeer(window, tuples[0], tuple) && start <= tuple.t + window.session && tuple.t <= end;
    return this.windows.filter(isTouched).sort((left, right) => left.start - right.start);
  }

  #listBounds(tuple) {
    const { windows, slide, origin } = this.#query;
    if (this.#hasSessions()) {
      const parts = [...this.#findTouched(tuple), { start: tuple.t, end: tuple.t + windows[0].session }];
      return [{ start: Math.min(...parts.map(({ start }) => start)), end: Math.max(...parts.map(({ end }) => end)) }];
    }
    const ends = Array.from({ length: windows[0].range }, (_, index) => tuple.t + index + 1);
    return ends.filter((end) => (end - origin) % slide === 0).map((end) => ({ start: end - windows[0].range, end }));
  }

  #emitReport(window, timing, tuple) {
    const { start, end } = window;
    const replaces = window.reportedBounds.filter((bounds) => bounds.start !== start || bounds.end !== end);
    window.reportedBounds = [{ start, end }];
    const wholeResult = this.#query.evaluate(window.tuples.map((a) => ({ a })));
    let rows = wholeResult;
    if (tuple && !this.#query.isRanked && replaces.length === 0) {
      const { groupColumn, holds } = this.#query;
      rows = rows.filter(({ k }) => holds({ a: tuple }) && (!groupColumn || k === (tuple[groupColumn] ?? null)));
    }
    this.current = { time: end, rows: wholeResult };
    this.reports.push({ time: end, rows, timing, replaces });
  }
}
