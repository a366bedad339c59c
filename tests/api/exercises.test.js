import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bundle } from "../../scripts/bundle.js";
import { computeNaiveAnswer, getQuestionAnswer } from "../support/naive-exercises.js";

const contents = `export * from "../../element/attributes.ts"; ${[
  "input",
  "generate",
  "question",
  "locales/en",
  "locales/zh",
]
  .map((name) => `export * from "./${name}.ts";`)
  .join("")}`;
// Lit's build for Node loads without a page.
const options = {
  stdin: { contents, resolveDir: "www/figures/exercise" },
  platform: "node",
  format: "esm",
  write: false,
};
const source = `${(await bundle(options)).outputFiles[0].text}\n//# sourceURL=exercise.js`;
const { generateQuestions, getDefaultKinds, readExerciseInput, Attributes, en, zh, matchesAnswer } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);

const createSeeds = (count) => Array.from({ length: count }, (_, seed) => seed * 7919 + 1);
const createInput = (attributes) => readExerciseInput({ attributes: new Attributes(attributes) });

const TIMES = [1, 2, 4, 4, 5, 9, 10, 12, 13, 13, 18, 19, 21, 22, 27, 28];
const buildCsv = (times) =>
  `t,room,celsius\n${times.map((t, row) => `${t},${"aabab"[row % 5]},${15 + ((row * 7) % 11)}`).join("\n")}`;
const data = buildCsv(TIMES);
const DISORDERED_DATA = buildCsv([1, 6, 3, 7, 4, 8, 2, 12, 9, 13, 8, 5]);
const values = "3 1 4 1 5 9 2 6 5 3 5 8 -9 7 9 3";
const joinData = `[orders]\nt,item\n1,tea\n3,jam\n4,tea\n8,tea\n9,jam\n[payments]\nt,item\n2,tea\n5,jam\n8,tea\n12,jam`;

/** For each kind: its own data, and then some that lecturers might give. */
const INPUTS_BY_KIND = {
  pointers: [
    { values },
    { "window-width": "1" },
    { values: "7 8", "window-width": "5" },
    { data, query: "SELECT * FROM s [ROWS 3]" },
  ],
  slot: [{ values, "window-width": "2" }, { "window-width": "24" }],
  moves: [{ values }, { "window-width": "1" }],
  range: [
    { data },
    { data, query: "SELECT celsius FROM s [RANGE 3]", closed: "left" },
    { query: "SELECT * FROM s [RANGE 4]", closed: "right" },
  ],
  partition: [
    { data },
    { data, "window-width": "3" },
    { data, query: "SELECT room FROM s [PARTITION BY room ROWS 1]" },
  ],
  periodic: [{ data }, { data, query: "SELECT avg(celsius) FROM s [TUMBLE 5]" }],
  join: [
    {
      data: joinData,
      query: "SELECT o.item FROM orders [RANGE 4] AS o JOIN payments [RANGE 3] AS p ON o.item = p.item",
    },
  ],
  algorithm: [
    { values },
    { values, "window-width": "1" },
    { algorithm: "dgim", values: "1101 1110 1111 0011 1011" },
    { data },
  ],
  trace: [{ values }, { data }, { algorithm: "two-heaps" }, { data, query: "SELECT avg(celsius) FROM s [RANGE 4]" }],
  late: [{ data: buildCsv([1, 5, 3, 2, 8, 6, 5, 12, 10, 9]), slack: "2" }, { data: buildCsv([2, 1]) }],
  dropped: [
    { data: buildCsv([1, 2, 3, 9, 2, 8, 14, 7, 13]) },
    { data: DISORDERED_DATA, query: "SELECT count(*) FROM s [TUMBLE 5]", slack: "1", "allowed-lateness": "2" },
    { data: DISORDERED_DATA, query: "SELECT count(*) FROM s [RANGE 4 SLIDE 2]", closed: "left", emit: "changes" },
  ],
  session: [{ data }, { data, query: "SELECT room, max(celsius) FROM s [PARTITION BY room SESSION 3] GROUP BY room" }],
};

for (const [kind, inputs] of Object.entries(INPUTS_BY_KIND)) {
  test(`the answers of "${kind}" agree with a naive computation`, () => {
    for (const attributes of [undefined, ...inputs]) {
      for (const seed of createSeeds(attributes ? 8 : 60)) {
        for (const question of generateQuestions(seed, [kind], 2, attributes && createInput(attributes))) {
          const [actual, expected] = [getQuestionAnswer(question, en), computeNaiveAnswer(question)];
          const context = JSON.stringify({
            seed,
            given: actual,
            expected,
            step: question.step,
            ...question.attributes,
          });
          assert.ok(
            actual.length > 0 && (matchesAnswer(expected, actual) || actual.join() === expected.join()),
            context,
          );
          const hint = question.diagnose(
            question.choices ? [question.choices.length - 1] : actual.map((value) => value + 1),
          );
          for (const messages of [en, zh]) {
            assert.doesNotMatch(`${question.prompt(messages)} ${messages.hints[hint]}`, /undefined|NaN|null/, context);
          }
        }
      }
    }
  });
}

