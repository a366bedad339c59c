// The whole input series and every result, downsampled for drawing.

import type { Interval } from "../../draw/scale.js";
import type { Query } from "../../lib/engine/query.js";
import type { Report, Timing, Value } from "../../lib/engine/types.js";
import { findColumn, type Table } from "../../table/columns.js";
import { type Job, runSliced } from "../../tasks/slices.js";
import type { QueryExecution } from "./execution.js";
import { formatValue, isPlottable } from "./format.js";
import type { QueryStatistics } from "./layout-statistics.js";
import type { QueryRunner } from "./runner.js";
import { formatSeriesName, getPlotGroups, MAX_SERIES, type Plot } from "./series.js";
import { isPeriodic, readResult } from "./snapshot.js";

const BUCKET_COUNT = 1024;
/** A query that would report more rows than this is sampled once per bucket. */
const MAX_REPORTED_ROWS = 5e6;
/** An input of up to this many steps is processed synchronously. */
const MAX_SYNCHRONOUS_STEPS = 5000;
const REDRAW_INTERVAL_MS = 120;

/** The minimum and maximum value in each time bucket, with their times. */
export class DownsampledSeries {
  readonly minima = new Float64Array(BUCKET_COUNT).fill(Infinity);
  readonly maxima = new Float64Array(BUCKET_COUNT).fill(-Infinity);
  readonly #minimumTimes = new Float64Array(BUCKET_COUNT);
  readonly #maximumTimes = new Float64Array(BUCKET_COUNT);
  count = 0;

  constructor(private readonly domain: Interval) {}

