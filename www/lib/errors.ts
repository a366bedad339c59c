// `code` identifies an error and `details` holds the values in its message. `message` is English; www/i18n/errors.ts
// formats the other languages. Each public class sets `name` explicitly, because minifiers rename classes.

/** A name, a number or a value as it was written. It is never a phrase that would need translating. */
export type Detail = string | number | bigint | boolean | Date | null | undefined | readonly Detail[];

export type Details = Readonly<Record<string, Detail>>;

/** What every error of the library has, whatever its class. */
export interface Coded {
  /** Identifies the error, such as `"whole-number"`. */
  readonly code: string;
  /** The values that the message is formatted from. */
  readonly details: Details;
}

/** An error in a query's text. */
export class QueryError extends SyntaxError implements Coded {
  static override readonly name: string = "QueryError";
  override readonly name = "QueryError";
  declare readonly code: string;
  declare readonly details: Details;
  /** The index of the error in the query string. */
  readonly position: number;

  constructor(message: string, position: number) {
    super(message);
    this.position = position;
  }
}

/** A tuple's time is before the engine's watermark. */
export class LateTupleError extends RangeError implements Coded {
  static override readonly name: string = "LateTupleError";
  override readonly name = "LateTupleError";
  declare readonly code: string;
  declare readonly details: Details;

  /** The tuple's time. */
  get time(): number | bigint | Date {
    return this.details.time as number | bigint | Date;
  }

  /** The watermark when the tuple arrived. */
  get clock(): number | bigint | Date {
    return this.details.clock as number | bigint | Date;
  }

  /** The tuple's index in the batch passed to `pushAll`. */
  get index(): number | undefined {
    return this.details.index as number | undefined;
  }
}

/** The memory limit, or the output limit for one arrival, was reached. */
export class LimitError extends RangeError implements Coded {
  static override readonly name: string = "LimitError";
  override readonly name = "LimitError";
  declare readonly code: string;
  declare readonly details: Details;
  /** The number of tuples that `Engine.pushAll` accepted before reaching the limit. */
  taken?: number;
}

/** Sets `code` and `details` on `error` and returns it. @internal */
export function attachErrorCode<ErrorType extends Error>(
  error: ErrorType,
  code: string,
  details: Details = {},
): ErrorType & Coded {
  return Object.assign(error, { code, details });
}

const ERROR_CLASSES = { type: TypeError, range: RangeError, late: LateTupleError, limit: LimitError };

/** Called by Rust to build the error that it throws. @internal */
export function coreError(
  kind: keyof typeof ERROR_CLASSES | "query",
  code: string,
  details: [string, Detail][],
  message: string,
  position: number,
): Error {
  const error = kind === "query" ? new QueryError(message, position) : new ERROR_CLASSES[kind](message);
  return attachErrorCode(error, code, Object.fromEntries(details));
}
