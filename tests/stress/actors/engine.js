import assert from "node:assert/strict";
import { Engine } from "sliding-window-lab";
import { MODELS } from "../../support/engine.js";
import { NaiveQuery, normalizeReport } from "../../support/naive-engine.js";
import { generateArbitraryQuery } from "../../support/random-queries.js";
import { assertDisposed, assertRejected, INVALID_VALUES } from "./invalid-values.js";

const MAX_TUPLES = 40;

/** `onReport` is called inside its subscribers, and may call any actor, this one included. */
export function createEngineActor(random, onReport) {
  const engine = new Engine({ model: random.pick(MODELS) });
  const entries = [];
  const getActiveEntries = () => entries.filter(({ expected }) => !expected);
  let [time, isClosed, tupleCount, depth, isDisposed] = [0, false, 0, 0, false];
  const pickInvalidValue = () => random.pick(INVALID_VALUES);

  // The engine defers calls made by a subscriber. Strictly increasing times keep those calls in order.
  function generateNextTime() {
    time += random.pick([0, 0, 1, 2, 7]) + Number(isClosed || depth > 0);
    isClosed = false;
    return time;
  }

  function generateTuple(stream) {
    const tuple = {
      t: generateNextTime(),
      key: random.pick(["a", "b", null]),
      side: random.chance(0.5),
      value: random.int(-1, 7),
    };
    tupleCount++;
    for (const { naive } of getActiveEntries()) naive.push(stream, tuple);
    return tuple;
  }

  function push() {
    const stream = random.pick(["s", "s", "r"]);
    if (tupleCount > MAX_TUPLES) return;
    if (random.chance(0.5)) engine.push(stream, generateTuple(stream));
    else
      engine.pushAll(
        stream,
        Array.from({ length: random.int(0, 4) }, () => generateTuple(stream)),
      );
  }

  function advance() {
    time = generateNextTime() + 1;
    isClosed = true;
    for (const { naive } of getActiveEntries()) naive.advanceTo(time);
    engine.advanceTo(time);
  }

  function startQuery() {
    const spec = generateArbitraryQuery(random, random.int(1, 2));
    const query = engine.query(spec.text, spec.options);
    // The naive evaluator has no way to start in the middle of a call.
    if (depth > 0) return query.dispose();
    const entry = { spec, query, reports: [], naive: new NaiveQuery(spec, engine.time, isClosed) };
    entries.push(entry);
    query.subscribe((report) => {
      entry.reports.push(normalizeReport(spec, report));
      if (spec.output === "RSTREAM")
        assert.deepEqual(normalizeReport(spec, query.current()), entry.reports.at(-1), spec.text);
      depth++;
      onReport();
      depth--;
    });
  }

  /** A query that is disposed inside a subscriber does not receive its pending reports. */
  function recordExpectedReports(entry) {
    const allReports = entry.naive.reports.map((report) => normalizeReport(entry.spec, report));
    entry.expected = depth > 0 ? allReports.slice(0, entry.reports.length) : allReports;
  }

  function stopQuery() {
    const entry = random.pick(getActiveEntries());
    if (!entry) return;
    entry.query.dispose();
    recordExpectedReports(entry);
    assertDisposed(() => entry.query[random.pick(["current", "peek", "windows"])]());
    assertDisposed(() => entry.query.subscribe(() => {}));
  }

  function dispose() {
    engine.dispose();
    getActiveEntries().forEach(recordExpectedReports);
    isDisposed = true;
  }

  function inspect() {
    const clone = engine.clone();
    for (const query of clone.queries) query.windows();
    if (depth === 0) {
      const expected = getActiveEntries().map(({ spec, naive }) => normalizeReport(spec, naive.current()));
      assert.deepEqual(
        clone.queries.map((query, index) => normalizeReport(getActiveEntries()[index].spec, query.current())),
        expected,
      );
    }
    clone.push("s", { t: time + 5, value: 100 });
    clone.dispose();
    engine.storages();
    engine.observe(() => {})();
  }

  const createFutureTuple = () => ({ t: time + 50, value: 1 });
  const invalidCalls = [
    () => engine.push("s", random.pick([3, null, [createFutureTuple()]])),
    () => engine.push("s", { ...createFutureTuple(), t: pickInvalidValue() }),
    () => engine.pushAll("s", [createFutureTuple(), { ...createFutureTuple(), t: time + 49 }]),
    () => engine.pushAll("r", [createFutureTuple(), { ...createFutureTuple(), t: 5n }]),
    () => engine.pushAll("s", { t: [time + 50, pickInvalidValue()], value: [1, 2] }),
    () => engine.advanceTo(pickInvalidValue()),
    () => engine.query("SELECT sum(other) FROM s [RANGE 3 SLIDE 0]", { origin: 1 }),
    () => engine.query("SELECT other FROM s [RANGE 3]", { origin: 1, closed: "neither" }),
    () => engine.stream("s", { slack: pickInvalidValue() }),
    () => engine.storages(pickInvalidValue()),
  ];
  const actions = [push, push, push, advance, startQuery, inspect, () => assertRejected(random.pick(invalidCalls))];
  const callsAfterDispose = [
    () => engine.push("s", createFutureTuple()),
    () => engine.stats(),
    advance,
    startQuery,
    inspect,
  ];

  startQuery();
  return {
    act() {
      if (isDisposed) assertDisposed(random.pick(callsAfterDispose));
      else if (random.chance(0.05)) random.pick([stopQuery, stopQuery, stopQuery, dispose])();
      else random.pick(actions)();
    },
    finish() {
      dispose();
      for (const { spec, reports, expected } of entries) assert.deepEqual(reports, expected, spec.text);
    },
  };
}
