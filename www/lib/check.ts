// Type checks for the boundary. wasm-bindgen would coerce; ranges are checked in Rust.

import { attachErrorCode } from "./errors.js";

const MAX_QUOTED_LENGTH = 60;

/** Formats `value` for an error message, truncating long strings. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Date)
    return Number.isNaN(value.getTime()) ? "an invalid Date" : `the Date ${value.toISOString()}`;
  return Array.isArray(value) ? "an array" : Object.prototype.toString.call(value);
}

export function createTypeError(name: string, expected: string, value: unknown): TypeError {
  const details = { name, value: formatValue(value) };
  return attachErrorCode(new TypeError(`${name} must be ${expected}, got ${details.value}`), "wrong-type", details);
}

export function checkNumber(name: string, value: unknown): number {
  if (typeof value !== "number") throw createTypeError(name, "a number", value);
  return value;
}

export function checkString(name: string, value: unknown): string {
  if (typeof value !== "string") throw createTypeError(name, "a string", value);
  return value;
}

export function checkFunction<T>(name: string, value: T): T {
  if (typeof value !== "function") throw createTypeError(name, "a function", value);
  return value;
}

/** A bare number in the times' own unit, or text with a unit, such as `"5m"`. */
export type Duration = number | bigint | string;

export function checkDuration(name: string, value: unknown): Duration {
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "string") return value;
  throw createTypeError(name, 'a number, a bigint or text such as "5m"', value);
}

/** Whether `value` is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function checkList(name: string, value: unknown): ArrayLike<unknown> {
  if (!isList(value)) throw createInputError(name, "an array or a typed array", value);
  return value;
}

/** Throws a `TypeError` unless `options` is an object whose keys are all in `knownKeys`. */
export function checkOptions(options: unknown, knownKeys: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw createTypeError("options", "an object", options);
  }
  for (const key in options) {
    if (!knownKeys.includes(key)) {
      const message = `unknown option ${formatValue(key)}; the options are ${knownKeys.join(", ")}`;
      throw attachErrorCode(new TypeError(message), "unknown-option", { name: key, known: [...knownKeys] });
    }
  }
}

export function createDisposedError(objectName: string): TypeError {
  return attachErrorCode(new TypeError(`this ${objectName} has been disposed of`), "disposed", { name: objectName });
}

/** If `source` yields its data only when it is read, returns the code that reads it, with `$` for the source. */
export function findReader(source: object): string | undefined {
  const hasMethod = (key: PropertyKey): boolean => typeof (source as Record<PropertyKey, unknown>)[key] === "function";
  if (hasMethod("then")) return "await $";
  if (hasMethod(Symbol.asyncIterator) || hasMethod("getReader")) return "await Array.fromAsync($)";
  if (hasMethod("arrayBuffer")) return "JSON.parse(await $.text())";
  return hasMethod("next") && hasMethod(Symbol.iterator) ? "Array.from($)" : undefined;
}

/**
 * Returns the error for a `value` that is not `expected`, with the code that reads it if there is any. `listCall` is
 * the code that takes the list `$`.
 */
export function createInputError(name: string, expected: string, value: unknown, listCall = "$"): TypeError {
  const reader = typeof value === "object" && value !== null && findReader(value);
  if (!reader) return createTypeError(name, expected, value);
  const fix = reader.includes("Array") ? listCall.replace("$", () => reader) : reader;
  const details = { name, value: formatValue(value), fix: fix.replace("$", name) };
  const message = `${name} cannot be ${details.value}; write ${details.fix} instead`;
  return attachErrorCode(new TypeError(message), "unread-input", details);
}

/** Returns the error for a call of `method` with more data than it takes. `fix` is the call to write instead. */
export function createExtraArgumentError(method: string, fix: string): TypeError {
  const message = `${method} got more arguments than it takes, and would drop their data; write ${fix} instead`;
  return attachErrorCode(new TypeError(message), "extra-argument", { method, fix });
}
