/// <reference lib="esnext.disposable" preserve="true" />

import { engineBinary } from "../binaries/engine.js";
import {
  checkDuration,
  checkFunction,
  checkNumber,
  checkOptions,
  checkString,
  createExtraArgumentError,
  createTypeError,
} from "../check.js";
import { attachErrorCode } from "../errors.js";
import { QueryEngine } from "../generated/engine.js";
import type { TimeInput } from "../time.js";
import { decoder } from "./decoder.js";
import { checkStack, Dispatcher, type Listener } from "./dispatcher.js";
import { checkText, sendRow } from "./encoder.js";
import { DEFAULT_VIEW_LIMIT, Query, type QueryChannel, type QueryDefinition } from "./query.js";
import { Stream } from "./stream.js";
import type {
  Columns,
  EngineEvent,
  EngineOptions,
  QueryOptions,
  Row,
  Stats,
  StorageView,
  StreamOptions,
  Time,
} from "./types.js";

// Longer than the query length limit, so that Rust still rejects a truncated text.
const MAX_COPIED_QUERY_LENGTH = 2 ** 16;

/** Runs continuous queries over streams of tuples. */
export class Engine {
  static readonly name: string = "Engine";
  #dispatcher: Dispatcher<Stream>;

  constructor(options: EngineOptions = {}) {
    checkOptions(options, ["model", "memoryLimit", "keepTuples", "timeUnit"]);
    const { model = "circular", memoryLimit, keepTuples = false, timeUnit } = options;
    if (memoryLimit !== undefined) checkNumber("memoryLimit", memoryLimit);
    if (typeof keepTuples !== "boolean") throw createTypeError("keepTuples", "true or false", keepTuples);
    if (timeUnit !== undefined) checkName("timeUnit", timeUnit);
    engineBinary.start();
    checkStack();
    this.#dispatcher = new Dispatcher(new QueryEngine(checkName("model", model), memoryLimit, keepTuples, timeUnit));
  }

  /** The current event time, or `null` before the first timestamp. */
  get time(): Time | null {
    const { core } = this.#dispatcher;
    return decoder.read(core, core.time());
  }

  /** The running queries, oldest first. */
  get queries(): Query[] {
    return this.#listChannels().map(({ query }) => query);
  }

  /** Declares a stream, before its first tuple. Optional: an undeclared stream gets the default options. */
  stream(name: string, options: StreamOptions = {}): void {
    checkOptions(options, ["time", "slack", "maxAhead", "columns", "onRefused"]);
    const { time = "t", slack = 0, maxAhead, columns, onRefused } = options;
    if (time !== null && typeof time !== "string") throw createTypeError("time", "a field's name or null", time);
    if (time !== null) checkText("time", time);
    checkDuration("slack", slack);
    if (maxAhead !== undefined) checkDuration("maxAhead", maxAhead);
    if (onRefused !== undefined) checkFunction("onRefused", onRefused);
    if (columns !== undefined && !Array.isArray(columns))
      throw createTypeError("columns", "an array of names", columns);
    const names = Array.from(columns ?? [], (column, index) => checkString(`columns[${index}]`, column));
    const stream = this.#getStream(name);
    const { core } = this.#dispatcher;
    sendRow(core, "a column's name", names);
    core.declare(name, time, slack, maxAhead, columns !== undefined, onRefused !== undefined);
    stream.onRefused = onRefused;
    this.#dispatcher.layoutVersion++;
  }

