import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseTable, TableError } from "sliding-window-lab/table";

const readFixture = (name) => readFileSync(new URL(`../fixtures/tables/${name}.csv`, import.meta.url), "utf8");
const parseLastColumn = (text, options) => parseTable(text, options).rows.map((row) => Object.values(row).at(-1));
const formatTypes = (table) => table.columns.map(({ name, type }) => `${name}:${type}`).join();

const CLEAN_CSV = "when,place,level\n2024-03-13,Oslo,1250.5\n2024-03-14,北京,-0.25\n2024-03-15,Oslo,\n";
const EXPECTED = {
  columns: [
    { name: "when", type: "time" },
    { name: "place", type: "text" },
    { name: "level", type: "number" },
  ],
  rows: [
    { when: new Date("2024-03-13"), place: "Oslo", level: 1250.5 },
    { when: new Date("2024-03-14"), place: "北京", level: -0.25 },
    { when: new Date("2024-03-15"), place: "Oslo", level: null },
  ],
};
const semicolons = CLEAN_CSV.replaceAll(",", ";");
const reformatDates = (formatDate) => CLEAN_CSV.replace(/2024-03-(\d\d)/g, (_, day) => formatDate(day));

for (const [description, text] of Object.entries({
  "a clean file": CLEAN_CSV,
  semicolons,
  tabs: CLEAN_CSV.replaceAll(",", "\t"),
  "decimal commas": semicolons.replaceAll(".", ","),
  "quoted decimal commas": CLEAN_CSV.replace(/(-?\d+)\.(\d+)/g, '"$1,$2"'),
  "thousands separators": CLEAN_CSV.replace("1250.5", '"1,250.5"'),
  "a BOM and CRLF": `\ufeff${CLEAN_CSV.replaceAll("\n", "\r\n")}`,
  "mixed line ends": CLEAN_CSV.replace("\n", "\r\n").replace("5\n", "5\r"),
  "empty rows": `\n${CLEAN_CSV.replaceAll("\n", "\n\n,,\n")}`,
  "a title": `Levels, as measured\n\n${CLEAN_CSV}`,
  "a padded title": `Levels;;\n${semicolons}`,
  "a spreadsheet's sep line": `sep=;\n${semicolons}`,
  "a rule under the header": CLEAN_CSV.replace("\n", "\n,,-\n"),
  "spaces and quotes": CLEAN_CSV.replaceAll(",", ", ").replaceAll("Oslo", '"Oslo"'),
  "trailing delimiters": CLEAN_CSV.replaceAll("\n", ",\n"),
  "N/A": CLEAN_CSV.replace(/,\n$/, ",N/A"),
  "day-first dates": reformatDates((day) => `${day}.03.2024`),
  "month-first dates": reformatDates((day) => `3/${day}/2024`),
  "named months": reformatDates((day) => `"Mar ${day}, 2024"`),
  "Chinese dates": reformatDates((day) => `2024年3月${day}日`),
})) {
  test(`reads ${description}`, () => {
    const { columns, rows } = parseTable(text);
    assert.deepEqual({ columns, rows }, EXPECTED);
  });
}

test("keeps every row in the file's order: ties, steps back and dates before 1970", () => {
  assert.deepEqual(parseLastColumn(readFixture("meter")), [71.25, 0, 512e6, -3.5, 68.90412375, 1250.5]);
  const weather = parseTable(readFixture("weather"));
  assert.equal(formatTypes(weather), "location:text,date:time,rain:number,high:number,sky:text");
  assert.equal(weather.rows[2].sky, "fog, then rain");
  assert.deepEqual(parseTable(readFixture("monthly")).rows[0].Date, new Date("1969-10-01"));
});

test("reads times of day, as UTC unless they have an offset", () => {
  for (const timeText of [
    "2024-03-13 14:05",
    "2024-03-13T14:05:00.000Z",
    "2024-03-13T22:05:00+08:00",
    "2024/3/13 14:05:00",
    "3/13/2024 2:05 PM",
    "13-Mar-24 14:05",
    "Wed, 13 Mar 2024 14:05:00 GMT",
    "2024年3月13日 下午2:05",
  ]) {
    assert.deepEqual(parseLastColumn(`n\tt\n1\t${timeText}`), [new Date("2024-03-13T14:05Z")], timeText);
  }
});

test("takes numbers as dates only in a column named as one", () => {
  assert.deepEqual(parseLastColumn("date\n45364.5\n20240314"), [new Date("2024-03-13T12:00Z"), new Date("2024-03-14")]);
  assert.deepEqual(parseLastColumn("count\n45364.5\n20240314"), [45364.5, 20240314]);
  assert.deepEqual(parseLastColumn("wait\n5.0 min\n2.8 min"), [5, 2.8]);
});

