// Passes one stream's tuples to the Rust engine, and reports rejected tuples to the user.

import { attachErrorCode, type Coded, LimitError } from "../errors.js";
import { type Batch, createBatch, type StreamLayout, writeObject } from "./batches.js";
import { decoder } from "./decoder.js";
import { type Dispatcher, MessageKind } from "./dispatcher.js";
import { borrowEncoder, type Encoder, returnEncoder } from "./encoder.js";
import { toPropertyKey } from "./properties.js";
import type { StreamOptions } from "./types.js";
import { getMemoryWords, toWordIndex } from "./wire-format.js";

/** A rejected tuple's index in its batch, and the reason. */
type RowError = [index: number, error: Error];

export class Stream {
  onRefused: StreamOptions["onRefused"];

  readonly name: string;
  readonly #dispatcher: Dispatcher;
  /** Valid after `#getLayout`, since Rust frees a stream that has no query. */
  #id = 0;
  #layout: StreamLayout = { columns: [], fields: [], hasPaths: false };
  #layoutVersion = -1;

  constructor(dispatcher: Dispatcher, name: string) {
    this.name = name;
    this.#dispatcher = dispatcher;
    this.#getLayout();
  }

  push(tuple: unknown): void {
    const dispatcher = this.#dispatcher;
    const encoder = borrowEncoder();
    try {
      const layout = this.#getLayout();
      encoder.startRows(layout.columns, 1);
      writeObject(encoder, layout, tuple, -1);
      // A getter added or removed a query, so the tuple is encoded again.
      if (layout !== this.#getLayout()) {
        encoder.startRows(this.#layout.columns, 1);
        writeObject(encoder, this.#layout, tuple, -1);
        this.#getLayout();
      }
    } catch (error) {
      if (!this.#canSkip(error)) throw error;
      dispatcher.rejectedCount++;
      dispatcher.flush(() => this.#notifyRejection(error, tuple));
      return;
    }
    const { core, isBusy } = dispatcher;
    encoder.sendRow(core);
    returnEncoder(encoder);
    const address = core.push(this.#id, isBusy);
    if (address === 0 && !isBusy) return;
    if (address === 0 || (getMemoryWords()[toWordIndex(address) + 1] as number) < MessageKind.truncated) {
      dispatcher.flush(undefined, address);
      return;
    }
    const [[kind, , error]] = this.#readRowErrors(address) as [[number, ...RowError]];
    if (kind === MessageKind.skipped) dispatcher.flush(() => this.#notifyRejection(error, tuple));
    else this.#flushAndThrow(error);
  }

  pushAll(tuples: unknown): void {
    const dispatcher = this.#dispatcher;
    const layout = this.#getLayout();
    const encoder = borrowEncoder();
    let batch = createBatch(tuples, layout);
    let encodingErrors = this.#encodeBatch(batch, encoder);
    if (layout !== this.#getLayout()) {
      batch = createBatch(tuples, this.#layout);
      encodingErrors = this.#encodeBatch(batch, encoder);
      this.#getLayout();
    }
    const validIndices = encodingErrors.length > 0 ? getRemainingIndices(batch.length, encodingErrors) : undefined;
    // The first tuple that is not processed. It and all later ones do not go to `onRefused`.
    let endIndex = 0;
    const isOutermost = !dispatcher.isBusy;
    const rowErrors = encodingErrors;
    let takenCount = 0;
    const onBatchTruncated = (acceptedCount: number, error: Error): Error => {
      takenCount = acceptedCount;
      endIndex = rowErrors
        .filter(isNotAccepted)
        .reduce((index, [rejectedIndex]) => index + Number(rejectedIndex <= index), acceptedCount);
      return withErrorContext(error, `${error.message}; pushAll took ${acceptedCount} of ${batch.length} tuples`);
    };
    try {
      const address = this.#submit(batch, encoder, validIndices);
      let truncation: [number, Error] | undefined;
      dispatcher.rejectedCount += encodingErrors.length;
      for (const [kind, position, error] of address === 0 ? [] : this.#readRowErrors(address)) {
        if (kind === MessageKind.rejected)
          throw attachIndex(withErrorContext(error, `tuples[${position}]: ${error.message}`), position);
        if (kind === MessageKind.truncated) truncation = [position, error];
        else rowErrors.push([validIndices?.[position] ?? position, error]);
      }
      rowErrors.sort(([leftIndex], [rightIndex]) => leftIndex - rightIndex);
      endIndex = batch.length;
      takenCount = batch.length - rowErrors.filter(isNotAccepted).length;
      const truncationError = truncation && onBatchTruncated(...truncation);
      // Subscribers may mutate the batch, so the rejected tuples are read from it first.
      const rejectedTuples = rowErrors.map(([index]) => batch.getTuple(index));
      if (isOutermost) dispatcher.onBatchTruncated = onBatchTruncated;
      dispatcher.flush(() => {
        rowErrors.forEach(([index, error], position) => {
          if (index < endIndex) this.#notifyRejection(attachIndex(error, index), rejectedTuples[position]);
          else dispatcher.rejectedCount--;
        });
      });
      if (truncationError) throw truncationError;
    } catch (error) {
      if (error instanceof LimitError || (isCodedError(error) && error.code === "several-errors")) {
        const details = { ...error.details, index: endIndex, taken: takenCount };
        Object.assign(error, { details, taken: takenCount });
      }
      throw error;
    } finally {
      if (isOutermost) dispatcher.onBatchTruncated = undefined;
    }
  }

  /** Encodes `batch`, and returns the errors of the tuples that it skipped. */
  #encodeBatch(batch: Batch, encoder: Encoder): RowError[] {
    const rowErrors: RowError[] = [];
    const { length, columns, numericColumns, write } = batch;
    encoder.startRows(columns, length);
    if (columns.length === 0 && numericColumns.length > 0) return rowErrors;
    for (let index = 0; index < length; index++) {
      const start = encoder.length;
      try {
        write(encoder, index);
      } catch (error) {
        if (!this.#canSkip(error)) throw isCodedError(error) ? attachIndex(error, index) : error;
        encoder.length = start;
        rowErrors.push([index, error]);
      }
    }
    return rowErrors;
  }

  /** `validIndices` lists the tuples to submit; `undefined` means all. */
  #submit({ length, numericColumns }: Batch, encoder: Encoder, validIndices: Uint32Array | undefined): number {
    const { core, isBusy } = this.#dispatcher;
    const rowCount = validIndices?.length ?? length;
    encoder.send(core, 8 * rowCount * numericColumns.length);
    returnEncoder(encoder);
    for (const [column, values] of numericColumns) {
      core.setNumbers(
        column,
        validIndices ? Float64Array.from(validIndices, (index) => values[index] as number) : values,
      );
    }
    return core.submit(this.#id, rowCount, true, isBusy);
  }

  #readRowErrors(address: number): [kind: number, ...RowError][] {
    const rowErrors: [number, ...RowError][] = [];
    for (decoder.open(address); decoder.remainingWords > 0;)
      rowErrors.push([decoder.readWord(), decoder.readWord(), decoder.readValue()]);
    decoder.close(this.#dispatcher.core);
    return rowErrors;
  }

  /**
   * Returns true if `error` is a validation error and `onRefused` is set. Exceptions from property getters propagate to
   * the caller.
   */
  #canSkip(error: unknown): error is Error {
    return (
      this.onRefused !== undefined && isCodedError(error) && error.code !== "disposed" && error.code !== "unread-input"
    );
  }

  #notifyRejection(error: Error, tuple: unknown): void {
    const { onRefused } = this;
    try {
      onRefused?.(error as Error & Coded, tuple as Record<string, unknown>);
    } catch (callbackError) {
      this.#dispatcher.deferError(this, callbackError);
    }
  }

  /** Reaching the memory limit may have stopped a query, whose listeners are notified before the throw. */
  #flushAndThrow(error: Error): never {
    if (error instanceof LimitError) this.#dispatcher.flush();
    throw error;
  }

  /** The same object until a query or a stream is added or removed. */
  #getLayout(): StreamLayout {
    const dispatcher = this.#dispatcher;
    if (this.#layoutVersion !== dispatcher.layoutVersion) {
      this.#id = dispatcher.core.stream(this.name);
      const allFields = decoder.read<(string | true | null)[]>(dispatcher.core, dispatcher.core.layout(this.#id));
      const columns = [...allFields.keys()].filter((column) => allFields[column] !== null);
      const fields = allFields.flatMap((field) => (typeof field === "string" ? toPropertyKey(field) : (field ?? [])));
      this.#layout = { columns, fields, hasPaths: fields.some((field) => field !== true && field.includes(".")) };
      this.#layoutVersion = dispatcher.layoutVersion;
    }
    return this.#layout;
  }
}

function isCodedError(error: unknown): error is Error & Coded {
  return error instanceof Error && "code" in error && "details" in error;
}

/** A late tuple that some queries take has a tuple number. */
function isNotAccepted([, error]: RowError): boolean {
  return (error as Error & Coded).details.tuple === undefined;
}

function getRemainingIndices(length: number, rowErrors: RowError[]): Uint32Array {
  const skippedIndices = new Set(rowErrors.map(([index]) => index));
  return Uint32Array.from({ length }, (_, index) => index).filter((index) => !skippedIndices.has(index));
}

function attachIndex(error: Error, index: number): Error {
  const { code, details } = error as Error & Coded;
  return attachErrorCode(error, code, { ...details, index });
}

/** Creates a new error, since a stack trace keeps the original message. */
function withErrorContext(error: Error, message: string): Error {
  const { constructor: ErrorClass, code, details } = error as Error & Coded;
  return attachErrorCode(new (ErrorClass as ErrorConstructor)(message), code, details);
}
