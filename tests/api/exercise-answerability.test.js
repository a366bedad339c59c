// Every question can be answered from what it shows. For each kind and random data, a naive evaluator gets only the
// tuples that the question spells out, and must arrive at the question's answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loadTasks, messages, renderLabels } from "../support/exercise-tasks.js";
import { computeNaiveAnswer, getQuestionAnswer } from "../support/naive-exercises.js";
import { createRandom } from "../support/random.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 8);

/** Few distinct values and tied times give duplicates, and many digits give labels that a picture rounds. */
function generateRows(random, { isOutOfOrder = false } = {}) {
  const generateValue = random.pick([
    () => random.int(3, 6),
    () => random.int(1, 99),
    () => 1010 + random.int(0, 40) / 4,
    () => random.int(1, 1e15) / 1e6,
  ]);
  let time = random.pick([10, 1_000_000]);
  return Array.from({ length: random.int(14, 22) }, () => {
    time += random.pick([0, 1, 1, 2, 3, 5]);
    return { t: time - (isOutOfOrder ? random.pick([0, 0, 2, 7]) : 0), k: random.pick("aab"), v: generateValue() };
  });
}

const formatCsv = (rows, header = "t,k,v") => [header, ...rows.map(({ t, k, v }) => [t, k, v])].join("\n");
const formatTimeWindow = (random) => random.pick([`TUMBLE ${random.int(3, 8)}`, `RANGE ${random.int(4, 8)} SLIDE 3`]);
const formatAggregate = (random, window) =>
  `SELECT ${random.pick(["sum", "max", "avg"])}(v) FROM s [${window}]${random.pick(["", " WHERE v > 4"])}`;

const WINDOW_GENERATORS = {
  range: (random) => `RANGE ${random.int(2, 7)}`,
  partition: (random) => `PARTITION BY k ROWS ${random.int(1, 3)}`,
  periodic: formatTimeWindow,
  trace: (random) => random.pick([formatTimeWindow(random), `RANGE ${random.int(2, 7)}`, `ROWS ${random.int(2, 11)}`]),
  session: (random) => `${random.pick(["", "PARTITION BY k "])}SESSION ${random.int(1, 3)}`,
  late: () => "TUMBLE 5",
  dropped: (random) => random.pick([`TUMBLE ${random.int(2, 4)}`, "RANGE 3 SLIDE 2"]),
};
const LATENESS_KINDS = ["late", "dropped"];

/** Calls `check` with the tasks of `kind` for `ROUNDS` random inputs, and skips inputs that do not support it. */
async function checkRandomTasks(kind, generateAttributes, check) {
  let taskCount = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const { rows, ...attributes } = generateAttributes(createRandom(seed));
    const tasks = await loadTasks({ ...attributes, kinds: kind, count: "3" }, String(seed)).catch((error) => {
      assert.equal(error.code, "unsupported-kind");
      return [];
    });
    for (const task of tasks) {
      const text = [task.formatText(messages), ...task.formatBlanks(messages)].join(" ");
      const context = JSON.stringify({ seed, text, step: task.question.step, ...attributes });
      const blanks = task.formatBlanks(messages);
      assert.equal(new Set(blanks).size, blanks.length, `two choices or fields read the same: ${context}`);
      check({ task, question: task.question, text, rows, context });
      task.figure.dispose();
      taskCount++;
    }
  }
  assert.ok(taskCount >= ROUNDS, `only ${taskCount} questions were generated`);
}

function assertSameAnswer(actual, expected, context) {
  assert.equal(actual.length, expected.length, context);
  for (const [index, value] of expected.entries()) assert.ok(Math.abs(actual[index] - value) < 1e-4, context);
}

