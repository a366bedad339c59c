import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine, rolling } from "sliding-window-lab";
import { parseTable } from "sliding-window-lab/table";
import { importSource } from "../../scripts/import-source.js";

const readFixture = (path) => JSON.parse(readFileSync(new URL(`../fixtures/${path}`, import.meta.url), "utf8"));
const parseValues = (text, options) => parseTable(text, options).rows.map(Object.values);
const names = (text, options) => parseTable(text, options).columns.map(({ name }) => name);
const getSkipReasons = (text, options) =>
  parseTable(text, options).skipped.map(({ line, reason }) => `${line} ${reason}`);
const parseUtc = (time) => new Date(`${time}Z`);

/** The cases that throw: the error code, the line number, and the options that resolve the error. */
const AMBIGUOUS_CASES = {
  "a header whose first cell is empty": ["table-not-number", 2, { missing: ["absent"] }],
  "no header, and the first value is missing": ["table-ambiguous-header", 1, { header: false }],
  "years as column names": ["table-ambiguous-header", 1, { header: true }],
  "totals that are rounded": ["table-total-row", 5, { skip: [5] }],
  "totals above a footnote": ["table-total-row", 4, { skip: [4, 5] }],
  "totals in another language": ["table-total-row", 4, { skip: [4] }],
  "a log is not a table with a header": ["table-ambiguous-header", 1, { header: false }],
  "a fraction of a minute": ["table-not-time", 2],
  "day and month prove nothing about the decimal mark": ["table-ambiguous-number", 2, { decimal: ",", text: ["Tag"] }],
  "several faulty cells among numbers": ["table-not-number", 5],
  "text that was decoded wrongly": ["table-garbled", 2],
};

for (const { name, text, options, refusal: errorExpectation, rows, names = [], has: expectedCells = {} } of readFixture(
  "tables/cases.json",
)) {
  test(name, () => {
    const [code, line, resolvingOptions] = AMBIGUOUS_CASES[name] ?? [];
    if (code || errorExpectation === "required") {
      assert.ok(errorExpectation);
      assert.throws(
        () => parseTable(text, options),
        (error) => assert.deepEqual([error.code, error.details.line], [code, line]) ?? true,
      );
      if (!resolvingOptions) return;
    }
    const table = parseTable(text, { ...options, ...resolvingOptions });
    assert.equal(table.rows.length, rows);
    for (const expectedName of names) assert.ok(expectedName in table.rows[0], expectedName);
    for (const [row, cells] of Object.entries(expectedCells)) {
      const actualCells = Object.values(table.rows[row]).map((cell) => JSON.stringify(cell));
      for (const cell of cells) {
        assert.ok(
          actualCells.includes(JSON.stringify(cell?.[0] === "@" ? new Date(cell.slice(1)) : cell)),
          `${cell} in ${actualCells}`,
        );
      }
    }
  });
}

test("every line that is not the header or a row is listed, with the reason", () => {
  const text = `sep=,
Station log
# exported by hand

day,rain,wind
,mm,m/s
2024-03-13,1,2
# checked
day,rain,wind
2024-03-14,3,4
2024-03-15,5,6
Source: the station`;
  const skipped = ["1 comment", "2 title", "3 comment", "6 header", "8 comment", "9 header", "11 skip", "12 note"];
  assert.deepEqual(getSkipReasons(text, { skip: [11] }), skipped);
  assert.equal(parseValues(text, { skip: [11] }).length, 2);
  assert.deepEqual(getSkipReasons("```\n+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n```"), [
    "1 rule",
    "2 rule",
    "4 rule",
    "6 rule",
  ]);
});

