// One query over an exercise's streams. Every answer about windows is read from its results.

import { max, range, sort } from "d3-array";
import type { Engine } from "../../lib/engine/engine.js";
import type { Query } from "../../lib/engine/query.js";
import type { Report, Row } from "../../lib/engine/types.js";
import { quoteName } from "../../lib/language/index.js";
import type { QueryDescription, WindowDescription } from "../../lib/language/types.js";
import type { Closed } from "../../lib/time.js";
import { type Column, encodeTextColumn } from "../../table/columns.js";
import { writeInput } from "../query/attributes.js";
import { formatDuration, formatTime, formatTimeOfDay, formatValue } from "../query/format.js";
import type { QueryInput, QuerySpec, StreamInput } from "../query/input.js";
import { QueryRunner } from "../query/runner.js";
import { createTimeline, describeQueries } from "../query/setup.js";
import { readWindows } from "../query/snapshot.js";
import type { Timeline } from "../query/timeline.js";
import { formatExactNumber, type LocalizedString } from "./labels.js";

/** The maximum number of tuples that a student chooses among or computes a result from. */
export const MAX_CHOICES = 12;
/** A figure may round a value that has more characters than this. */
export const MAX_EXACT_LABEL_LENGTH = 4;
/** A figure on a phone may omit the labels of more tuples than this. */
export const MAX_VISIBLE_TUPLES = 7;
const DAY_MS = 864e5;

/** Creates a stream with the time column `t`, labelled by its last column unless `value` names another. */
export function createStream(
  name: string,
  valuesByColumn: Record<string, number[] | string[]>,
  value?: string,
): StreamInput {
  const columns = Object.entries(valuesByColumn).map(
    ([name, values]): Column =>
      typeof values[0] === "number"
        ? { name, type: "number", values: Float64Array.from(values as number[]) }
        : encodeTextColumn(name, values as string[]),
  );
  const rowCount = Object.values(valuesByColumn)[0]?.length ?? 0;
  return {
    name,
    table: { length: rowCount, columns },
    time: valuesByColumn.t ? "t" : null,
    value: value ?? columns.at(-1)?.name,
  };
}

/** The configuration and step of the figure that illustrates a question. */
export interface FigureState {
  figure: "models" | "query" | "algorithm";
  attributes: Record<string, string>;
  /** The parsed form of `attributes`, so that the data is not parsed twice. */
  input?: QueryInput;
  panels: string[];
  /** The number of arrivals before the question is asked. */
  step: number;
  /** The number of further arrivals that the answer plays. Default 1. */
  arrivals?: number;
}

/** The query's output and state after one arrival. */
export interface ArrivalResult {
  reports: Report[];
  /** The whole result. */
  rows: Row[];
  /** The tuples in each window. */
  windowTuples: number[][];
  /** The tuples that `rows` comes from. A periodic window has moved on since its last report. */
  resultTuples: number[];
}

export class Scenario {
  readonly timeline: Timeline;
  readonly description: QueryDescription;
  #magnitude: number | undefined;
  #arrivalResults: ArrivalResult[] | undefined;

  /** The input has one query. */
  constructor(readonly input: QueryInput) {
    this.timeline = createTimeline(input);
    // An exercise's streams are short, so the job runs synchronously.
    Array.from(this.timeline.prepare());
    this.description = describeQueries(input)[0] as QueryDescription;
  }

  get query(): QuerySpec {
    return this.input.queries[0] as QuerySpec;
  }

  get window(): WindowDescription {
    return this.description.windows[0] as WindowDescription;
  }

  /** The text of the first window, without the brackets. */
  get windowText(): string {
    const [start, end] = this.window.span ?? [0, 0];
    return this.query.text.slice(start + 1, end - 1).trim();
  }

  /** Returns the width or slide of the first window, in the timestamps' unit. */
  getWindowLength(dimension: "width" | "slide"): number {
    const { value = Number.NaN, unit = null } = this.window[dimension] ?? {};
    return unit ? value / this.timeline.unitMs : value;
  }

  /** Pushes each tuple before `end` in turn, and yields the reports that it caused. */
  *replay(
    onEngineCreated?: (engine: Engine) => void,
    end = this.timeline.length,
  ): Generator<{ reports: Report[]; query: Query }> {
    const runner = QueryRunner.create(this.input, this.timeline);
    const query = runner.getQuery(0);
    onEngineCreated?.(runner.engine);
    for (const reports of runner.collectReports(1, end)) yield { reports, query };
  }

