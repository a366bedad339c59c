/** A number, a bigint, a `Date`, or an ISO 8601 string (UTC when it has no offset). */
export type TimeInput = number | bigint | Date | string;

/** Which edges of a time window belong to it: `[τ-T, τ]`, `(τ-T, τ]` or `[τ-T, τ)`. */
export type Closed = "both" | "right" | "left";