test("the questions are about the lecturer's data, and do not repeat while others are left", () => {
  const questions = generateQuestions(
    1,
    ["pointers"],
    4,
    createInput({ values: "A B C D E F G H", "window-width": "3" }),
  );
  for (const { attributes } of questions) {
    assert.equal(attributes["window-width"], "3");
    assert.ok("A,B,C,D,E,F,G,H".startsWith(attributes.values));
  }
  assert.equal(new Set(questions.map(({ step, panels }) => `${step} ${panels}`)).size, 4);
  const query = "SELECT max(celsius) FROM s [RANGE 3]";
  for (const { attributes } of generateQuestions(1, ["range", "trace", "write"], 3, createInput({ data, query }))) {
    assert.deepEqual([attributes.query, attributes.data.trim().split(/\r?\n/)], [query, data.split("\n")]);
  }
});

test("without kinds, the data decides them", () => {
  for (const [attributes, kinds] of [
    [{}, "pointers slot moves range partition periodic"],
    [{ values }, "pointers slot moves"],
    [{ values: "1 2 3", "window-width": "5" }, "pointers moves"],
    [{ data }, "range partition periodic"],
    [{ data, query: "SELECT sum(celsius) FROM s [RANGE 6 SLIDE 3]" }, "periodic"],
    [{ values, query: "SELECT sum(value) FROM s [ROWS 3]" }, "trace write"],
    [INPUTS_BY_KIND.join[0], "join write"],
    [{ algorithm: "dgim" }, "algorithm"],
  ]) {
    assert.equal(getDefaultKinds(createInput(attributes)).join(" "), kinds);
  }
});

test("a kind that the data cannot support is rejected, for every seed", () => {
  for (const [kind, attributes] of [
    ["slot", { values: "1 2 3", "window-width": "3" }],
    ["pointers", { data, query: "SELECT * FROM s [RANGE 3]" }],
    ["range", { values }],
    ["range", { "window-width": "3" }],
    ["partition", { data: "t,x\n1,2\n2,3\n3,4" }],
    ["periodic", { data, query: "SELECT * FROM s [RANGE 3]" }],
    ["join", { data }],
    ["algorithm", { values: "A B C" }],
    ["trace", { data, query: "SELECT room FROM s [ROWS 2]" }],
    ["write", { values: "" }],
    ["late", { data }],
    ["dropped", { data }],
    ["dropped", { data: DISORDERED_DATA, query: "SELECT count(*) FROM s [TUMBLE 5]", "allowed-lateness": "9" }],
    ...["RANGE 4 SLIDE 2", "RANGE 3", "SESSION 1", "ROWS 2 SLIDE 2"].map((window) => [
      "dropped",
      { data: DISORDERED_DATA, query: `SELECT count(*) FROM s [${window}]` },
    ]),
    ["session", { values }],
  ]) {
    for (const seed of createSeeds(4)) {
      assert.throws(() => generateQuestions(seed, [kind], 1, createInput(attributes)), {
        code: "unsupported-kind",
        details: { kind },
      });
    }
  }
  assert.throws(() => generateQuestions(1, ["range"], 1, createInput({ algorithm: "deque" })), {
    code: "unused-algorithm",
  });
  assert.throws(() => createInput({ data, query: "SELECT heat FROM s" }), { name: "QueryError" });
});

test("a written query is marked by its results: other spellings pass, and near misses fail", () => {
  const EQUIVALENT_REWRITES = [
    (query) => query.toLowerCase().replace(/\) from/, ") AS mine from"),
    (query) => query.replace(/(RANGE|TUMBLE) \d/, "$& SECONDS").replace("avg(celsius)", "sum(celsius) / count(*)"),
    (query) => query.replace(/SELECT (\w+), (\S+)/, "SELECT $2, $1").replace("> 5", ">= 6"),
  ];
  const INCORRECT_MUTATIONS = [
    [(query) => query.replace(/\d(?=\])/, (size) => Number(size) + 1), "writeWidth"],
    [(query) => query.replace(/\d(?=\])/, (size) => Number(size) - 1), "writeWidth"],
    [(query) => query.replace(/\[(RANGE|ROWS)/, (_, kind) => (kind === "ROWS" ? "[RANGE" : "[ROWS")), "writeMeasure"],
    [(query) => query.replace("PARTITION BY room ", ""), "writePartition"],
    [(query) => query.replace(/TUMBLE (\d)/, "RANGE $1 SLIDE $1"), "writeTumble"],
    [(query) => query.replace("TUMBLE", "RANGE"), "writeSlide"],
    [(query) => query.replace(/host, (.*) GROUP BY host/, "$1"), "writeGroups"],
    [(query) => query.replace("> 5", ">= 5").replace("max(", "min(").replace("avg(", "median("), "writeResult"],
    [(query) => query.replace("FROM ", "FROM x"), "writeFault"],
  ];
  const seenAnswers = new Set();
  for (const seed of createSeeds(18)) {
    const [{ answer, findMistake }] = generateQuestions(seed, ["write"], 1);
    seenAnswers.add(answer.replace(/\d/g, ""));
    for (const rewrite of EQUIVALENT_REWRITES) assert.equal(findMistake(rewrite(answer)), undefined, rewrite(answer));
    for (const [mutate, hint] of INCORRECT_MUTATIONS.filter(([mutate]) => mutate(answer) !== answer)) {
      assert.equal(findMistake(mutate(answer))?.hint, hint, mutate(answer));
    }
  }
  assert.equal(seenAnswers.size, 6);
});