test("reads a bare column of numbers", () => {
  assert.deepEqual(parseTable("3\n1.5\n-4").rows, [{ value: 3 }, { value: 1.5 }, { value: -4 }]);
  assert.deepEqual(parseLastColumn("3\n1,5\n-4"), [3, 1.5, -4]);
  assert.deepEqual(parseLastColumn("1,5\n2,5", { decimal: "," }), [1.5, 2.5]);
});

test("gives every column a name of its own", () => {
  assert.equal(
    formatTypes(parseTable("时间,温度,温度,\n1,2,3,4")),
    "时间:number,温度:number,温度_2:number,column4:number",
  );
  assert.deepEqual(Object.entries(parseTable("__proto__,b\n1,2").rows[0]), [
    ["__proto__", 1],
    ["b", 2],
  ]);
});

test("spells an accented key one way", () => {
  assert.deepEqual(parseLastColumn("city\nSa\u0303o\nS\u00e3o"), ["São", "São"]);
});

test("keeps as text the digits that a number would lose", () => {
  assert.deepEqual(parseLastColumn("id\n007\n12"), ["007", "12"]);
  assert.deepEqual(parseLastColumn("id\n9007199254740993\n1"), ["9007199254740993", "1"]);
});

test("options settle what the text leaves open", () => {
  assert.deepEqual(parseLastColumn("d\n01/02/2024", { dayFirst: true }), [new Date("2024-02-01")]);
  assert.deepEqual(parseLastColumn("d\n01/02/2024", { dayFirst: false }), [new Date("2024-01-02")]);
  assert.deepEqual(parseLastColumn("a;b\n1;1.234", { decimal: "," }), [1234]);
  assert.deepEqual(parseLastColumn("a:b\n1:2", { delimiter: ":" }), [2]);
  assert.deepEqual(parseLastColumn("a,b\nc,d", { header: false }), ["b", "d"]);
  assert.deepEqual(parseLastColumn("a\n1\n2\nx", { text: ["a"] }), ["1", "2", "x"]);
});

for (const [code, text, message] of [
  ["table-ambiguous-date", "when\n01/02/2024\n03/04/2024", /^line 2: "01\/02\/2024" in column "when".*dayFirst/],
  ["table-ambiguous-number", "a;b\n1;1.234", /^line 2: .*1\.234 or 1234.*decimal/],
  ["table-ambiguous-comma", "1,5\n2,5", /^line 1: .*one number or two cells/],
  ["table-not-number", 'a,b\n"x\ny",1\n\nz,2\nw,about 3', /^line 6: "about 3" in column "b"/],
  ["table-not-time", "d\n2024-02-28\n2024-02-30", /^line 3: "2024-02-30"/],
  ["table-long-row", "a,b\n1,2\n3,4\n5,6,7", /^line 4: .*3 cells/],
  ["table-quote", 'a,b\n1,2\n3,"x\n4,5', /^line 3: .*quote/],
  ["table-total-row", `${readFixture("weather")}Total,,35.1,95.7,`, /^line 8: .*totals/],
  ["table-total-row", "k,v\na,1\nb,2\nTotal,3", /^line 4: /],
  ["table-not-table", "PK\x03\x04\0", /not CSV/],
  ["table-empty", " \n", /empty/],
]) {
  test(`throws ${code}: ${message.source}`, () => {
    assert.throws(
      () => parseTable(text),
      (error) => error instanceof TableError && error.code === code && message.test(error.message),
    );
  });
}

test("rejects bad arguments by name", () => {
  assert.throws(() => parseTable(new Uint8Array(1)), /TypeError: text must be a string/);
  assert.throws(() => parseTable("1", { dayfirst: true }), /unknown option "dayfirst"/);
  assert.throws(() => parseTable("1", { dayFirst: "yes" }), /dayFirst .* got "yes"/);
  assert.throws(() => parseTable("1", { decimal: ";" }), /RangeError: decimal .* got ";"/);
  assert.throws(() => parseTable("1", { delimiter: "" }), /RangeError: delimiter/);
});

test("takes 100 MB and rejects a character more", () => {
  const text = `n,note\n${`1,${"x".repeat(9997)}\n`.repeat(10_000)}`.slice(0, 100e6);
  assert.equal(text.length, 100e6);
  assert.equal(parseTable(text).rows.length, 10_000);
  assert.throws(() => parseTable(`${text}x`), /LimitError: .*100 MB/);
});
