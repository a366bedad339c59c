// The recipes that show their own results run in docs.test.js, and React's runs in tests/packaging.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readRecipe } from "../support/manual.js";

const code = readRecipe("js service").replace(
  '"sliding-window-lab"',
  JSON.stringify(import.meta.resolve("sliding-window-lab")),
);
const { watchLatency } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

test("the service reports every 10 s, through idle intervals, late data and a wrong timestamp", (t) => {
  const start = Date.UTC(2024, 2, 1);
  t.mock.timers.enable({ apis: ["setInterval", "Date"], now: start });
  const advanceTimers = (seconds) => {
    for (let second = 0; second < seconds; second++) t.mock.timers.tick(1000);
  };
  const [reports, rejectedLatencies] = [[], []];
  const service = watchLatency({
    onReport: ({ end, p95, requests }) => reports.push([(end - start) / 1000, p95, requests]),
    onRefused: (_, tuple) => rejectedLatencies.push(tuple.ms),
  });

  service.record(999, start + 86_400_000);
  for (let ms = 0; ms < 100; ms++) service.record(ms);
  advanceTimers(11);
  assert.deepEqual(reports, []);
  service.record(100, start + 9500);
  service.record(888, start + 5000);
  advanceTimers(1);
  assert.deepEqual(reports, [[10, 95, 101]]);

  advanceTimers(33);
  service.record(7);
  service.stop();
  assert.deepEqual(reports.slice(1), [
    [20, null, 0],
    [30, null, 0],
    [40, null, 0],
    [50, 7, 1],
  ]);
  assert.deepEqual(rejectedLatencies, [999, 888]);
});
