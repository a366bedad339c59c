import { Rolling, rolling } from "sliding-window-lab";
import { assertClose, computeNaiveAggregate, computeNaiveWindows } from "../../support/naive-rolling.js";
import { assertDisposed, assertRejected, INVALID_VALUES } from "./invalid-values.js";

export function createRollingActor(random) {
  const aggregate = random.pick(["count", "sum", "mean", "min", "max", "variance", "stddev", "median"]);
  const size = random.int(1, 9);
  const frameOptions = random.chance(0.5)
    ? { rows: size }
    : { range: size, closed: random.pick(["both", "left", "right"]) };
  const options = { aggregate, ...frameOptions };
  const stream = new Rolling(options);
  const [values, times, results] = [[], [], []];
  const checkResults = (actual, includesLaterTies) => {
    computeNaiveWindows(values, { ...options, times }, { includesLaterTies }).forEach((rows, index) => {
      assertClose(actual[index], computeNaiveAggregate(rows, options), JSON.stringify(options));
    });
  };
  const push = () => {
    times.push((times.at(-1) ?? 0) + random.int(0, 3));
    values.push(random.pick([null, 1e15, 0.1, random.int(-9, 9), random.next()]));
    results.push(stream.push(values.at(-1), times.at(-1)));
  };
  const actions = [
    push,
    push,
    () => assertRejected(() => stream.push(random.pick(INVALID_VALUES), 1e9)),
    () =>
      frameOptions.range &&
      times.length &&
      assertRejected(() => stream.push(1, random.pick([...INVALID_VALUES, -1, 5n, undefined]))),
    () => assertRejected(() => rolling([1, random.pick(INVALID_VALUES)], { ...options, times: [1, 2] })),
    () => assertRejected(() => rolling([1, 2], { ...options, times: [1] })),
  ];
  return {
    act: () => random.pick(actions)(),
    finish() {
      checkResults(results, false);
      checkResults(rolling(values, { ...options, times }), true);
      stream.dispose();
      assertDisposed(() => stream.push(1, 1e9));
    },
  };
}