  /** One for each tuple. */
  get arrivalResults(): ArrivalResult[] {
    const { timeline } = this;
    this.#arrivalResults ??= Array.from(this.replay(), ({ reports, query }): ArrivalResult => {
      const windows = readWindows(query, timeline, timeline.length);
      return {
        reports,
        rows: query.current().rows,
        windowTuples: windows.map(({ tuples }) => tuples),
        resultTuples: windows.flatMap(({ slide, reported, tuples }) => (slide ? (reported?.tuples ?? []) : tuples)),
      };
    });
    return this.#arrivalResults;
  }

  /** Whether the query rejects `tuple` as late. The timeline records that while `arrivalResults` is computed. */
  isLate(tuple: number): boolean {
    return tuple < this.arrivalResults.length && this.timeline.isLate(tuple);
  }

  getResultAfter(tuple: number): ArrivalResult {
    return (
      this.arrivalResults[tuple] ?? {
        reports: [],
        rows: [],
        resultTuples: [],
        windowTuples: this.description.windows.map(() => []),
      }
    );
  }

  /** The same streams under another query. */
  withQuery(text: string, closed = this.query.closed): Scenario {
    return new Scenario({ ...this.input, queries: [{ ...this.query, text, closed }] });
  }

  /** Returns the same query with `allowedLateness`. If that is undefined, lateness is judged by tuple. */
  withLateness(allowedLateness: QuerySpec["allowedLateness"]): Scenario {
    return new Scenario({ ...this.input, queries: [{ ...this.query, allowedLateness }] });
  }

  /** Returns the same query with another first window, to model a student's misreading. */
  withWindow(window: string, closed?: Closed): Scenario {
    const [{ text }, [start, end]] = [this.query, this.window.span ?? [0, 0]];
    return this.withQuery(`${text.slice(0, start)}[${window}]${text.slice(end)}`, closed);
  }

  /** Returns the tuples that `window` on the first stream would contain after `tuple` arrives. */
  computeWindowTuples(window: string, tuple: number, closed?: Closed): number[] {
    return (
      this.withQuery(`SELECT * FROM ${quoteName(this.window.stream)} [${window}]`, closed).getResultAfter(tuple)
        .windowTuples[0] ?? []
    );
  }

  getStream(tuple: number): StreamInput {
    return this.timeline.streams[this.timeline.getStreamIndex(tuple)] as StreamInput;
  }

  formatCell(tuple: number, column: string | undefined): string {
    const cell = this.timeline.getCell(tuple, column);
    return typeof cell === "number" ? formatExactNumber(cell) : formatValue(cell);
  }

  /** Returns the label that the figure draws on `tuple`. */
  formatLabel(tuple: number): string {
    return this.formatCell(tuple, this.getStream(tuple).value);
  }

  /** Formats `time`, without its date if that is the date of every tuple. */
  formatEventTime(time: number): string {
    const { timeline } = this;
    const getDayIndex = (time: number) => Math.floor(time / DAY_MS);
    const isOneDay = range(timeline.length).every(
      (tuple) => getDayIndex(timeline.getTime(tuple)) === getDayIndex(time),
    );
    return (isOneDay ? formatTimeOfDay : formatTime)(time, timeline.showsDates);
  }

  /** Formats a slack or an allowed lateness. */
  formatLength(length: number | string = 0): string {
    return typeof length === "number" && this.timeline.showsDates ? formatDuration(length, true) : String(length);
  }

  formatTupleTime(tuple: number): string {
    return this.formatEventTime(this.timeline.getTime(tuple));
  }

  /** The largest absolute value of the numbers that the query reads, other than times. */
  get magnitude(): number {
    const getCells = (tuple: number) =>
      this.description.fields.map(
        ({ name }) => name !== this.getStream(tuple).time && this.timeline.getCell(tuple, name),
      );
    this.#magnitude ??= max(range(this.timeline.length).flatMap(getCells), (cell) =>
      Number.isFinite(cell) ? Math.abs(cell as number) : 0,
    );
    return this.#magnitude ?? 0;
  }

  /** States the unit of numeric times, if a duration with a unit is compared with them. */
  describeTimeUnit(): LocalizedString[] {
    const { slack, timeUnit = "ms" } = this.input;
    const hasUnit =
      [slack, this.query.allowedLateness].some((length) => typeof length === "string") ||
      this.description.windows.some(({ width, slide }) => width?.unit ?? slide?.unit);
    return hasUnit && !this.timeline.hasDates ? [(messages) => messages.timeUnit(timeUnit)] : [];
  }

  /** States the phase of a periodic window after `step` arrivals, which its length does not determine. */
  describeSchedule(step: number): LocalizedString[] {
    if (!this.window.slide) return [];
    if (this.window.kind === "rows") return [(messages) => messages.arrivalCount(step)];
    const [origin, slide] = [this.query.origin ?? 0, this.getWindowLength("slide")];
    const windowEnd = origin + Math.floor((this.timeline.getTime(step) - origin) / slide) * slide;
    return [(messages) => messages.windowEnd(this.formatEventTime(windowEnd))];
  }

  /** Lists the columns of `tuple` that the query reads and the figure does not show. */
  #listHiddenColumns(tuple: number): string[] {
    const { name: streamName, time, value } = this.getStream(tuple);
    const { fields, windows } = this.description;
    const referencedColumns = fields
      .filter(({ window }) => windows[window]?.stream === streamName)
      .map((field) => field.name);
    return [...new Set(referencedColumns)].filter((column) => column !== time && column !== value);
  }

  /** Formats every field of `tuple` that the query reads, as in `21 (hall, t=4)`. */
  describe(tuple: number): string {
    const columns = this.#listHiddenColumns(tuple);
    // Only a single text value is recognizable without its column name.
    const hiddenValues = columns.map((column) => {
      const isNamed = columns.length > 1 || typeof this.timeline.getCell(tuple, column) !== "string";
      return `${isNamed ? `${column}=` : ""}${this.formatCell(tuple, column)}`;
    });
    return `${this.formatLabel(tuple)} (${[...hiddenValues, `${this.timeline.showsDates ? "" : "t="}${this.formatTupleTime(tuple)}`].join(", ")})`;
  }

  /** Like `describe`, prefixed with the stream's name if there are several streams. */
  describeWithStream(tuple: number): string {
    return `${this.timeline.streams.length > 1 ? `${this.getStream(tuple).name} ` : ""}${this.describe(tuple)}`;
  }

  /** Returns the tuples in any window after `step` arrivals. */
  getWindowTuples(step: number): number[] {
    return [...new Set(this.getResultAfter(step - 1).windowTuples.flat())].sort((a, b) => a - b);
  }

  /**
   * Describes the tuples before `step` that can affect the next `arrivals`, unless the figure shows all their relevant
   * fields.
   */
  describeRecentTuples(step: number, arrivals = 1): string[] {
    const resultTuples = range(step, step + arrivals).flatMap((tuple) => this.getResultAfter(tuple).resultTuples);
    const windowTuples = [...new Set([...this.getWindowTuples(step), ...resultTuples])].filter((tuple) => tuple < step);
    // Exact times cannot be read from an axis.
    const isFullyVisible =
      this.description.windows.every(({ kind, slide }) => kind === "rows" && !slide) &&
      windowTuples.length <= MAX_VISIBLE_TUPLES &&
      windowTuples.every(
        (tuple) =>
          this.#listHiddenColumns(tuple).length === 0 && this.formatLabel(tuple).length <= MAX_EXACT_LABEL_LENGTH,
      );
    if (isFullyVisible) return [];
    const firstTuple = this.window.slide ? Math.min(step, ...windowTuples) : step - windowTuples.length;
    const tuples = new Set([...windowTuples, ...range(Math.max(0, firstTuple - 1), step)]);
    return sort(tuples).map((tuple) => this.describeWithStream(tuple));
  }

  createFigureState(step: number, panels: string[], arrivals = 1): FigureState {
    const attributeEntries = Object.entries(writeInput(this.input)).filter(
      ([name, value]) => value !== null && name !== "model",
    );
    return {
      figure: "query",
      attributes: Object.fromEntries(attributeEntries) as FigureState["attributes"],
      input: this.input,
      panels,
      step,
      arrivals,
    };
  }
}