test("a query on the lecturer's data is marked on the reports that are shown", () => {
  const createQuestion = (values, query) => generateQuestions(1, ["write"], 1, createInput({ values, query }))[0];
  const filter = "SELECT count(*) FROM s [ROWS 3] WHERE value > 4";
  // The table grows to the first 5, which tells `> 4` from `> 5`. Without a 5, both are right.
  const { table, findMistake } = createQuestion("1 7 2 8 4 9 6 1 2 5 3 7", filter);
  assert.deepEqual([table.start, table.end], [0, 10]);
  assert.equal(findMistake(filter.replace("> 4", "> 5")).hint, "writeResult");
  assert.equal(createQuestion("1 7 2 8 4 9 6 1", filter).findMistake(filter.replace("> 4", "> 5")), undefined);
  assert.equal(findMistake("SELECT max(a.value) FROM s a, s b, s c, s d").error.code, "too-many-windows");
});

test("a stored seed always gives the same questions of the later kinds", () => {
  const expectedQuestions = JSON.parse(readFileSync(new URL("../fixtures/exercise-kinds.json", import.meta.url)));
  assert.equal(expectedQuestions.length, 12);
  const questions = generateQuestions(
    7,
    ["join", "algorithm", "trace", "write", "late", "session"],
    expectedQuestions.length,
  );
  const summarizeQuestion = ({ kind, step, answer, attributes }) => [
    kind,
    step,
    attributes.values ?? attributes.data,
    answer,
  ];
  assert.deepEqual(questions.map(summarizeQuestion), expectedQuestions);
});

test('"dropped" keeps the questions of a seed, and names the rule behind a wrong answer', () => {
  const [{ attributes, choices, answer, diagnose }] = generateQuestions(7, ["dropped"], 1);
  const times = choices.map((choice) => Number(choice.match(/t=(\d+)/)[1]));
  assert.deepEqual(
    [attributes.slack, attributes["allowed-lateness"], times, answer],
    ["2", "3", [2, 10, 3, 1, 5], [2, 3]],
  );
  assert.deepEqual([[0, 2, 3, 4], [0, 2, 3], [1, 2, 3], [2]].map(diagnose), [
    "droppedByTuple",
    "droppedNoLateness",
    "droppedRetained",
    "droppedMissed",
  ]);
});

test("the other kinds ignore allowed-lateness and emit", () => {
  const attributes = { data: DISORDERED_DATA, query: "SELECT sum(celsius) FROM s [TUMBLE 5]" };
  const summarizeQuestions = (input) =>
    generateQuestions(3, ["late", "periodic", "write"], 6, createInput(input)).map(({ step, attributes, answer }) => [
      step,
      attributes,
      answer,
    ]);
  assert.deepEqual(
    summarizeQuestions({ ...attributes, "allowed-lateness": "3", emit: "changes" }),
    summarizeQuestions(attributes),
  );
});

test("a question spells out the values that its picture would round", async () => {
  const preciseValues = "316.65 317.71 318.29 318.15 316.54 314.81 313.84 313.33 314.82 315.58";
  for (const [kind, attributes, count] of [
    ["trace", { query: "SELECT avg(value) FROM s [ROWS 3]" }, 4],
    ["trace", { algorithm: "two-stacks", "window-width": "3" }, 3],
    ["algorithm", { algorithm: "two-heaps", "window-width": "3" }, 3],
  ]) {
    const getRecap = async (values) =>
      generateQuestions(1, [kind], 1, await createInput({ values, ...attributes }))[0].recap;
    const recap = await getRecap(preciseValues);
    assert.equal(recap.length, count);
    assert.ok(preciseValues.includes(recap.map((tuple) => tuple.split(" ")[0]).join(" ")));
    assert.deepEqual(await getRecap(values), []);
  }
});
