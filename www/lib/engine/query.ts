/// <reference lib="esnext.disposable" preserve="true" />

import {
  checkFunction,
  checkNumber,
  checkOptions,
  checkString,
  createDisposedError,
  createTypeError,
} from "../check.js";
import { decoder } from "./decoder.js";
import { type Channel, type Dispatcher, type Listener, ListenerList } from "./dispatcher.js";
import { type Core, sendRow } from "./encoder.js";
import { iterateReports } from "./iterator.js";
import { toPropertyKey } from "./properties.js";
import { type ResultSchema, readReport } from "./results.js";
import type { ColumnReports, Field, FlinkOptions, Report, Row, WindowView } from "./types.js";

/** How many tuples, rows or slots a view lists by default. @internal */
export const DEFAULT_VIEW_LIMIT = 256;

/** The metadata that Rust returns for a new query, with its text. @internal */
export interface QueryDefinition extends ResultSchema {
  id: number;
  text: string;
  fields: [stream: string, name: string][];
}

/** The periodic window that ends at `origin + index * slide`. @internal */
export interface WindowBounds {
  index: number;
  from: number;
  to: number;
}

/** A continuous query. `R` is the type of its rows. Get one from `Engine.query`. */
export class Query<R = Row> {
  static readonly name: string = "Query";
  /** Identifies the query in events. */
  readonly id: number;
  readonly text: string;
  /** The names of the result's columns, or `null` for `*`. */
  readonly columns: readonly string[] | null;
  /** The fields that the query references. */
  readonly fields: readonly { stream: string; name: string }[];
  readonly #dispatcher: Dispatcher;
  readonly #channel: QueryChannel;

  /** @internal */
  constructor(dispatcher: Dispatcher, definition: QueryDefinition) {
    const { id, text, names, aliases, hasTimings, fields } = definition;
    this.id = id;
    this.text = text;
    this.columns = names.length > 0 ? [...names] : null;
    this.fields = fields.map(([stream, name]) => ({ stream, name }));
    this.#dispatcher = dispatcher;
    const listeners = { rowListeners: new ListenerList<Report>(), columnListeners: new ListenerList<ColumnReports>() };
    this.#channel = {
      id,
      names: names.map(toPropertyKey),
      aliases,
      hasTimings,
      ...listeners,
      arrayColumns: new Set(),
      pendingColumns: [],
      isRemoved: false,
      definition,
      query: this as Query,
    };
    dispatcher.channels.set(id, this.#channel);
  }

  /**
   * Calls `onReport` with each report from now on, and returns a function that ends this. `onError`
   * is called if the query meets a limit and stops.
   */
  subscribe(onReport: (report: Report<R>) => void, onError?: (error: Error) => void): () => void {
    const onValue = checkFunction("onReport", onReport) as (report: Report) => void;
    return this.#addListener(this.#channel.rowListeners, onValue, onError);
  }

  /** Like `subscribe`, but with the rows of many reports at once, as columns. It is much faster. */
  subscribeColumns(onColumns: (reports: ColumnReports<R>) => void, onError?: (error: Error) => void): () => void {
    const onValue = checkFunction("onColumns", onColumns) as (reports: ColumnReports) => void;
    return this.#addListener(this.#channel.columnListeners, onValue, onError);
  }

