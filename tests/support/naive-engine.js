// The meaning of a query, computed afresh from the whole history. It shares no code with the engine.
//
// A query here is { windows: [{ stream, alias, rows | range | session, partitionBy }], slide, closed, origin, output,
// evaluate(matches) }, where a match maps each alias to a tuple.

const isPeer = (window, left, right) =>
  (window.partitionBy ?? []).every((name) => (left[name] ?? null) === (right[name] ?? null));

/** Every session of a history, in the order of their last tuples. */
function computeSessions(window, history) {
  let sessionList = [];
  for (const { tuple } of history) {
    const partitionSession = sessionList.findLast(([first]) => isPeer(window, first, tuple));
    const extendsSession = partitionSession && tuple.t - partitionSession.at(-1).t <= window.session;
    sessionList = extendsSession
      ? [...sessionList.filter((right) => right !== partitionSession), [...partitionSession, tuple]]
      : [...sessionList, [tuple]];
  }
  return sessionList;
}

function getWindowContents(window, closed, history, now) {
  const tuples = history.filter(({ stream }) => stream === window.stream).map(({ tuple }) => tuple);
  if ("range" in window) {
    const isAfterStart = (t) => (closed === "right" ? t > now - window.range : t >= now - window.range);
    return tuples.filter(({ t }) => isAfterStart(t) && (closed === "left" ? t < now : t <= now));
  }
  return tuples.filter(
    (tuple, index) => tuples.slice(index).filter((later) => isPeer(window, tuple, later)).length <= window.rows,
  );
}

function evaluateRelation(query, windowContents) {
  let matches = [{}];
  query.windows.forEach(({ alias }, index) => {
    matches = matches.flatMap((match) => windowContents[index].map((tuple) => ({ ...match, [alias]: tuple })));
  });
  return query.evaluate(matches);
}

/** Text that is the same for equal rows, to nine digits. */
export function computeFingerprint(row) {
  return JSON.stringify(
    Object.entries(row)
      .filter(([, value]) => value !== null)
      .sort(),
    (_, value) => {
      if (value instanceof Map) return [...value].sort();
      return typeof value === "number" ? (Math.abs(value) < 1e-9 ? 0 : value).toPrecision(9) : value;
    },
  );
}

export function normalizeReport(query, { time, rows }) {
  return { time, rows: query.isOrdered ? rows.map(computeFingerprint) : rows.map(computeFingerprint).sort() };
}

/** The rows that are not in every one of `bags`, as a bag difference. */
function subtractCommonRows(rows, ...bags) {
  const remainingBags = bags.map((bag) => bag.map(computeFingerprint));
  return rows.filter((row) => {
    const indices = remainingBags.map((bag) => bag.indexOf(computeFingerprint(row)));
    if (indices.includes(-1)) return true;
    for (const [position, bag] of remainingBags.entries()) bag.splice(indices[position], 1);
    return false;
  });
}

/** Follows one query through steps that are in order of time. */
export class NaiveQuery {
  reports = [];
  #query;
  #history = [];
  #now;
  #lastReport = { time: null, rows: [] };
  #lastContents;
  #arrivalCount = 0;
  #tick;
  #closedSessionCount = 0;

