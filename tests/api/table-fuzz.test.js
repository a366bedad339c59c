import assert from "node:assert/strict";
import { test } from "node:test";
import { parseTable, TableError } from "sliding-window-lab/table";
import { importSource } from "../../scripts/import-source.js";
import { createRandom } from "../support/random.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1500);
const WORDS = ["Oslo", "北京", "a,b", "x;y", 'say "hi"', "two\nlines", "<b>", "=1+1", "tab\there"];

/** A random table, and one of the ways in which it might be saved. */
function generateFile({ int, pick, chance }) {
  const delimiter = pick([",", ";", "\t"]);
  const decimal = pick([".", ","]);
  const formatTime = pick([
    (date) => date.toISOString(),
    (date) => date.toUTCString(),
    (date) => date.toISOString().replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, "$3/$2/$1 $4"),
    (date) => date.toISOString().replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, "$2/$3/$1 $4"),
  ]);
  const generators = {
    number: () => int(-2e6, 2e6) / pick([1, 10, 1000, 1e5]),
    time: () => new Date(int(-1e9, 2e9) * 1000),
    text: () => pick(WORDS),
  };
  const columns = Array.from({ length: int(2, 5) }, (_, index) => ({
    name: pick(["c", "列", "max level "]) + "abcde"[index],
    type: pick(Object.keys(generators)),
  }));
  const generateCell = (type, row, index) => (row > 0 && index > 0 && chance(0.15) ? null : generators[type]());
  const rows = Array.from({ length: int(1, 12) }, (_, row) =>
    Object.fromEntries(columns.map(({ name, type }, index) => [name, generateCell(type, row, index)])),
  );
  const formatValue = (value) =>
    value instanceof Date ? formatTime(value) : typeof value === "number" ? String(value).replace(".", decimal) : value;
  const quoteCell = (text) =>
    text.includes(delimiter) || /["\n\t]/.test(text) || chance(0.1) ? `"${text.replaceAll('"', '""')}"` : text;
  const lines = [columns.map(({ name }) => name), ...rows.map(Object.values)].flatMap((cells) => [
    cells.map((value) => quoteCell(formatValue(value) ?? "")).join(delimiter),
    ...(chance(0.1) ? [""] : []),
  ]);
  const text = pick(["", "\ufeff"]) + [...pick([[], ["Readings"]]), ...lines].join(pick(["\n", "\r\n"]));
  return { text, table: { columns, rows } };
}

test("a saved table reads back the same, or is rejected as ambiguous", () => {
  let rejectedCount = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const { text, table } = generateFile(createRandom(seed));
    try {
      const { columns, rows } = parseTable(text);
      assert.deepEqual({ columns, rows }, table);
    } catch (error) {
      assert.match(error.code ?? "", /^table-ambiguous/, `seed ${seed}: ${JSON.stringify(text)}\n${error.message}`);
      rejectedCount++;
    }
  }
  assert.ok(rejectedCount < ROUNDS / 10, `${rejectedCount} refused`);
});

test("damaged text gives a well-formed table or a TableError", () => {
  const fragments = [...'",;\t\n\r\0.-/: e9年\ud800', "sep=", "```", "1e999", "__proto__"];
  const typeChecks = {
    number: (cell) => typeof cell === "number" && !Number.isNaN(cell),
    time: (cell) => cell instanceof Date && !Number.isNaN(cell.getTime()),
    text: (cell) => typeof cell === "string",
  };
  for (let seed = 0; seed < ROUNDS; seed++) {
    const random = createRandom(seed);
    let { text } = generateFile(random);
    for (let editCount = random.int(1, 8); editCount > 0; editCount--) {
      const index = random.int(0, text.length);
      text = text.slice(0, index) + random.pick(fragments) + text.slice(index + random.pick([0, 1, 30]));
    }
    try {
      const { columns, rows } = parseTable(text);
      for (const row of rows) {
        assert.equal(Object.keys(row).length, columns.length);
        for (const { name, type } of columns) assert.ok(row[name] === null || typeChecks[type](row[name]));
      }
    } catch (error) {
      assert.ok(error instanceof TableError, `seed ${seed}: ${error.stack}`);
    }
  }
});

test("any table that is written with its types reads back exactly", async () => {
  const [{ toCsv, getColumnTypes }, { encodeTextColumn, getRow }] = await Promise.all(
    ["write", "columns"].map((name) => importSource(`www/table/${name}.ts`)),
  );
  const texts = [
    ...WORDS,
    "101",
    "007",
    "[laughs]",
    "NA",
    "",
    " a ",
    '"',
    '","',
    "# x",
    "---",
    "Total",
    'a\r\n  "b',
    "e\u0301",
  ];
  const cells = {
    text: [...texts, "2024-03-01", "09:30", "\ufffd", "\ufeff", null],
    number: [0, -1.234, 1.5e-9, 1e21, 2 ** 60, 20240301, 45364, Infinity, -Infinity, Number.NaN],
    time: [0, -1, 1709251200123, 8.64e15, -8.64e15, Number.NaN],
  };
  for (let seed = 0; seed < ROUNDS; seed++) {
    const { int, pick } = createRandom(seed);
    const length = int(0, 5);
    const names = new Set(Array.from({ length: int(1, 4) }, () => pick([...texts.filter(Boolean), "date", "2021"])));
    const columns = [...names].map((name) => {
      const type = pick(Object.keys(cells));
      const values = Array.from({ length }, () => pick(cells[type]));
      return type === "text" ? encodeTextColumn(name, values) : { name, type, values: Float64Array.from(values) };
    });
    const table = { length, columns };
    const rows = Array.from({ length }, (_, row) => getRow(table, row));
    assert.deepEqual(
      parseTable(toCsv(table), { types: getColumnTypes(table) }),
      { columns: columns.map(({ name, type }) => ({ name, type })), rows, skipped: [] },
      `seed ${seed}: ${JSON.stringify(toCsv(table))}`,
    );
  }
});