  /** Yields each report from now on, and finishes after `Engine.end` or `dispose`. Throws the query's error. */
  [Symbol.asyncIterator](): AsyncIterableIterator<Report<R>> {
    return iterateReports<Report<R>>(({ onReport, onError, onEnd }) => {
      const { rowListeners, stopError } = this.#channel;
      if (!this.#channel.isRemoved && !this.#dispatcher.isEnded)
        return this.#addListener(rowListeners, onReport as (report: Report) => void, onError, onEnd);
      if (stopError) onError(stopError);
      else onEnd();
      return () => {};
    });
  }

  /** The whole result now; under SLIDE, as of the last report. */
  current(): Report<R> {
    const core = this.#getCore();
    const { time, rows } = this.#readResult(core, core.current(this.id));
    return { time, rows };
  }

  /** The last `limit` rows of `current()`, and the total row count as `size`. */
  peek(limit: number = DEFAULT_VIEW_LIMIT): Report<R> & { size: number } {
    const core = this.#getCore();
    return this.#readResult(core, core.current(this.id, checkNumber("limit", limit)));
  }

  /** The row that `current()` has for one group, before any LIMIT. Give a value for each column of GROUP BY. */
  get(...key: Field[]): R | undefined {
    const core = this.#getCore();
    sendRow(core, "key", key);
    return this.#readResult(core, core.get(this.id)).rows[0];
  }

  /** The query's windows, in the order of FROM. Each lists at most `limit` tuples. */
  windows(limit: number = DEFAULT_VIEW_LIMIT): WindowView[] {
    const core = this.#getCore();
    return decoder.read(core, core.windows(this.id, checkNumber("limit", limit)));
  }

  /**
   * The first `limit` periodic time windows that intersect `[from, to]` and whose index is a multiple of
   * `stride`, whether past or future. Empty before the first timestamp. @internal
   */
  listWindowBounds(from: number, to: number, stride: number, limit: number): WindowBounds[] {
    for (const [name, value] of Object.entries({ from, to, stride, limit })) checkNumber(name, value);
    const values = this.#getCore().listWindowBounds(this.id, from, to, stride, limit);
    return Array.from({ length: values.length / 3 }, (_, position) => {
      const [index = 0, from = 0, to = 0] = values.subarray(3 * position);
      return { index, from, to };
    });
  }

  /** Reports each slice of the hopping window instead of the window. Call it before the first push. @internal */
  reportSlices(): void {
    this.#getCore().reportSlices(this.id);
  }

  /** Translates the query and its table to Flink SQL. Throws, with the change needed, if Flink has no equivalent. */
  toFlink(options: FlinkOptions = {}): string {
    checkOptions(options, ["types"]);
    const { types = {} } = options;
    if (typeof types !== "object" || types === null || Array.isArray(types))
      throw createTypeError("types", "an object", types);
    const pairs = Object.entries(types).flatMap(([name, type]) => [name, checkString(`types.${name}`, type)]);
    const core = this.#getCore();
    sendRow(core, "types", pairs);
    return core.toFlink(this.id);
  }

  /** Ends the query, and frees the state that no other query uses. */
  dispose(): void {
    this.#dispatcher.removeChannel(this.#channel);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #getCore(): Core {
    if (this.#channel.isRemoved) throw this.#channel.stopError ?? createDisposedError("query");
    return this.#dispatcher.core;
  }

  #addListener<T>(
    listeners: ListenerList<T>,
    onValue: (value: T) => void,
    onError?: (error: Error) => void,
    onEnd?: () => void,
  ): () => void {
    if (onError !== undefined) checkFunction("onError", onError);
    const core = this.#getCore();
    const { rowListeners, columnListeners } = this.#channel;
    const updateSubscription = (): void =>
      core.subscribe(this.id, rowListeners.items.length > 0, columnListeners.items.length > 0);
    const listener: Listener<T> = { onValue, onError, onEnd, startStep: this.#dispatcher.stepCount };
    listeners.add(listener);
    updateSubscription();
    return () => {
      this.#dispatcher.deliverColumns(this.#channel);
      if (listeners.remove(listener)) updateSubscription();
    };
  }

  #readResult(core: Core, address: number): Report<R> & { size: number } {
    decoder.open(address);
    const size = decoder.readValue<number | Error>();
    if (typeof size !== "number") throw size;
    const { time, rows } = readReport(this.#channel);
    decoder.close(core);
    return { time, rows: rows as R[], size };
  }
}

/** The concrete type of every channel of a dispatcher. @internal */
export interface QueryChannel extends Channel {
  query: Query;
  definition: QueryDefinition;
}
