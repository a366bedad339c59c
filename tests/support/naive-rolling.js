// Recomputes each window from the whole input, with sums in exact integer arithmetic.

import assert from "node:assert/strict";

/** Doubles as integers times one power of two. */
function toScaledIntegers(values) {
  const parts = values.map((value) => {
    const bits = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0];
    const exponent = Number(bits >> 52n);
    const mantissa = BigInt.asUintN(52, bits) | (exponent > 0 ? 1n << 52n : 0n);
    return { digits: value < 0 ? -mantissa : mantissa, exponent: value === 0 ? 0 : Math.max(exponent, 1) - 1075 };
  });
  const minExponent = Math.min(...parts.map(({ exponent }) => exponent));
  return {
    unit: minExponent,
    integers: parts.map(({ digits: mantissa, exponent }) => mantissa << BigInt(exponent - minExponent)),
  };
}

/** `(numerator / denominator * 2^exponent)^power`, with no overflow on the way. */
function toNumber(numerator, denominator, exponent, power = 1) {
  if (numerator === 0n) return 0;
  const excessBits = 4 * Math.max(0, numerator.toString(16).length - 30);
  const halfExponent = ((exponent + excessBits) * power) / 2;
  return (
    (Number(numerator >> BigInt(excessBits)) / denominator) ** power *
    2 ** Math.floor(halfExponent) *
    2 ** (2 * halfExponent - Math.floor(halfExponent))
  );
}

function computeSum(values, divisor) {
  const infinities = values.filter((value) => !Number.isFinite(value));
  if (infinities.length > 0) return infinities.reduce((a, b) => a + b);
  const { integers, unit: minExponent } = toScaledIntegers(values);
  return toNumber(
    integers.reduce((a, b) => a + b),
    divisor,
    minExponent,
  );
}

function computeVariance(values, power, ddof) {
  if (values.length <= ddof || !values.every(Number.isFinite)) return Number.NaN;
  const { integers, unit: minExponent } = toScaledIntegers(values);
  const total = integers.reduce((a, b) => a + b);
  const squares = integers.reduce((a, b) => a + b * b, 0n);
  return toNumber(
    BigInt(values.length) * squares - total * total,
    values.length * (values.length - ddof),
    2 * minExponent,
    power,
  );
}

function computeQuantile(values, p) {
  const sorted = Float64Array.from(values).sort();
  const position = p * (values.length - 1);
  const [low, high, fraction] = [sorted[Math.floor(position)], sorted[Math.ceil(position)], position % 1];
  return { result: low === high ? low : low * (1 - fraction) + high * fraction, scale: Math.max(-low, high) };
}

/** A window's `result`, and the `scale` that the error allowed is relative to. */
export function computeNaiveAggregate(rows, { aggregate, p = 0.5, minCount = 0, ddof = 1 }) {
  const values = rows.filter((value) => typeof value === "number" && !Number.isNaN(value));
  if (values.length < minCount) return { result: Number.NaN };
  if (aggregate === "count") return { result: values.length, scale: 0 };
  if (values.length === 0) return { result: Number.NaN };
  if (aggregate === "min" || aggregate === "max") return { result: Math[aggregate](...values), scale: 0 };
  if (aggregate === "first" || aggregate === "last")
    return { result: values.at(aggregate === "first" ? 0 : -1), scale: 0 };
  if (aggregate === "median" || aggregate === "quantile") return computeQuantile(values, p);
  if (aggregate === "variance" || aggregate === "stddev") {
    const result = computeVariance(values, aggregate === "stddev" ? 0.5 : 1, ddof);
    return { result, scale: result };
  }
  const divisor = aggregate === "mean" ? values.length : 1;
  return { result: computeSum(values, divisor), scale: computeSum(values.map(Math.abs), divisor) };
}

/** The values in each row's window. `times` and `range` are whole numbers. */
export function computeNaiveWindows(
  values,
  { rows, range, closed = "both", times, keys, center },
  { includesLaterTies = true } = {},
) {
  const getTime = (row) => times?.[row] ?? 0;
  const getKey = (row) => keys?.[row] ?? Number.NaN;
  const order = values.map((_, row) => row).sort((a, b) => getTime(a) - getTime(b));
  return values.map((_, row) => {
    const visibleRows =
      (rows === undefined && includesLaterTies) || center ? order : order.slice(0, order.indexOf(row) + 1);
    const peers = visibleRows.filter((other) => [getKey(other)].includes(getKey(row)));
    const isInside = (other) => {
      const age = getTime(row) - getTime(other) + (center ? range / 2 : 0);
      return (closed === "left" ? age > 0 : age >= 0) && (closed === "right" ? age < range : age <= range);
    };
    const end = peers.indexOf(row) + 1 + (center ? Math.floor((rows - 1) / 2) : 0);
    const windowRows = rows === undefined ? peers.filter(isInside) : peers.slice(Math.max(0, end - rows), end);
    return windowRows.map((other) => values[other]);
  });
}

export function assertClose(actual, { result, scale = Math.abs(result) }, context) {
  const isClose = Number.isFinite(result) && Math.abs(actual - result) <= 1e-12 * scale;
  assert.ok(isClose || [result].includes(actual), `${context}: got ${actual}, expected ${result}`);
}