  constructor(query, now = null, isClosed = false) {
    this.#query = query;
    this.#now = now;
    this.#lastContents = query.windows.map(() => []);
    if (now !== null && this.#isTimed()) this.#tick = this.#getFirstTick(now, isClosed);
  }

  get time() {
    return this.#now;
  }

  push(stream, tuple) {
    this.#advanceTime(tuple.t, false);
    const { windows, slide, origin = 0 } = this.#query;
    if (!windows.some((window) => window.stream === stream)) return;
    this.#history.push({ stream, tuple });
    if (this.#hasSessions()) return;
    if (!slide || (!this.#isTimed() && (++this.#arrivalCount - origin) % slide === 0)) this.#emitReport(this.#now);
  }

  advanceTo(time) {
    this.#advanceTime(time, true);
    if (this.#hasSessions()) return;
    const isSame = (tuples, index) =>
      tuples.length === this.#lastContents[index].length &&
      tuples.every((tuple, position) => tuple === this.#lastContents[index][position]);
    if (!this.#query.slide && !this.#getContents(time).every(isSame)) this.#emitReport(time);
  }

  /** Emits the reports still pending at end of stream. */
  end() {
    if (this.#hasSessions()) this.#closeSessions(() => true);
    if (!this.#isTimed() || this.#tick === undefined) return;
    const { windows, slide } = this.#query;
    const isWaiting = (window) =>
      (window.closed ?? this.#query.closed) === "left" &&
      this.#history.some(({ stream, tuple }) => stream === window.stream && tuple.t === this.#tick);
    for (let isFinalReportEmitted = false; ; this.#tick += slide) {
      const windowContents = this.#getContents(this.#tick);
      const hasPendingOutput = (window, index) =>
        windowContents[index].length > 0 && (window.range < Infinity || !isFinalReportEmitted);
      if (!windows.some(isWaiting) && !windows.some(hasPendingOutput)) return;
      isFinalReportEmitted = !windows.some(isWaiting);
      this.#emitTick();
    }
  }

  current(keepTuples = false) {
    const { output, windows, isFilter } = this.#query;
    const isUnbounded = windows.length === 1 && (windows[0].rows ?? windows[0].range) === Infinity;
    if (output === "ISTREAM" && isFilter && isUnbounded && !keepTuples) return this.reports.at(-1) ?? this.#lastReport;
    if (this.#hasSessions()) return this.#lastReport;
    return this.#query.slide
      ? this.#lastReport
      : { time: this.#now, rows: evaluateRelation(this.#query, this.#getContents(this.#now)) };
  }

  #hasSessions() {
    return "session" in this.#query.windows[0];
  }

  #closeSessions(isDue) {
    const [window] = this.#query.windows;
    for (const session of computeSessions(window, this.#history).slice(this.#closedSessionCount)) {
      const time = session.at(-1).t + window.session;
      if (!isDue(time)) return;
      this.#closedSessionCount++;
      this.#emitReport(time, [session]);
    }
  }

  #isTimed() {
    return this.#query.slide && "range" in this.#query.windows[0];
  }

  #getFirstTick(time, isClosed) {
    const { slide, origin = 0 } = this.#query;
    const tick = origin + Math.ceil((time - origin) / slide) * slide;
    return isClosed && tick === time ? tick + slide : tick + 0;
  }

  #advanceTime(time, isClosed) {
    this.#now = time;
    if (this.#hasSessions()) this.#closeSessions((end) => end < time || (isClosed && end === time));
    if (!this.#isTimed()) return;
    this.#tick ??= this.#getFirstTick(time, false);
    for (; this.#tick < time || (isClosed && this.#tick === time); this.#tick += this.#query.slide) {
      this.#emitTick();
    }
  }

  #emitTick() {
    const hasStarted = this.#query.reportEmpty && this.#history[0]?.tuple.t < this.#tick;
    if (hasStarted || [...this.#getContents(this.#tick), ...this.#lastContents].some((tuples) => tuples.length > 0))
      this.#emitReport(this.#tick);
  }

  #getContents(now, history = this.#history) {
    return this.#query.windows.map((window) =>
      getWindowContents(window, window.closed ?? this.#query.closed, history, now),
    );
  }

  #emitReport(time, windowContents = this.#getContents(time)) {
    const { output, slide } = this.#query;
    const [rows, previousRows] = [evaluateRelation(this.#query, windowContents), this.#lastReport.rows];
    let checkpointRows = previousRows;
    if (output !== "RSTREAM" && !slide && this.#lastReport.time !== time) {
      // Times are integers, so nothing happens between this and `time`.
      const history = this.#history.filter(({ tuple }) => tuple.t < time);
      checkpointRows = evaluateRelation(this.#query, this.#getContents(time - 0.5, history));
    }
    const rowsByOutputMode = {
      ISTREAM: subtractCommonRows(rows, previousRows, checkpointRows),
      DSTREAM: subtractCommonRows(previousRows, rows, checkpointRows),
      RSTREAM: rows,
    };
    this.#lastContents = windowContents;
    this.#lastReport = { time, rows };
    this.reports.push({ time, rows: rowsByOutputMode[output] });
  }
}
