import assert from "node:assert/strict";

/** Values that are not numbers, times, lists, options or functions. */
export const INVALID_VALUES = ["three", "", true, Symbol("s"), new Date(Number.NaN), 2n ** 70n];

const EDGE_NUMBERS = [0, -0, -1, 1, 3, 2.5, 1e-320, 1e308, -1e308, 2 ** 32 + 3, Number.NaN, Infinity, 3n, -(2n ** 63n)];
const EDGE_STRINGS = [
  "3",
  "s",
  "5m",
  "2024-03-01",
  "\ud800",
  "__proto__",
  "vector",
  "left",
  "sum",
  "quantile",
  "a,b\n1,2",
];
const QUERIES = [
  "SELECT * FROM s",
  "SELECT ISTREAM sum(value) FROM s [TUMBLE 5 MINUTES]",
  "SELECT max(t) FROM s [RANGE 3]",
];
const EDGE_OBJECTS = [
  null,
  undefined,
  () => {},
  new Date(0),
  new Map(),
  Object.create(null),
  new DataView(new ArrayBuffer(8)),
];
const TYPED_ARRAYS = [Float64Array, Float32Array, BigInt64Array, BigUint64Array, Uint8Array];
const SCALARS = [...INVALID_VALUES, ...EDGE_NUMBERS, ...EDGE_STRINGS, ...QUERIES, ...EDGE_OBJECTS];

/** Returns a random value of any type. Objects take their property names from `keys`. */
export function generateArbitraryValue(random, keys, depth = 2) {
  if (depth === 0 || random.chance(0.5)) return random.pick(random.chance(0.4) ? EDGE_NUMBERS : SCALARS);
  const generateChild = () => generateArbitraryValue(random, keys, depth - 1);
  const length = random.int(0, 3);
  if (random.chance(0.2)) return new (random.pick(TYPED_ARRAYS))(length);
  if (random.chance(0.4)) return Array.from({ length }, generateChild);
  return Object.fromEntries(Array.from({ length }, () => [random.pick(keys), generateChild()]));
}

const VALIDATION_ERROR_NAME = /^(Type|Range|Query|LateTuple|Limit|Table)Error$/;
// What the JavaScript engine and wasm-bindgen say when a check is missing.
const INTERNAL_ERROR_MESSAGE = /Cannot |is not (a function|iterable)|Invalid (typed )?array|recursive use|null pointer/;

export const isValidationError = ({ name, message }) =>
  VALIDATION_ERROR_NAME.test(name) && !INTERNAL_ERROR_MESSAGE.test(message);

/** Rethrows `error` unless it is one of the library's validation errors. */
export function assertValidationError(error) {
  if (!isValidationError(error)) throw error;
  return true;
}

export const assertRejected = (call) => assert.throws(call, assertValidationError, String(call));
export const assertDisposed = (call) => assert.throws(call, { name: "TypeError", message: /disposed/ }, String(call));
