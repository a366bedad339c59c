// Times and durations as a query sees them. tests/time.rs has the arithmetic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { importSource } from "../../scripts/import-source.js";
import { createSubscribedQuery, queryRows } from "../support/engine.js";

const { timeErrors } = await importSource("www/i18n/errors/time.ts");

/** The time and count of each report that holds tuples. */
function collectCounts(window, t, options, engineOptions) {
  const { engine, reports } = createSubscribedQuery(`SELECT count(*) AS n FROM s [${window}]`, options, engineOptions);
  engine.pushAll("s", { t });
  engine.end();
  return reports.map(({ time, rows }) => [time, rows[0].n]).filter(([, n]) => n > 0);
}

const sumCounts = (reports) => reports.reduce((sum, [, n]) => sum + n, 0);

test("periodic windows tile exactly, with a computed slide and origin", () => {
  const frameMs = 1000 / 60;
  for (const keepTuples of [false, true]) {
    for (const origin of [0, 0.1 + 0.2, 1000 / 7, 1.7e12 + 1 / 3]) {
      const t = Array.from({ length: 1000 }, (_, i) => origin + (i * 1000) / 60);
      assert.equal(sumCounts(collectCounts(`TUMBLE ${frameMs}`, t, { origin }, { keepTuples })), 1000);
      for (const closed of ["left", "right"]) {
        const hoppingCounts = collectCounts(
          `RANGE ${3 * frameMs} SLIDE ${frameMs}`,
          t,
          { origin, closed },
          { keepTuples },
        );
        assert.equal(sumCounts(hoppingCounts), 3000, `${origin} ${closed}`);
      }
    }
  }
});

test("ISO text keeps nine digits of a second, in any year", () => {
  for (const year of ["0000", "1969", "2024", "9999"]) {
    const [midnight, last] = [`${year}-03-02T00:00:00Z`, `${year}-03-01T23:59:59.999999999Z`];
    const day = new Date(midnight);
    assert.deepEqual(collectCounts("TUMBLE 1 DAY", [last, midnight])[0], [day, 1]);
    const nearbyTimes = ["000", "060", "120", "181"].map((digits) => `${year}-03-02T00:00:00.000000${digits}Z`);
    const getWindowSizes = (window) => collectCounts(window, nearbyTimes).map(([, n]) => n);
    assert.deepEqual(getWindowSizes("NOW"), [1, 1, 1, 1]);
    assert.deepEqual(getWindowSizes("RANGE 60 NANOSECONDS"), [1, 2, 2, 1]);
    assert.deepEqual(getWindowSizes("SESSION 60 NANOSECONDS"), [3, 1]);
    assert.deepEqual(getWindowSizes("TUMBLE 100 NANOSECONDS"), [2, 2]);
    const tuples = nearbyTimes.map((t) => ({ t }));
    assert.deepEqual(queryRows("SELECT max(t) - min(t) AS span FROM s", tuples), [{ span: 0.000181 }]);
  }
});

test("timeUnit says what times count, and dates need none", () => {
  const seconds = [0, 4, 5, 11].map((second) => 1_700_000_000 + second);
  const cases = [
    ["s", seconds],
    ["ms", seconds.map((time) => time * 1e3)],
    ["us", seconds.map((time) => time * 1e6)],
    ["ns", seconds.map((time) => time * 1e9)],
    ["us", seconds.map((time) => BigInt(time * 1e6))],
    ["s", seconds.map((time) => new Date(time * 1e3))],
  ];
  for (const [timeUnit, t] of cases) {
    const getWindowSizes = (window, options) => collectCounts(window, t, options, { timeUnit }).map(([, n]) => n);
    assert.deepEqual(getWindowSizes("RANGE 5 SECONDS"), [1, 2, 3, 1], timeUnit);
    assert.deepEqual(getWindowSizes("SESSION 4 SECONDS"), [3, 1], timeUnit);
    assert.deepEqual(getWindowSizes("TUMBLE 10 SECONDS", { origin: "2024-01-01T00:00:05Z" }), [2, 2], timeUnit);
  }
});

test("each error in a time has a code, and a message in both languages", () => {
  const createPushCall = (times, window, options, engineOptions) => () =>
    collectCounts(window, times, options, engineOptions);
  const slack = (slack) => () => new Engine().stream("s", { slack });
  const cases = [
    ["time-unit-needed", /set timeUnit/, createPushCall([1.7e9], "RANGE 5 SECONDS")],
    ["time-unit-needed", /set timeUnit/, createPushCall([1.7e15], "SESSION 5 SECONDS")],
    ["time-unit-needed", /set timeUnit/, createPushCall([1.7e18], "RANGE 5 SLIDE 1 SECOND")],
    ["unknown-time-unit", /"sec"/, () => new Engine({ timeUnit: "sec" })],
    ["dates-with-time-unit", /"ms"/, createPushCall([1, new Date(5000)], "RANGE 5", {}, { timeUnit: "s" })],
    ["mixed-times", /2n after 1/, createPushCall([1, 2n], "RANGE 5")],
    ["mixed-origin", /origin 1 and time 2n/, createPushCall([2n], "TUMBLE 5", { origin: 1 })],
    ["unknown-closed", /"open"/, createPushCall([1], "RANGE 5", { closed: "open" })],
    ["duration-not-whole", /0.5/, createPushCall([1n], "RANGE 0.5")],
    ["duration-range", /-1/, slack(-1)],
    ["duration-text", /"1M"/, slack("1M")],
    ["duration-too-long", /2\^63/, slack(2n ** 63n)],
  ];
  for (const [code, message, call] of cases) {
    assert.throws(call, (error) => {
      assert.equal(error.code, code);
      assert.match(error.message, message);
      assert.doesNotMatch(timeErrors[code](error.details), /undefined/);
      return true;
    });
  }
  assert.deepEqual(new Set(Object.keys(timeErrors)), new Set(cases.map(([code]) => code)));
  assert.equal(sumCounts(collectCounts("RANGE 5", [1.7e9])), 1, "a bare length needs no unit");
});
