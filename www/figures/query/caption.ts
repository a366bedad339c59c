import { formatCount, ROUNDED_MARK } from "../../draw/format.js";
import type { Report } from "../../lib/engine/types.js";
import { toTimestamp } from "../../lib/precise-date.js";
import { computeDrift, formatAllDigits } from "./drift.js";
import type { QueryExecution } from "./execution.js";
import { appendUnit, formatQueryName, formatTime, formatValue, truncateText } from "./format.js";
import type { QueryStatistics } from "./layout-statistics.js";
import type { Messages } from "./messages.js";
import { isPeriodic, type StepSnapshot } from "./snapshot.js";
import { getReleaseStep } from "./tuple-status.js";
import { WindowCaption } from "./window-caption.js";

const MAX_NAMED_ITEMS = 3;
/** A result of several rows is listed in full if it takes at most this many characters. */
const MAX_RESULT_LENGTH = 48;

function formatTupleName({ timeline, labels }: QueryExecution, tuple: number): string {
  return appendUnit(
    truncateText(labels.formatLabel(tuple), 210),
    timeline.streams[timeline.getStreamIndex(tuple)]?.unit,
  );
}

function describeArrival(execution: QueryExecution, snapshot: StepSnapshot, messages: Messages): string[] {
  const { timeline } = execution;
  const { step, eventTime, previousEventTime } = snapshot;
  const formatEventTime = (time: number) => formatTime(time, timeline.showsDates);
  if (timeline.isEndStep(step)) return [messages.ends];
  if (step > timeline.length) return [messages.advances(formatEventTime(timeline.getMaxTime(step)))];
  const tuple = step - 1;
  const [name, time] = [formatTupleName(execution, tuple), timeline.getTime(tuple)];
  const { focusQuery, queries } = snapshot;
  if (focusQuery !== undefined) {
    const subject = messages.tupleFrom(name, formatEventTime(time));
    const formatName = (query: number) => formatQueryName(query, queries.length);
    const otherDrops = [...queries.keys()].filter((query) => query !== focusQuery && timeline.isLate(tuple, query));
    return [
      messages.inQuery(
        formatName(focusQuery),
        new WindowCaption(execution, snapshot, focusQuery, messages).describeArrival(subject),
      ),
      otherDrops.length > 0 ? messages.droppedBy(otherDrops.map(formatName)) : "",
      eventTime > previousEventTime ? messages.watermarkMoves(formatEventTime(eventTime), "") : "",
    ];
  }
  if (!timeline.hasWatermark) return [messages.arrives(name, formatEventTime(time))];
  if (timeline.isLate(tuple)) return [messages.arrivesLate(name, formatEventTime(time), formatEventTime(eventTime))];
  const isNewlyPassed = (otherTime: number) => otherTime > previousEventTime && otherTime <= eventTime;
  const releasedTuples = [...snapshot.eventTimes.keys()]
    .map((earlierStep) => earlierStep - 1)
    .filter((otherTuple) => otherTuple < tuple && isNewlyPassed(timeline.getTime(otherTuple)))
    .filter((otherTuple) => getReleaseStep(timeline, snapshot, otherTuple) === step);
  const releasedText =
    releasedTuples.length > MAX_NAMED_ITEMS
      ? messages.tuples(formatCount(releasedTuples.length))
      : releasedTuples.length > 0
        ? messages.named(releasedTuples.map((otherTuple) => formatTupleName(execution, otherTuple)))
        : "";
  return [
    (time > eventTime ? messages.arrivesHeld : messages.arrivesCounted)(name, formatEventTime(time)),
    eventTime > previousEventTime ? messages.watermarkMoves(formatEventTime(eventTime), releasedText) : "",
  ];
}

/** One sentence for each window that tuples left. If there are several windows, it names the query and the stream. */
function describeExpirations(execution: QueryExecution, { queries }: StepSnapshot, messages: Messages): string[] {
  const { timeline } = execution;
  return queries.flatMap(({ windows, expiredTuples }, index) => {
    // A periodic window evicts tuples before its next report, while the figure still shows the previous one.
    if (windows.some(isPeriodic)) return [];
    return timeline.streams.flatMap(({ name }, stream) => {
      const tuples = [...new Set(expiredTuples)].filter((tuple) => timeline.getStreamIndex(tuple) === stream);
      const windowName = messages.windowName(formatQueryName(index, queries.length), windows.length > 1 ? name : "");
      if (tuples.length > MAX_NAMED_ITEMS) return messages.leaveMany(formatCount(tuples.length), windowName);
      const names = tuples.map((tuple) => formatTupleName(execution, tuple));
      return names.length > 0 ? messages.leave(names, windowName) : [];
    });
  });
}

