// Runs the Rust engine, and calls listeners between its steps. A call from a listener is validated immediately, and
// takes effect after the current step has been delivered to all listeners.

import { createDisposedError } from "../check.js";
import { attachErrorCode } from "../errors.js";
import { type QueryEngine, requireStack } from "../generated/engine.js";
import { decoder } from "./decoder.js";
import type { Core } from "./encoder.js";
import { type ResultSchema, readColumns, readEmittedReport } from "./results.js";
import type { ColumnReports, EngineEvent, Report } from "./types.js";
import { toWordIndex } from "./wire-format.js";

/** See `MessageKind` in src/wasm/engine/output.rs. */
export const MessageKind = {
  report: 0,
  columns: 1,
  event: 2,
  stopped: 3,
  truncated: 4,
  skipped: 5,
  rejected: 6,
} as const;

export interface Listener<T> {
  onValue: (value: T) => void;
  onError?: ((error: Error) => void) | undefined;
  /** Called when the streams end or the query is removed. It must not call the user's code. */
  onEnd?: (() => void) | undefined;
  /** The listener receives only steps after this one. `Infinity` marks a removed listener. */
  startStep: number;
}

/** A copy-on-write list, so that listeners can be added and removed during delivery. */
export class ListenerList<T> {
  items: readonly Listener<T>[] = [];

  add(listener: Listener<T>): void {
    this.items = [...this.items, listener];
  }

  /** Returns false if `listener` was already removed. */
  remove(listener: Listener<T>): boolean {
    if (listener.startStep === Infinity) return false;
    listener.startStep = Infinity;
    this.items = this.items.filter((otherListener) => otherListener !== listener);
    return true;
  }

  notifyEnd(): void {
    for (const { onEnd } of this.items) onEnd?.();
  }

  clear(): void {
    this.notifyEnd();
    for (const listener of this.items) listener.startStep = Infinity;
    this.items = [];
  }
}

/** The dispatcher's state for one query. */
export interface Channel extends ResultSchema {
  id: number;
  rowListeners: ListenerList<Report>;
  columnListeners: ListenerList<ColumnReports>;
  arrayColumns: Set<string>;
  /** The rows of the current step that column listeners have yet to receive, last listener first. */
  pendingColumns: [Listener<ColumnReports>, ColumnReports][];
  isRemoved: boolean;
  /** The error that stopped the query. */
  stopError?: Error;
}

/** Throws now if a call into Rust might overflow the stack: 32 KiB is several times what a push takes. */
export function checkStack(): void {
  requireStack(7, false);
}

export class Dispatcher<Stream = unknown> {
  #core: Core | undefined;
  readonly streams = new Map<string, Stream>();
  lastStream: Stream | undefined;
  readonly channels = new Map<number, Channel>();
  readonly observers = new ListenerList<EngineEvent>();
  /** Incremented whenever a stream's layout may have changed. */
  layoutVersion = 0;
  stepCount = 0;
  isBusy = false;
  /** The number of tuples passed to `onRefused`, less the number that Rust has counted. */
  rejectedCount = 0;
  isEnded = false;
  /** Builds the error for a batch that was truncated after `acceptedCount` tuples. */
  onBatchTruncated: ((acceptedCount: number, error: Error) => Error) | undefined;
  #hasQueuedCalls = false;
  #lastChannel: Channel | undefined;
  /** Three entries per message of one step: its type, its query id or tuple index, and its value. */
  #messages: unknown[] = [];
  /** The first error of each listener and query, deferred until delivery is complete. */
  readonly #deferredErrors = new Map<object, unknown>();

  constructor(core: QueryEngine) {
    this.#core = Object.assign(core, { directIndex: toWordIndex(core.getDirectAddress()) });
  }

