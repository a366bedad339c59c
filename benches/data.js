import { createRandom } from "../tests/support/random.js";

const VALUE_GENERATORS = {
  random: (_, random) => random.next(),
  sorted: (row) => row / 8,
  falling: (row) => -row / 8,
  constant: () => 0.1,
  gappy: (_, random) => (random.chance(0.1) ? Number.NaN : random.next()),
};

/** Seeded columns. Those of a shorter input are the start of those of a longer one. A `keyCount` of "w" is the width. */
export function generateData({ n, w, shape, keyCount, keyType, window }) {
  const [valueRandom, timeRandom, keyRandom] = [1, 2, 3].map(createRandom);
  const data = { values: new Float64Array(n).map((_, row) => VALUE_GENERATORS[shape](row, valueRandom)) };
  if (window) {
    let time = 0;
    data.times = data.values.map(() => {
      time += shape === "gappy" ? timeRandom.pick([0, 0, 1, 1, timeRandom.chance(0.01) ? 100 : 2]) : 1;
      return time;
    });
  }
  if (keyCount) data.keys = new Int32Array(n).map(() => keyRandom.int(0, (keyCount === "w" ? w : keyCount) - 1));
  if (keyType === "string" || keyType === "split") {
    const names = Array.from({ length: keyCount }, (_, key) => `sensor-${key}`);
    data.keys = Array.from(data.keys, (key) => names[key]);
  }
  if (keyType === "split") data.keys = data.keys.join("\n");
  return data;
}

/** Splits keys that come as one text. Each run does so afresh, since a string is slowest to look up the first time. */
export const splitKeys = (keys) => (typeof keys === "string" ? keys.split("\n") : keys);

/** The same columns as an array of objects. */
export function toRows({ values, times, keys }) {
  return Array.from(values, (value, row) => {
    const t = times?.[row] ?? row;
    return keys ? { t, value, key: keys[row] } : { t, value };
  });
}

/** Whether a query has one result for each tuple. Other results are compared by their digest. */
export const isPerTuple = ({ window }) => ["rows", "range", "partitioned"].includes(window);

/** The number and the mean of some results, whatever their order. */
export const computeDigest = (results) => [
  results.length,
  results.reduce((sum, result) => sum + result, 0) / results.length,
];

/** Arrays of `batchSize` objects, with no times. */
export function toBatches({ values, keys }, batchSize) {
  const rows = Array.from(values, (value, row) => ({ key: keys[row], value }));
  return Array.from({ length: Math.ceil(rows.length / batchSize) }, (_, index) =>
    rows.slice(index * batchSize, (index + 1) * batchSize),
  );
}