/** Whether the question states `row` exactly, in its text or, where only values count, in its picture. */
function isRowShown({ task, question, text }, { t, k, v }) {
  const key = question.attributes.query.includes("PARTITION") && k;
  if (question.kind === "session") return new RegExp(`[ ,]${t}${key ? ` \\(${key}\\)` : "\\b"}`).test(text);
  if (text.includes(`${v} (${key ? `${key}, ` : ""}t=${t})`)) return true;
  if (LATENESS_KINDS.includes(question.kind)) return text.includes(`newest time so far is ${t}.`);
  return /\[ROWS/.test(question.attributes.query) && renderLabels(task).includes(String(v));
}

for (const [kind, generateWindow] of Object.entries(WINDOW_GENERATORS)) {
  test(`"${kind}" spells out every tuple that its answer depends on`, () => {
    const generateAttributes = (random) => {
      const isOutOfOrder = LATENESS_KINDS.includes(kind);
      const rows = generateRows(random, { isOutOfOrder });
      const query = formatAggregate(random, generateWindow(random));
      return {
        rows,
        data: formatCsv(rows),
        query,
        slack: isOutOfOrder ? String(random.int(0, 2)) : undefined,
        ...(kind === "dropped" && { closed: "left", "allowed-lateness": String(random.int(0, 2)) }),
      };
    };
    return checkRandomTasks(kind, generateAttributes, (sample) => {
      const { question, text, rows, context } = sample;
      const { step, arrivals, attributes } = question;
      const shownRows = rows.slice(0, step + arrivals).filter((row) => isRowShown(sample, row));
      const naiveAnswer = computeNaiveAnswer({
        ...question,
        attributes: { ...attributes, data: formatCsv(shownRows) },
        step: shownRows.length - arrivals,
      });
      assertSameAnswer(naiveAnswer, getQuestionAnswer(question, messages), context);
      if (kind === "dropped") {
        const window = attributes.query.match(/\[.*\]/)[0];
        const lengths = `a slack of ${attributes.slack ?? 0} and an allowed lateness of ${attributes["allowed-lateness"]}.`;
        assert.ok(text.includes(window) && text.includes(lengths), context);
      }
      if (/TUMBLE|SLIDE/.test(attributes.query) && kind !== "late") assert.match(text, /windows ends at \d/, context);
    });
  });
}

test('"join" offers every tuple that matches, with its time and key', () => {
  const generateAttributes = (random) => ({
    data: ["o", "p"]
      .map(
        (name) =>
          `[${name}]\n${formatCsv(
            generateRows(random).map((row) => ({ ...row, t: row.t % 1e6 })),
            "t,item,v",
          )}`,
      )
      .join("\n"),
    query: `SELECT o.v FROM o [RANGE ${random.int(2, 6)}] JOIN p [RANGE ${random.int(1, 4)}] ON o.item = p.item`,
  });
  return checkRandomTasks("join", generateAttributes, ({ task, question, context }) => {
    assertSameAnswer(computeNaiveAnswer(question), getQuestionAnswer(question, messages), context);
    for (const blank of task.formatBlanks(messages)) assert.match(blank, /\([ab], t=\d+\)/, context);
  });
});

for (const kind of ["pointers", "slot", "moves", "algorithm", "trace"]) {
  test(`"${kind}" on a list of values shows the window and its width`, () => {
    const isModelKind = !["algorithm", "trace"].includes(kind);
    const generateAttributes = (random) => ({
      values: generateRows(random)
        .map(({ v }) => v)
        .join(" "),
      "window-width": String(random.int(2, 12)),
      algorithm: isModelKind ? undefined : random.pick(["deque", "two-stacks", "two-heaps"]),
    });
    return checkRandomTasks(kind, generateAttributes, ({ task, question, text, context }) => {
      const { step, attributes } = question;
      const width = Number(attributes["window-width"]);
      const labels = renderLabels(task);
      assert.match(`${text} ${labels.join(" ")}`, new RegExp(`(width|w =) ${width}\\b`), context);
      if (kind === "slot") assert.ok(text.includes(`${step} tuples have arrived`), context);
      if (kind === "pointers")
        assert.match(labels.join(" "), new RegExp(`length ${Math.min(step, width)}\\b`), context);
      const shownValues = new Set([...labels, ...text.split(/,? |\. /)]);
      // The storage models' answers do not depend on the values.
      const values = isModelKind ? [] : attributes.values.split(" ").slice(Math.max(0, step - width));
      for (const value of values)
        assert.ok(shownValues.has(value) || text.includes(`${value}.`), `${value}: ${context}`);
      assertSameAnswer(computeNaiveAnswer(question), getQuestionAnswer(question, messages), context);
    });
  });
}

test('"write" accepts a query exactly if its table would read the same', () => {
  const generateAttributes = (random) => {
    const window = random.pick([WINDOW_GENERATORS.trace, WINDOW_GENERATORS.partition])(random);
    const rows = generateRows(random);
    return { rows, data: formatCsv(rows), query: formatAggregate(random, window) };
  };
  const verdicts = new Set();
  const mutations = [
    (query) => query.replace("> 4", "> 5"),
    (query) => query.replace(/\d+(?=\])/, (size) => Number(size) + 1),
    (query) => query.replace(/(sum|avg)\(/, "max("),
    (query) => query.replace(" WHERE v > 4", ""),
  ];
  return checkRandomTasks("write", generateAttributes, ({ task, question, rows, context }) => {
    const { table, answer } = question;
    const labels = renderLabels(task);
    for (const { t, v } of rows.slice(0, table.end))
      assert.ok(labels.includes(`${t}`) && labels.includes(`${v}`), context);
    assert.doesNotMatch(labels.join(), /…/, context);
    for (const query of mutations.map((mutate) => mutate(answer)).filter((query) => query !== answer)) {
      task.question.table = { ...table, scenario: table.scenario.withQuery(query) };
      const readsTheSame = renderLabels(task).join() === labels.join();
      assert.equal(!question.findMistake(query), readsTheSame, `${query}: ${context}`);
      verdicts.add(readsTheSame);
    }
  }).then(() => assert.equal(verdicts.size, 2));
});

test("a sum that is zero but for rounding error has the answer 0", async () => {
  const [task] = await loadTasks(
    { kinds: "trace", values: "0.1 0.2 -0.3 0.1", query: "SELECT sum(value) FROM s [ROWS 3]" },
    "1",
  );
  assert.ok(task.question.answer.includes(0));
  assert.match(task.formatPrompt(messages), /Round to 2 decimal places/);
});

test("a window of days states its tuples, its phase and its edges", async () => {
  const rows = Array.from(
    { length: 12 },
    (_, row) => `2024-01-${String(1 + 2 * row).padStart(2, "0")},${1012.25 + row}`,
  );
  const attributes = {
    kinds: "trace",
    data: `day,hPa\n${rows.join("\n")}`,
    query: "SELECT sum(hPa) FROM s [TUMBLE 7 DAYS]",
  };
  const [task] = await loadTasks(attributes, "1");
  const text = task.formatText(messages);
  // Unix time starts on a Thursday, as 4 January 2024 was.
  assert.match(text, /One of the windows ends at 2024-01-(04|11|18)\..*The old edge is closed, and the new one open/);
  const tuples = [...text.matchAll(/([\d.]+) \(2024-01-(\d\d)\)/g)].map(([, value, day]) => [
    Number(value),
    Number(day),
  ]);
  const getWeek = (day) => Math.floor((day - 4) / 7);
  const sumLastWeek = ([, today]) =>
    tuples.reduce((sum, [value, day]) => sum + (getWeek(day) === getWeek(today) - 1 ? value : 0), 0);
  assert.deepEqual(task.question.answer, tuples.slice(-3).map(sumLastWeek));
});