  add(time: number, value: unknown): void {
    if (!isPlottable(value)) return;
    const [from, to] = this.domain;
    const bucket = Math.max(0, Math.min(BUCKET_COUNT - 1, Math.floor(((time - from) / (to - from)) * BUCKET_COUNT)));
    this.count++;
    if (value < (this.minima[bucket] as number)) [this.minima[bucket], this.#minimumTimes[bucket]] = [value, time];
    if (value > (this.maxima[bucket] as number)) [this.maxima[bucket], this.#maximumTimes[bucket]] = [value, time];
  }

  get extent(): Interval {
    return [Math.min(...this.minima), Math.max(...this.maxima)];
  }

  /**
   * Merges the buckets into about `columns` intervals, and returns the minimum and maximum point of each, in time
   * order.
   */
  getPoints(columns: number): { low: Interval; high: Interval }[] {
    const bucketsPerPoint = Math.ceil(BUCKET_COUNT / columns);
    const points: { low: Interval; high: Interval }[] = [];
    for (let start = 0; start < BUCKET_COUNT; start += bucketsPerPoint) {
      let low: Interval = [0, Infinity];
      let high: Interval = [0, -Infinity];
      for (let bucket = start; bucket < Math.min(start + bucketsPerPoint, BUCKET_COUNT); bucket++) {
        const [minimum, maximum] = [this.minima[bucket] as number, this.maxima[bucket] as number];
        if (minimum < low[1]) low = [this.#minimumTimes[bucket] as number, minimum];
        if (maximum > high[1]) high = [this.#maximumTimes[bucket] as number, maximum];
      }
      if (low[1] <= high[1]) points.push({ low, high });
    }
    return points;
  }
}

export interface ResultSeries {
  plot: Plot;
  name: string;
  key: string;
  column: number;
  series: DownsampledSeries;
}

/** Rows by column, with the time of each. */
interface ReportColumns {
  times: ArrayLike<unknown>;
  timings?: Timing[];
  columns: Record<string, ArrayLike<Value | undefined>>;
}

function toReportColumns({ time, rows }: Report, names: string[]): ReportColumns {
  const columns = Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
  return { times: rows.map(() => time), columns };
}

/** Caches the input's series by table, since resizing a window does not change it. */
const inputSeriesCache = new WeakMap<Table, { id: string; series: DownsampledSeries }>();

/** Runs the input again in the background, and downsamples every report. */
export class Overview {
  domain: Interval;
  /** The values of the first stream that has numbers. */
  data: { stream: number; series: DownsampledSeries } | undefined;
  readonly results = new Map<string, ResultSeries>();
  /** Incremented whenever there is new data to draw. */
  version = 0;
  isDone = false;
  readonly lastStep: number;
  readonly #abortController = new AbortController();

  constructor(
    private readonly execution: QueryExecution,
    redraw: () => void,
  ) {
    const { timeline, firstStep } = execution;
    this.lastStep = timeline.stepCount;
    const from = firstStep > 0 ? timeline.getMaxTime(firstStep) : timeline.spacing.earliestTime;
    const to = timeline.getMaxTime(timeline.stepCount);
    this.domain = from < to ? [from, to] : [from - timeline.spacing.gap, from + timeline.spacing.gap];
    let lastDrawTime = performance.now();
    const requestRedraw = () => {
      if (!this.isDone && performance.now() < lastDrawTime + REDRAW_INTERVAL_MS) return;
      lastDrawTime = performance.now();
      this.version++;
      redraw();
    };
    const job = runSliced(
      this.#build(),
      this.#abortController.signal,
      requestRedraw,
      timeline.isLive || timeline.stepCount <= MAX_SYNCHRONOUS_STEPS ? Infinity : 0,
    );
    // The promise rejects only on `dispose`.
    job?.then(requestRedraw, () => {});
  }

  dispose(): void {
    this.#abortController.abort();
  }

  *#build(): Job {
    yield* this.#downsampleInput();
    const runner = this.execution.createRunner();
    try {
      yield* this.#downsampleResults(runner);
    } catch {
      // A query that exceeds a limit stops, and its line ends there. The other panels show the error.
    }
    this.isDone = true;
  }

  *#downsampleInput(): Job {
    const { timeline, labels, firstStep } = this.execution;
    const columns = timeline.streams.map(({ table }, stream) => findColumn(table, labels.valueColumns[stream] ?? ""));
    const stream = columns.findIndex((column) => column?.type === "number");
    const column = columns[stream];
    if (column?.type !== "number") return;
    if (timeline.isLive) {
      this.data = { stream, series: new DownsampledSeries(this.domain) };
      for (let tuple = firstStep; tuple < timeline.length; tuple++) {
        if (timeline.getStreamIndex(tuple) === stream)
          this.data.series.add(timeline.getTime(tuple), timeline.getCell(tuple, column.name));
      }
      return;
    }
    const table = timeline.getTable(stream);
    const id = JSON.stringify([column.name, timeline.streams[stream]?.time, this.domain]);
    const cacheEntry = inputSeriesCache.get(table);
    const series = cacheEntry?.id === id ? cacheEntry.series : new DownsampledSeries(this.domain);
    this.data = { stream, series };
    if (series === cacheEntry?.series) return;
    for (let row = 0; row < table.length; row++) {
      series.add(timeline.getTime(timeline.getTupleIndex(stream, row)), column.values[row]);
      if (row % 8192 === 8191) yield;
    }
    inputSeriesCache.set(table, { id, series });
  }

  *#downsampleResults(runner: QueryRunner): Job {
    const { timeline, statistics } = this.execution;
    const stepCount = timeline.stepCount - runner.step;
    const sampledQueries: [Plot, Query][] = [];
    for (const plot of getPlotGroups(this.execution).flat()) {
      const [query, { maxRowCount, windows }] = [
        runner.getQuery(plot.query),
        statistics.queries[plot.query] as QueryStatistics,
      ];
      if (!windows.some(isPeriodic) && maxRowCount * stepCount > MAX_REPORTED_ROWS) sampledQueries.push([plot, query]);
      else
        query.subscribeColumns(
          (reports) => this.#recordReports(plot, reports),
          () => {},
        );
    }
    const sampleInterval = sampledQueries.length > 0 ? Math.ceil(stepCount / BUCKET_COUNT) : Infinity;
    let lastSampleStep = 0;
    for (const step of runner.runChunks(sampleInterval)) {
      yield;
      if (step - lastSampleStep < sampleInterval) continue;
      lastSampleStep = step;
      for (const [plot, query] of sampledQueries)
        this.#recordReports(plot, toReportColumns(readResult(query), [...plot.keys, ...plot.columns]));
    }
  }

  #recordReports(plot: Plot, { times, timings, columns }: ReportColumns): void {
    const formatKey = (row: number) => plot.keys.map((name) => formatValue(columns[name]?.[row])).join(", ");
    for (const [column, name] of plot.columns.entries()) {
      const [values, seriesByKey] = [columns[name], new Map<unknown, DownsampledSeries | undefined>()];
      // A single key column is looked up by raw value, to avoid formatting it for every row.
      const singleKeyColumn = plot.keys.length === 1 ? columns[plot.keys[0] as string] : undefined;
      for (let row = 0; row < times.length; row++) {
        if (timings?.[row] === "early") continue;
        const id = singleKeyColumn ? singleKeyColumn[row] : plot.keys.length > 0 && formatKey(row);
        if (!seriesByKey.has(id)) seriesByKey.set(id, this.#getSeries(plot, formatKey(row), column));
        seriesByKey.get(id)?.add(Number(times[row]), values?.[row]);
      }
    }
  }

  #getSeries(plot: Plot, key: string, column: number): DownsampledSeries | undefined {
    const id = `${plot.query} ${column} ${key}`;
    if (!this.results.has(id) && (!key || this.results.size < MAX_SERIES)) {
      const name = formatSeriesName(plot, key, plot.columns[column] as string);
      this.results.set(id, { plot, name, key, column, series: new DownsampledSeries(this.domain) });
    }
    return this.results.get(id)?.series;
  }
}