for (const [description, text, expected, options] of [
  ["details of the export", "Station,Oslo\nRows,2\nday,rain,wind\n2024-03-13,1,2", ["day", "rain", "wind"]],
  ["details as wide as the table", "Exported,2024-03-20\nday,rain\n2024-03-13,1\n2024-03-14,2", ["day", "rain"]],
  ["a header that is a comment", "# made by numpy\n# t,v\n1,2\n2,3", ["# t", "v"]],
  ["a header that starts with a number sign", "#,name\n1,ann\n2,bob", ["#", "name"]],
  ["dates above numbers", "city,1/22/20,1/23/20\nOslo,1,2\nRome,3,4", ["city", "1/22/20", "1/23/20"]],
  ["pandas' index", "Price,Close,Open\nTicker,A,A\nDate,,\n2023-01-03,1,2", ["Date", "Close", "Open"]],
  ["groups above the names", "Details,Values\ntime,level\n2024-03-13,1", ["time", "level"]],
  [
    "a small table above it",
    "lat,lon,zone\n52,13,GMT\n\ntime,temp\n2024-03-13,1\n2024-03-14,2",
    ["time", "temp"],
    { skip: [1, 2] },
  ],
  [
    "details above years",
    "Source,WDI\n\nCountry,Code,1960,1961\nChad,TCD,1,2",
    ["Country", "Code", "1960", "1961"],
    { header: true },
  ],
  ["a database's rule", "a | b\n--+--\n1 | 2\n(1 row)", ["a", "b"]],
  ["a date, a time and spaces", "day at v\n2024-03-13 10:00 5", ["day", "at", "v", "datetime"]],
  ["commas in a comment and in numbers", "t;v\n# rain, not snow\n1;2,5\n2;3,5", ["t", "v"]],
  ["an empty line under the header", "k,v\n\na,off\nb,off\nc,1", ["k", "v"]],
  ["columns lined up with spaces", "# a gauge\n  t    v\n  1 20.5\n 13    7", ["t", "v"]],
  ["a title above one column", "Readings\n\nvalue\n1\n2", ["value"]],
]) {
  test(`finds the header with ${description}`, () => assert.deepEqual(names(text, options), expected));
}

test("a line that could be a title, a note or data is asked about, and either answer works", () => {
  const textWithTitle = "Report,March\n\ncity,sky\nOslo,rain\nRome,sun";
  assert.throws(() => parseTable(textWithTitle), { code: "table-ambiguous-title" });
  assert.deepEqual(names(textWithTitle, { skip: [1] }), ["city", "sky"]);
  assert.deepEqual(names(textWithTitle, { header: true }), ["Report", "March"]);
  const twoTables = "lat,lon,zone\n52,13,GMT\n\ntime,temp\n2024-03-13,1\n2024-03-14,2";
  assert.throws(
    () => parseTable(twoTables),
    ({ code, details }) => code === "table-ambiguous-title" && details.lines.join() === "1,2",
  );
  assert.equal(parseValues("message\n# not a comment\nhello").length, 2);
  const textWithNote = "city,rain\nOslo,1\nSource: a survey";
  assert.throws(() => parseTable(textWithNote), { code: "table-note-row" });
  assert.equal(parseValues(textWithNote, { skip: [3] }).length, 1);
  assert.equal(parseValues(textWithNote, { text: ["city"] }).length, 2);
  assert.equal(parseValues("k,v\na,1\nb,2\nTotal,3", { text: ["k"] }).length, 3);
  assert.equal(parseValues("k,v\na,1\nb,2\ntotal,9").length, 3);
});

test("invalid cells are all listed, so that one answer settles them", () => {
  const text = "t,v\n1,2\n2,err\n3,4\n4,<1\n5,6\n6,err\n7,8";
  const details = { line: 3, column: "v", value: "err", option: "text", lines: [3, 5, 7], values: ["err", "<1"] };
  assert.throws(() => parseTable(text), { code: "table-not-number", details });
  assert.deepEqual(
    parseValues(text, { missing: details.values }).map(([, v]) => v),
    [2, null, 4, null, 6, null, 8],
  );
});