  /** Starts a query, which sees the tuples that are pushed from now on. */
  query<R = Row>(text: string, options: QueryOptions = {}): Query<R> {
    checkString("query", text);
    checkOptions(options, ["closed", "origin", "allowedLateness", "emit", "reportEmpty"]);
    const { closed, origin, allowedLateness, emit = "final", reportEmpty = false } = options;
    if (allowedLateness !== undefined) checkDuration("allowedLateness", allowedLateness);
    if (typeof reportEmpty !== "boolean") throw createTypeError("reportEmpty", "true or false", reportEmpty);
    checkName("emit", emit);
    if (closed !== undefined) checkName("closed", closed);
    const { core } = this.#dispatcher;
    sendRow(core, "origin", origin === undefined ? [] : [checkTime("origin", origin)]);
    const definition = decoder.read<QueryDefinition>(
      core,
      core.addQuery(text.slice(0, MAX_COPIED_QUERY_LENGTH), closed, allowedLateness, emit, reportEmpty),
    );
    this.#dispatcher.layoutVersion++;
    return new Query(this.#dispatcher, { ...definition, text });
  }

  /** Adds one tuple: an object of fields. */
  push(stream: string, tuple: object): void;
  push(stream: string, tuple: object, nextTuple?: unknown): void {
    if (typeof nextTuple === "object") throw createExtraArgumentError("push", "pushAll(stream, [a, b])");
    this.#getStream(stream).push(tuple);
  }

  /** Adds each tuple in turn, or none if any would be rejected. */
  pushAll(stream: string, tuples: readonly object[] | Columns): void;
  pushAll(stream: string, tuples: readonly object[] | Columns, nextTuples?: unknown): void {
    if (typeof nextTuples === "object")
      throw createExtraArgumentError("pushAll", "pushAll(stream, a); pushAll(stream, b)");
    this.#getStream(stream).pushAll(tuples);
  }

  /** Declares that every tuple up to and including `time` has arrived. */
  advanceTo(time: TimeInput): void {
    const { core } = this.#dispatcher;
    sendRow(core, "time", [checkTime("time", time)]);
    core.advance();
    this.#dispatcher.flush();
  }

  /** Ends all streams: releases the tuples that slack holds back, and emits the pending reports. */
  end(): void {
    this.#dispatcher.end();
  }

  /** Returns the current storage use and the cumulative cost. */
  stats(): Stats {
    const { core } = this.#dispatcher;
    const stats = decoder.read<Stats>(core, core.stats());
    stats.refused += this.#dispatcher.rejectedCount;
    return stats;
  }

  /** The first `limit` storages, each listing at most `limit` slots. */
  storages(limit: number = DEFAULT_VIEW_LIMIT): StorageView[] {
    const { core } = this.#dispatcher;
    return decoder.read(core, core.storages(checkNumber("limit", limit)));
  }

  /** Calls `listener` with each engine event, and returns a function that removes it. */
  observe(listener: (event: EngineEvent) => void): () => void {
    const { core, observers, stepCount } = this.#dispatcher;
    const observer: Listener<EngineEvent> = { onValue: checkFunction("listener", listener), startStep: stepCount };
    core.observe(true);
    observers.add(observer);
    return () => {
      if (observers.remove(observer)) core.observe(observers.items.length > 0);
    };
  }

  /** An independent engine in the same state, with no subscribers or observers. */
  clone(): Engine {
    const core = this.#dispatcher.core.copy();
    const clone = new Engine();
    clone.dispose();
    clone.#dispatcher = new Dispatcher(core);
    clone.#dispatcher.isEnded = this.#dispatcher.isEnded;
    for (const { definition } of this.#listChannels()) new Query(clone.#dispatcher, definition);
    for (const [name, { onRefused }] of this.#dispatcher.streams)
      if (onRefused) clone.#getStream(name).onRefused = onRefused;
    clone.#dispatcher.rejectedCount = this.#dispatcher.rejectedCount;
    return clone;
  }

  /** Ends every query and frees the engine's memory now. Optional: garbage collection frees it too. */
  dispose(): void {
    this.#dispatcher.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #listChannels(): QueryChannel[] {
    return [...this.#dispatcher.channels.values()] as QueryChannel[];
  }

  #getStream(name: string): Stream {
    const dispatcher = this.#dispatcher;
    const { lastStream, streams } = dispatcher;
    if (lastStream && lastStream.name === name) return lastStream;
    let stream = streams.get(name);
    if (!stream) {
      dispatcher.releaseStreams();
      stream = new Stream(dispatcher, checkName("stream", name));
      streams.set(name, stream);
    }
    dispatcher.lastStream = stream;
    return stream;
  }
}

function checkName(option: string, name: unknown): string {
  return checkText(option, checkString(option, name));
}

/** Rejects NaN, which the encoder would treat as a missing value. */
function checkTime(name: string, value: TimeInput): TimeInput {
  if (!Number.isNaN(value)) return value;
  throw attachErrorCode(new RangeError(`${name} must be a finite time, got NaN`), "time-not-finite", { name, value });
}