function formatResult(
  execution: QueryExecution,
  statistics: QueryStatistics,
  { rows }: Pick<Report, "rows">,
  messages: Messages,
): string {
  const cells = Object.entries(rows[0] ?? {});
  if (rows.length !== 1 || cells.length > MAX_NAMED_ITEMS) {
    const rowTexts = rows.slice(0, MAX_RESULT_LENGTH).map((row) =>
      Object.values(row)
        .map((value) => formatValue(value))
        .join(", "),
    );
    const listText = cells.length === 1 ? `${cells[0]?.[0]} = ${rowTexts.join(", ")}` : `(${rowTexts.join("), (")})`;
    return rows.length > 0 && listText.length <= MAX_RESULT_LENGTH ? listText : messages.rows(formatCount(rows.length));
  }
  return cells
    .map(([column, value]) => {
      const valueText =
        value === null
          ? "null"
          : appendUnit(truncateText(formatValue(value), 160), execution.labels.getUnit(statistics, column));
      return `${truncateText(column, 160)} = ${valueText}`.replace(`= ${ROUNDED_MARK}`, `${ROUNDED_MARK} `);
    })
    .join(", ");
}

function describeReports(execution: QueryExecution, snapshot: StepSnapshot, messages: Messages): string[] {
  const { step, queries, focusQuery } = snapshot;
  const sentences = queries.flatMap(({ reports, windows, history }, index) => {
    const [name, statistics] = [
      formatQueryName(index, queries.length),
      execution.statistics.queries[index] as QueryStatistics,
    ];
    if (history) {
      return new WindowCaption(execution, snapshot, index, messages)
        .describeWindows((rows) => formatResult(execution, statistics, { rows }, messages))
        .map((sentence) => messages.inQuery(name, sentence));
    }
    const stepReports = reports.filter((report) => report.step === step);
    const results = stepReports.slice(-2).map((report) => {
      const result = formatResult(execution, statistics, report, messages);
      const showsTime = report.time !== null && (windows.some(isPeriodic) || stepReports.length > 1);
      return showsTime
        ? messages.forTime(result, formatTime(toTimestamp(report.time), execution.timeline.showsDates))
        : result;
    });
    if (stepReports.length > 2)
      return messages.reportMany(name, formatCount(stepReports.length), results.at(-1) as string);
    return stepReports.length > 0 ? messages.report(name, results) : [];
  });
  return sentences.length > 0 || execution.timeline.hasWatermark || focusQuery !== undefined
    ? sentences
    : [messages.noReport];
}

/** Describes the step: the arrival, the expired tuples, and each query's reports. */
export function describeStep(
  execution: QueryExecution,
  snapshot: StepSnapshot,
  messages: Messages,
  formatError: (error: Error) => string,
): string {
  if (snapshot.step === 0) return execution.timeline.isLive ? messages.liveStart : messages.start;
  const outcomeSentences =
    snapshot.historyStart === snapshot.step
      ? [snapshot.error && formatError(snapshot.error)]
      : [...describeExpirations(execution, snapshot, messages), ...describeReports(execution, snapshot, messages)];
  return [...describeArrival(execution, snapshot, messages), ...outcomeSentences].filter(Boolean).join(messages.space);
}

/** States the running total of the drift panel. */
export function describeDrift(execution: QueryExecution, snapshot: StepSnapshot, messages: Messages): string {
  const drift = snapshot.step > 0 && computeDrift(execution, snapshot);
  return drift ? messages.drift(formatAllDigits(drift.runningTotal), drift.error ? formatValue(drift.error) : "") : "";
}

/** States the results that the user fetched at `snapshot`. */
export function describeFetch(
  execution: QueryExecution,
  { queries, eventTime }: StepSnapshot,
  messages: Messages,
): string {
  const results = queries.map(({ current }, index) =>
    formatResult(execution, execution.statistics.queries[index] as QueryStatistics, current, messages),
  );
  return messages.fetchedAt(results.join("; "), formatTime(eventTime, execution.timeline.showsDates));
}