for (const [description, text, expected] of [
  ["a date and a clock", "Date,Time\n2024-03-13,2:05 PM", "2024-03-13T14:05"],
  ["a clock with points", "Date;Time\n13/03/2024;18.00.00", "2024-03-13T18:00"],
  ["a clock with an offset", "Datum,x,Uhrzeit\n2024-03-13,a,14:05+01:00", "2024-03-13T13:05"],
  ["a clock with no colon", "date,time\n20240313,0930", "2024-03-13T09:30"],
  ["a column for AM and PM", "Date,Time,Half\n3/13/2024,2:05,PM", "2024-03-13T14:05"],
  ["a date and an hour", "date,hr,n\n2024-03-13,24,1", "2024-03-14T00:00"],
  ["padded parts", "Year,Month,Day,Hour,Minute\n2024,03,01,09,05", "2024-03-01T09:05"],
  ["a named month", "year,month,ppm\n1958,Mar,315", "1958-03-01T00:00"],
  ["Chinese parts", "年,月,日,时间\n2024,3,13,14:05", "2024-03-13T14:05"],
]) {
  test(`joins a time from ${description}`, () =>
    assert.deepEqual(parseTable(text).rows[0].datetime, parseUtc(expected)));
}

test("a joined time is numbered like any repeated name, and times of day stand alone", () => {
  assert.deepEqual(names("datetime,time\n2024-03-13,14:05"), ["datetime", "time", "datetime_2"]);
  assert.deepEqual(parseValues("time\n23:50\n00:10").flat(), [
    parseUtc("1970-01-01T23:50"),
    parseUtc("1970-01-02T00:10"),
  ]);
  assert.deepEqual(parseValues("time\n09:10\n09:00").flat(), [
    parseUtc("1970-01-01T09:10"),
    parseUtc("1970-01-01T09:00"),
  ]);
  assert.deepEqual(parseValues("song,length\na,3:45"), [["a", "3:45"]]);
});

test("an errory time of day is rejected, and never costs the others theirs", () => {
  const text = "Date,Time\n2024-03-13,09:00\n2024-03-13,oops\n2024-03-13,10:00";
  assert.throws(() => parseTable(text), { message: /^line 3: "oops" in column "Time"/ });
  assert.deepEqual(parseTable(text, { skip: [3] }).rows[1].datetime, parseUtc("2024-03-13T10:00"));
});

test("a zone is used or rejected", () => {
  for (const timeText of [
    "2024-03-13 22:05 (UTC+8)",
    "2024-03-13 22:05:00 +0800 CST",
    "Wed Mar 13 2024 22:05:00 GMT+0800 (China Standard Time)",
    "Wed Mar 13 07:05:00 PDT 2024",
    "2024-03-13T15:05+01:00[Europe/Oslo]",
    "2024-03-13 3:05 pm (CET)",
    "2024年3月13日 星期三 下午2点05分",
  ]) {
    assert.deepEqual(parseValues(`n\tt\n1\t${timeText}`)[0][1], parseUtc("2024-03-13T14:05"), timeText);
  }
  for (const zone of ["CST", "(Beijing)", "Europe/Oslo", "(北京时间)"]) {
    assert.throws(() => parseTable(`n\tt\n1\t2024-03-13 14:05 ${zone}`), { code: "table-unknown-zone" }, zone);
  }
});

test("ISO times are read, or rejected, as the engine reads or rejects them", () => {
  const { instants, refused: invalidTimes } = readFixture("iso-times.json");
  // Among good dates, so that a bad one cannot make the column text.
  const parseInput = (cell) => parseValues(`n\tt\n1\t${cell}\n2\t2024-03-13\n3\t2024-03-14`)[0][1];
  for (const [cell, instant] of Object.entries(instants)) {
    assert.deepEqual(parseInput(cell), new Date(instant), cell);
    assert.deepEqual(parseValues(`n\tt\n1\t${cell}`)[0][1], new Date(instant), cell);
  }
  for (const cell of invalidTimes) assert.throws(() => parseInput(cell), { name: "TableError" }, cell);
});

