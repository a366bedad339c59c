// The `homework` and `mark` commands.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { getNextSeed, loadExercise, loadTasks, toNumericSeed } from "../support/exercise-tasks.js";
import { createCourse, readAnswersFixture } from "../support/homework.js";

const quiz = readAnswersFixture("quiz.html");
const releasedFile = JSON.parse(readAnswersFixture("v1.json"));

test("a seed is its number or the hash of its text, and has a successor", () => {
  assert.deepEqual(["7", "007", "4294967295", "foobar"].map(toNumericSeed), [7, 7, 4294967295, 0xbf9cf968]);
  assert.deepEqual(["7", "4294967295", "quiz", "quiz+9"].map(getNextSeed), ["8", "0", "quiz+1", "quiz+10"]);
});

test("a roster is read as people save it", (t) => {
  const rosters = [
    [
      "\ufeffStudent ID;Name;Born\r\n007;A;01/02/2003\r\n20231234567890123456;B;03/04/2003\r\n",
      ["007", "20231234567890123456"],
    ],
    ["s001\ns002\n", ["s001", "s002"]],
    ["Class list, spring\n\n学号,姓名,班级\n1e3,甲,1\n张 三,乙,2", ["1e3", "张 三"]],
    ["name\nStudent A\nStudent B\nNA", ["NA", "Student A", "Student B"]],
  ];
  const course = createCourse(t, { "quiz.html": quiz, ...rosters.map(([text]) => text) });
  for (const [index, [, ids]] of rosters.entries()) {
    const { status, stderr } = course.runCli(`homework quiz.html --roster ${index} --output out${index}`);
    assert.equal(status, 0, stderr);
    const names = ids.map((id) => `${id}.html`);
    assert.deepEqual(readdirSync(join(course.directory, `out${index}`)).sort(), [...names, "keys"].sort());
    assert.match(course.readFile(`out${index}/keys/${names[0]}`), /Week 3.*Hand in by Friday.*Answer: SELECT/s);
  }
});

test("ids that cannot be file names or that collide are all listed, and nothing is written", (t) => {
  const course = createCourse(t, {
    "quiz.html": quiz,
    "class.csv": "id,group\nab1,x\nAB1,x\n../up,x\n7,x\n007,x\nab1,x\nCON,x\n,x\n2.02401E+11,x\n",
    "utf16.csv": Buffer.from("\ufeffid\r\ns1\r\n", "utf16le"),
    "words.csv": "red\ngreen\nblue",
  });
  const { status, stderr } = course.runCli("homework quiz.html --roster class.csv --output papers");
  assert.equal(status, 1);
  assert.deepEqual(stderr.trim().split("\n"), [
    'class.csv:3: the id "AB1" is the same file name on Windows and macOS as "ab1" on line 2',
    'class.csv:4: the id "../up" cannot be a file name: it contains /',
    'class.csv:6: the id "007" is the same seed as "7" on line 5',
    'class.csv:7: the id "ab1" is also on line 2',
    'class.csv:8: the id "CON" cannot be a file name: Windows reserves it for a device',
    "class.csv:9: the first column has no id",
    'class.csv:10: the id "2.02401E+11" was rounded by a spreadsheet; format the column as a number with no decimals, and save it again',
  ]);
  assert.match(course.runCli("homework quiz.html --roster utf16.csv -o papers").stderr, /not UTF-8.*"CSV UTF-8"/);
  assert.match(
    course.runCli("homework quiz.html --roster words.csv -o papers").stderr,
    /"red" could be a column name or a student/,
  );
  assert.ok(!existsSync(join(course.directory, "papers")));
});

test("a paper holds the rows of `src` that it needs, and asks what the lecturer's tag asks", async (t) => {
  // The first rows by time are the last in the file, and `user` has too many values to be a key only beyond row 60.
  const rows = Array.from({ length: 300 }, (_, row) => [
    300 - row,
    `u${row > 100 && row < 200 ? row : row % 2}`,
    "abc"[row % 3],
    row % 17,
  ]);
  const data = ["t,user,room,v", ...rows].join("\n");
  const course = createCourse(t, {
    "notes.md": '<sliding-window figure="exercise" src="data.csv" sheet="key" controls="print"></sliding-window>',
    "data.csv": data,
    "class.csv": "id\na1",
  });
  assert.equal(course.runCli("homework notes.md --roster class.csv --output papers").status, 0);
  const [tag] = course.readFile("papers/a1.html").match(/<sliding-window .*?>/);
  assert.doesNotMatch(tag, /src=|sheet=|controls=/);
  const inlineData = tag.match(/data="(.*?)"/)[1].replaceAll("&#10;", "\n");
  assert.ok(inlineData.split("\n").length < 160);
  assert.equal((await loadExercise({ data: inlineData })).id, (await loadExercise({ data })).id);
  const [task] = await loadTasks({ data: inlineData, kinds: "partition" }, "a1");
  assert.match(task.question.attributes.query, /PARTITION BY room/);
});

test("PDF papers and keys are written for each student", (t) => {
  const course = createCourse(t, { "quiz.html": quiz, "class.csv": "id\na1\na2" });
  const { status, stderr } = course.runCli("homework quiz.html --roster class.csv --output papers --format pdf");
  assert.deepEqual([status, stderr], [0, ""]);
  for (const id of ["a1", "a2"]) {
    assert.match(course.readFile(`papers/${id}.pdf`), new RegExp(`^%PDF.*Worksheet: Week 3, seed ${id}`, "s"));
    assert.match(course.readFile(`papers/keys/${id}.pdf`), new RegExp(`^%PDF.*Answer key: Week 3, seed ${id}`, "s"));
  }
});