  /** Checks the remaining stack, so read it again in each public method instead of caching it. */
  get core(): Core {
    if (!this.#core) throw createDisposedError("engine");
    checkStack();
    return this.#core;
  }

  dispose(): void {
    checkStack();
    for (const channel of this.channels.values()) this.deliverColumns(channel);
    this.#core?.free();
    this.#core = undefined;
    for (const channel of this.channels.values()) this.removeChannel(channel);
    this.observers.clear();
    this.streams.clear();
    this.lastStream = undefined;
  }

  /** Ends the streams. An iterator resumes in a microtask, by which time it has received the last reports. */
  end(): void {
    this.core.end();
    this.isEnded = true;
    for (const { rowListeners } of this.channels.values()) rowListeners.notifyEnd();
    this.flush();
  }

  removeChannel(channel: Channel): void {
    checkStack();
    this.deliverColumns(channel);
    channel.rowListeners.clear();
    channel.columnListeners.clear();
    channel.isRemoved = true;
    if (this.channels.delete(channel.id)) this.#core?.removeQuery(channel.id);
    this.#lastChannel = undefined;
    this.layoutVersion++;
    this.releaseStreams();
  }

  /** Frees the streams that have no query and no declaration. */
  releaseStreams(): void {
    if (!this.#core) return;
    const { core } = this;
    for (const name of decoder.read<string[]>(core, core.releaseStreams())) {
      this.streams.delete(name);
      this.lastStream = undefined;
      this.layoutVersion++;
    }
  }

  /** Call this before removing a listener of `channel`, so that it has every row that was reported so far. */
  deliverColumns({ pendingColumns }: Channel): void {
    for (let entry = pendingColumns.pop(); entry; entry = pendingColumns.pop()) this.#notifyListener(...entry);
  }

  /**
   * Processes the accepted input, unless an outer `flush` is already doing so. Then calls `callback`, which may
   * re-enter the engine as a listener can. `address` is the response of a step that Rust has already run.
   */
  flush(callback?: () => void, address?: number): void {
    if (this.isBusy) {
      this.#hasQueuedCalls = true;
      callback?.();
      return;
    }
    this.isBusy = true;
    try {
      this.#run(address);
      if (callback) {
        callback();
        this.#run();
      }
    } finally {
      this.isBusy = false;
    }
    if (this.#deferredErrors.size > 0) throw this.#takeDeferredErrors();
  }

  /** Records `error` for the outermost `flush` to throw. */
  deferError(source: object, error: unknown): void {
    if (!this.#deferredErrors.has(source)) this.#deferredErrors.set(source, error);
  }

  #run(firstAddress?: number): void {
    for (let hasMore = true; this.#core && (hasMore || this.#hasQueuedCalls);) {
      this.#hasQueuedCalls = false;
      const address = firstAddress ?? this.#core.run();
      firstAddress = undefined;
      if (address === 0) return;
      this.stepCount++;
      const count = this.#readMessages(address);
      hasMore = decoder.readWord() === 1;
      decoder.close(this.#core);
      const messages = this.#messages;
      for (let index = 0; index < count; index += 3) {
        const value = messages[index + 2];
        messages[index + 2] = undefined;
        this.#deliver(messages[index] as number, messages[index + 1] as number, value);
      }
      if (count > 1024) this.#messages = [];
    }
  }

  #getChannel(id: number): Channel | undefined {
    if (this.#lastChannel?.id !== id) this.#lastChannel = this.channels.get(id);
    return this.#lastChannel;
  }

  #readMessages(address: number): number {
    const messages = this.#messages;
    let count = 0;
    for (decoder.open(address); decoder.remainingWords > 1;) {
      const kind = decoder.readWord();
      const subjectId = kind === MessageKind.event ? 0 : decoder.readWord();
      messages[count++] = kind;
      messages[count++] = subjectId;
      const channel = this.#getChannel(subjectId) as Channel;
      if (kind === MessageKind.report) messages[count++] = readEmittedReport(channel);
      else if (kind === MessageKind.columns) messages[count++] = this.#queueColumns(channel);
      else messages[count++] = decoder.readValue();
    }
    return count;
  }

  #queueColumns(channel: Channel): void {
    const reports = readColumns(channel, channel.arrayColumns);
    channel.columnListeners.items.forEach((listener, index) => {
      channel.pendingColumns.unshift([listener, index > 0 ? deepCopy(reports) : reports]);
    });
  }

  #deliver(kind: number, subjectId: number, value: unknown): void {
    const channel = this.#getChannel(subjectId);
    if (kind === MessageKind.report) {
      if (this.observers.items.length > 0) {
        const report = channel?.rowListeners.items.length ? deepCopy(value as Report) : (value as Report);
        this.#notifyListeners(this.observers, { type: "report", query: subjectId, ...report });
      }
      if (channel) this.#notifyListeners(channel.rowListeners, value as Report);
    } else if (kind === MessageKind.columns) {
      if (channel) this.deliverColumns(channel);
    } else if (kind === MessageKind.event) {
      this.#notifyListeners(this.observers, value as EngineEvent);
    } else if (kind === MessageKind.truncated) {
      this.deferError(this, this.onBatchTruncated?.(subjectId, value as Error) ?? value);
    } else if (channel) {
      this.#stopQuery(channel, value as Error);
    }
  }

  /** Each listener gets its own copy of `value`, so that it may mutate it. */
  #notifyListeners<T>({ items }: ListenerList<T>, value: T): void {
    for (let index = 0; index < items.length; index++) {
      this.#notifyListener(items[index] as Listener<T>, index + 1 < items.length ? deepCopy(value) : value);
    }
  }

  #notifyListener<T>(listener: Listener<T>, value: T): void {
    const { onValue, startStep } = listener;
    try {
      if (startStep < this.stepCount) onValue(value);
    } catch (error) {
      this.deferError(listener, error);
    }
  }

  #stopQuery(channel: Channel, error: Error): void {
    const listeners = [...channel.rowListeners.items, ...channel.columnListeners.items];
    this.removeChannel(channel);
    channel.stopError = error;
    if (!listeners.some(({ onError }) => onError)) this.deferError(channel, error);
    for (const listener of listeners) {
      const { onError } = listener;
      try {
        onError?.(error);
      } catch (listenerError) {
        this.deferError({}, listenerError);
      }
    }
  }

  #takeDeferredErrors(): unknown {
    const errors = [...this.#deferredErrors.values()];
    this.#deferredErrors.clear();
    const [firstError] = errors;
    if (errors.length === 1) return firstError;
    const message = `${errors.length} errors; the first: ${firstError instanceof Error ? firstError.message : "see errors"}`;
    return attachErrorCode(new AggregateError(errors, message), "several-errors", { count: errors.length });
  }
}

/** A deep copy of a report or an event. `structuredClone` takes ten times as long on a small one. */
function deepCopy<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return structuredClone(value);
  const fields = { ...value };
  for (const name in fields) if (typeof fields[name] === "object") fields[name] = deepCopy(fields[name]);
  return fields;
}