test("a figure cannot ask: a doubtful column stays text, a doubtful line stays data, and totals are skipped", async () => {
  const { prepareTable } = await importSource("www/table/prepare.ts");
  const parseInput = (text, options = {}) => {
    const { table, time, skipped } = prepareTable(text, options);
    return [table.length, table.columns.map(({ type }) => type).join(), time, skipped];
  };
  assert.deepEqual(parseInput("t,room\n1,101\n2,102\n3,lab"), [3, "number,text", "t", []]);
  assert.deepEqual(parseInput("day,v\n01/02/2024,1"), [1, "text,number", null, []]);
  assert.throws(() => parseInput("day,v\n01/02/2024,1", { time: "day" }), { code: "table-ambiguous-date" });
  assert.deepEqual(parseInput("Date,Time\n2024-03-13,09:00\n2024-03-13,"), [2, "time,text", "Date", []]);
  assert.deepEqual(parseInput("Bergen,\nOslo,3"), [2, "text,number", null, []]);
  assert.deepEqual(parseInput("t,v\n1,1\n2,2\nTotal,3"), [2, "number,number", "t", [{ line: 4, reason: "totals" }]]);
  assert.deepEqual(parseInput("Date,Time,v\n2024-03-13,09:00,1"), [1, "time,text,number,time", "datetime", []]);
});

test("with no header, a time of day joins the date that follows it", () => {
  assert.deepEqual(
    parseTable("08:00:00,2024.3.15,20.5\n08:10:00,2024.3.15,21").rows[1].datetime,
    parseUtc("2024-03-15T08:10"),
  );
  assert.deepEqual(names("length,released\n03:45,2024-03-15"), ["length", "released"]);
});

test("times within one millisecond stay distinct in rolling, in the engine and in an embed", async () => {
  const text = "t,v\n2024-03-13T00:00:00.000100Z,1\n2024-03-13T00:00:00.000900Z,2";
  const { rows } = parseTable(text);
  assert.deepEqual([...rolling(rows, { value: "v", times: "t", range: "100us", aggregate: "sum" })], [1, 2]);
  for (const [microseconds, expected] of [
    [100, 2],
    [799, 2],
    [800, 3],
  ]) {
    using engine = new Engine();
    engine.stream("s", { time: "t" });
    const query = engine.query(`SELECT sum(v) AS total FROM s [RANGE ${microseconds} MICROSECONDS]`);
    engine.pushAll("s", rows);
    assert.deepEqual(query.current().rows, [{ total: expected }]);
  }
  const [{ readTable }, { toCsv }] = await Promise.all(
    ["read", "write"].map((name) => importSource(`www/table/${name}.ts`)),
  );
  assert.equal(toCsv(readTable(text).table), text);
});

test("a row that lacks a cell, and a last line that is cut off, are asked about", async () => {
  const shortRows = "t,a,b\n1,2,3\n2,4\n3,5,6\n4";
  assert.throws(() => parseTable(shortRows), { code: "table-short-row", message: /^line 3: .*2 malformed lines/ });
  assert.deepEqual(parseValues(shortRows, { partialRows: true })[1], [2, 4, null]);
  const { prepareTable } = await importSource("www/table/prepare.ts");
  for (const text of [
    "t,v\n2024-03-13 00:00,1\n2024-03-13 00:05,2\n2024-03-13 00:1",
    "v,t\n1,2024-03-13 00:00\n2,2024-03-13 00:05\n3,2024-03-13 00:1\n",
  ]) {
    assert.throws(() => parseTable(text), { code: "table-truncated-row", message: /^line 4/ });
    assert.equal(parseValues(text, { skip: [4] }).length, 2);
    assert.equal(parseValues(text, { partialRows: true }).length, 3);
    assert.deepEqual(prepareTable(text, {}).skipped, [{ line: 4, reason: "truncated" }]);
  }
  assert.equal(parseValues("t\n2024-03-13 0:5\n2024-03-13 1:5").length, 2);
});