test("Moodle XML has a category for each question, with the page's answers and grades that Moodle accepts", async (t) => {
  const attributes = { kinds: "pointers moves range write trace dropped", heading: "A/B {1:NM:=1} <i>" };
  const course = createCourse(t, {
    "quiz.html":
      `<sliding-window figure="exercise" kinds="${attributes.kinds}" heading="${attributes.heading}"></sliding-window>
      <sliding-window id="edge" figure="exercise" kinds="late range" query="SELECT v FROM s [RANGE 99]" data="t,v\n2,1\n1,2"></sliding-window>`.replace(
        "<sliding-window",
        '$& id="main"',
      ),
    "class.csv": "id\na1\na2\na3",
  });
  const { status, stderr } = course.runCli("homework quiz.html --id main --roster class.csv -o out --format moodle");
  assert.equal(status, 0);
  assert.match(stderr, /quiz.html:1: attribute kinds: Moodle cannot mark the kind "write".*left out: 4/);
  const categories = course.readFile("out/moodle.xml").split('<question type="category">').slice(1);
  assert.equal(categories.length, 5);
  assert.ok(categories[3].includes("$course$/top/A//B {1:NM:=1} <i>/Question 5 (trace)"));
  const tasks = (await loadTasks(attributes, "a1")).filter(({ question }) => question.kind !== "write");
  for (const [index, category] of categories.entries()) {
    const [, variant, ...otherVariants] = category.split("<question ");
    const { answer, choices } = tasks[index].question;
    const readNumbers = (pattern) => [...variant.matchAll(pattern)].map(([, number]) => Number(number));
    assert.equal(otherVariants.length, 2);
    assert.match(
      variant,
      /<h4>A\/B &#123;1:NM:=1} &#60;i&#62;<\/h4>.*@@PLUGINFILE@@\/figure.svg.*<file name="figure.svg"/,
    );
    if (choices) {
      const grade = Number((100 / answer.length).toFixed(5));
      assert.deepEqual(
        readNumbers(/fraction="(.*?)"/g),
        choices.map((_, choice) => (answer.includes(choice) ? grade : -100)),
      );
    } else assert.deepEqual(readNumbers(/(?:\{1:NUMERICAL:=|fraction="100"><text>)([\d.]+)/g), answer);
  }
  course.runCli("homework quiz.html --id edge --roster class.csv -o edge.xml --format moodle");
  assert.match(course.readFile("edge.xml"), /fraction="100".*t=1.*\n.*fraction="-100".*none of these/);
});

test("mark works out the marks, lists the files that it cannot mark, and writes names as text", (t) => {
  const edit = (changes) => JSON.stringify({ ...releasedFile, ...changes });
  const course = createCourse(t, {
    "quiz.html": quiz,
    "class.csv": "id\ns1024\ns1025",
    "a.json": readAnswersFixture("v1.json"),
    "b.json": edit({ name: '=HYPERLINK("x"),李', score: 3, answers: [null, [0], [0, 0, 0]] }),
    "c.json": edit({ name: " student  a" }),
    "d.json": edit({ exercise: { id: "0", heading: "Week 2" } }),
    "e.json": edit({}).slice(0, -9),
    "f.json": edit({ name: "F", answers: [[1], [0], [0, 0, 0]] }),
    "g.json": edit({ version: 2 }),
  });
  const { status, stderr } = course.runCli("mark quiz.html *.json missing.txt --output marks.csv");
  assert.equal(status, 1);
  assert.equal(
    course.readFile("marks.csv"),
    `\ufeffname,seed,score,total,q1,q2,q3\nStudent A,s1024,2,3,1,0,1\n"'=HYPERLINK(""x""),李",s1024,0,3,0,0,0\n`,
  );
  assert.deepEqual(stderr.trim().split("\n"), [
    "c.json: duplicate: it has the name and seed of a.json",
    'd.json: for another exercise: its heading is "Week 2", not "Week 3"',
    "e.json: damaged: it is not valid JSON",
    "f.json: damaged: answer 1 does not fit its question",
    "g.json: version 2 needs a newer sliding-window-lab",
    "missing.txt: cannot read the file: no such file or directory",
    "Marked 2 of 8 files.",
  ]);
  const withRoster = course.runCli("mark quiz.html a.json b.json --roster class.csv");
  assert.match(withRoster.stderr, /no answers were marked for s1025\nb.json: duplicate: it has the seed of a.json/);
});

test("mark reads a directory's JSON files at any depth, and skips the dotfiles that macOS adds", (t) => {
  const course = createCourse(t, { "quiz.html": quiz, "._a.json": Buffer.from([0, 5, 22, 7, 255]) });
  mkdirSync(join(course.directory, "student [1]"));
  writeFileSync(join(course.directory, "student [1]/a.JSON"), JSON.stringify(releasedFile));
  const { status, stdout, stderr } = course.runCli("mark quiz.html .");
  assert.deepEqual([status, stderr, stdout.trim().split("\n").length], [0, "", 2]);
});