test("a report of several tables is rejected with the lines of each", () => {
  const rain = "day,rain\n2024-03-13,1\n2024-03-14,2";
  const wind = "time,speed,direction\n10:00,3,N\n11:00,4,S";
  for (const [sections, expected] of [
    [
      ["Station,Oslo\nKind,Rain", rain, "Station,Rome\nKind,Wind", wind],
      [4, 11],
    ],
    [
      ["Station,Oslo\nKind,Rain", rain, "Station,Rome\nKind,Rain", rain],
      [4, 11],
    ],
    [
      [`Oslo\n${rain}`, `Rome\n${rain}`],
      [2, 7],
    ],
    [
      [`# Rain\n${rain}`, `# Wind\n${wind}`, `# Rain\n${rain}`],
      [2, 7, 12],
    ],
    [
      [`Station,Oslo\nRows,2\n${rain}`, `Station,Rome\nRows,2\n${rain}`],
      [3, 9],
    ],
    [[`Station,Oslo,Norway\nKind,Wind,Hourly\n${wind}\nStation,Rome,Italy\nKind,Rain,Daily\n${rain}`], [3, 8]],
  ]) {
    const text = sections.join("\n\n");
    assert.throws(
      () => parseTable(text),
      ({ code, details }) =>
        assert.deepEqual(
          [code, details.firstLines, details.lastLines],
          ["table-several-tables", expected, expected.map((line) => line + 2)],
          text,
        ) ?? true,
    );
  }
  assert.equal(parseValues(`${rain}\n\n${rain}`).length, 4);
});

test("columns that the header does not name get default names", () => {
  assert.deepEqual(parseTable("t,v\n1,2,a\n2,3,b").rows[1], { t: 2, v: 3, column3: "b" });
});

test("one error lists every over-long row and unclosed quote, and skipping them keeps the other rows", () => {
  const lines = Array.from({ length: 30 }, (_, t) => (t % 3 === 2 ? `${t},${t < 24 ? "a,b" : '"a'}` : `${t},a`));
  const text = `t,k\n${lines.join("\n")}`;
  const skip = Array.from({ length: 10 }, (_, index) => 3 * index + 4);
  assert.throws(
    () => parseTable(text),
    ({ details }) => assert.deepEqual(details.lines, skip) ?? true,
  );
  assert.equal(parseValues(text, { skip }).length, 20);
  assert.deepEqual(parseValues('t,k\n1,"a\n2,b\n3,"c\nd"', { skip: [2] }), [
    [2, "b"],
    [3, "c\nd"],
  ]);
  assert.throws(
    () => parseTable(`t,k\n${'1,"a"b\n'.repeat(5000)}`),
    ({ details }) => details.lines.length === 5000,
  );
});

test("a tag with no time-unit takes the unit from the header of its time column", async () => {
  const { Attributes } = await importSource("www/element/attributes.ts");
  const { readInput, writeInput } = await importSource("www/figures/query/attributes.ts");
  const query = "SELECT sum(v) FROM s [RANGE 2 SECONDS]";
  const readTag = (time, attributes) =>
    readInput(new Attributes({ data: `${time},v\n1,1\n2,2`, time, query, ...attributes }), {});
  const units = {
    "Time (s)": "s",
    "t [ms]": "ms",
    time_us: "us",
    elapsedNs: "ns",
    "时间（秒）": "s",
    seconds: "s",
    times: undefined,
  };
  for (const [name, unit] of Object.entries(units)) assert.equal(readTag(name).timeUnit, unit, name);
  assert.equal(readTag("Time (s)", { "time-unit": "ms" }).timeUnit, "ms");
  assert.throws(() => readTag("Time (min)"), { code: "header-time-unit" });
  assert.equal(writeInput({ ...readTag("Time (s)"), timeUnit: undefined })["time-unit"], "ms");
  const { streams } = readInput(new Attributes({ data: '[{"t":1,"v":[2]}]', query }), {});
  assert.deepEqual(
    streams.map(({ name, time }) => [name, time]),
    [["s", "t"]],
  );
});
