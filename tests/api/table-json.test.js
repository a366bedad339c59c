import assert from "node:assert/strict";
import { test } from "node:test";
import { parseTable } from "sliding-window-lab/table";
import { importSource } from "../../scripts/import-source.js";
import { createRandom } from "../support/random.js";

const OBJECTS = [
  { at: "2024-03-13T00:00:01Z", req: { ms: 12.5, path: '/a "b" ]}\\' }, ok: true, tags: ["x", 1] },
  { at: "2024-03-13T00:00:02Z", req: { path: "" }, ok: false, zip: "007" },
  { at: "2024-03-13T00:00:03Z", req: null },
];
const EMPTY_ROW = { "req.ms": null, "req.path": null, ok: null, tags: null, zip: null };
const EXPECTED_ROWS = [
  { "req.ms": 12.5, "req.path": '/a "b" ]}\\', ok: "true", tags: '["x",1]' },
  { "req.path": "", ok: "false", zip: "007" },
  {},
].map((row, index) => ({ at: new Date(OBJECTS[index].at), ...EMPTY_ROW, ...row }));
const LINES = OBJECTS.map((object) => JSON.stringify(object));

const parseColumn = (text, options) => parseTable(text, options).rows.map(({ v }) => v);
const toLines = (...values) => values.map((value) => `{"v":${value}}`).join("\n");

for (const [description, text] of Object.entries({
  "a minified array": JSON.stringify(OBJECTS),
  "an indented array": JSON.stringify(OBJECTS, null, 2),
  "an array with a trailing comma": `[\n${LINES.join(",\n")},\n]`,
  "a code fence and a comment": `\`\`\`json\n// exported\n${JSON.stringify(OBJECTS, null, 2)}\n\`\`\``,
  "the array in an API's response": JSON.stringify({ note: "[{", ids: [1], body: { data: OBJECTS }, next: null }),
  "JSON Lines": LINES.join("\n"),
  "JSON Lines with a BOM, CRLF and empty lines": `\ufeff${LINES.join("\r\n\r\n")}\r\n`,
  "indented objects, as jq writes them": OBJECTS.map((object) => JSON.stringify(object, null, "\t")).join("\n"),
})) {
  test(`reads ${description}`, () => assert.deepEqual(parseTable(text).rows, EXPECTED_ROWS));
}

test("a wrapped array keeps its line numbers, and is unwrapped only if it is the only one of the only object", () => {
  const text = '{\n"data": [\n{"v":1},\n{"v":},\n{"v":3}\n]\n}';
  assert.throws(() => parseTable(text), { code: "table-json", message: /^line 4:/ });
  assert.deepEqual(parseColumn(text, { skip: [4] }), [1, 3]);
  assert.deepEqual(parseColumn('{"v":1,"a":[{"v":8}]}\n{"v":2}'), [1, 2]);
  assert.deepEqual(parseColumn('{"v":1,"a":[{"v":8}],"b":[{"v":9}]}'), [1]);
});

test("one object of equally long arrays of scalars is read as columns", () => {
  const columns = { time: ["2024-03-13", "2024-03-14"], temp: [20.5, null], site: ["a", "b"] };
  const expectedRows = [
    { time: new Date("2024-03-13"), temp: 20.5, site: "a" },
    { time: new Date("2024-03-14"), temp: null, site: "b" },
  ];
  const minifiedText = JSON.stringify(columns);
  for (const text of [minifiedText, JSON.stringify(columns, null, 2), minifiedText.replaceAll("],", "],\n")])
    assert.deepEqual(parseTable(text).rows, expectedRows);
  assert.throws(() => parseTable('{"v":[]}'), { code: "table-empty" });
  for (const text of ['{"v":[1,2],"w":[3]}', '{"v":[1,2],"w":"ab"}', '{"v":[1,2],"w":[[3],[4]]}', '[{"v":[1,2]}]'])
    assert.deepEqual(parseColumn(text), ["[1,2]"], text);
  assert.deepEqual(parseColumn(toLines("[1,2]", "[3,4]")), ["[1,2]", "[3,4]"]);
  assert.equal(parseTable('{"v":[1,2],"0":null}').rows.length, 1);
});

test("an integer beyond 2^53 keeps its digits, and other numbers stay numbers", () => {
  assert.deepEqual(parseColumn(toLines("9007199254740993", 1, 2)), ["9007199254740993", "1", "2"]);
  assert.deepEqual(parseColumn(toLines("1700000000000000000")), ["1700000000000000000"]);
  const numbers = [9007199254740991, 0.1234567890123456, 1e21, -1.234];
  assert.deepEqual(parseColumn(toLines(...numbers)), numbers);
  assert.deepEqual(parseColumn(toLines("1e20")), [1e20]);
});

test("Python's NaN and Infinity, a trailing comma and a comment line are read", () => {
  assert.deepEqual(parseColumn(toLines("NaN", "-Infinity", "1,")), [null, -Infinity, 1]);
  assert.deepEqual(parseColumn(toLines('"NaN,}"')), ["NaN,}"]);
  assert.deepEqual(parseTable('{"v":1}\n# restarted\n{"v":2}').skipped, [{ line: 2, reason: "comment" }]);
});

test("strings stay text, unless they are dates or their column has numbers", () => {
  assert.deepEqual(parseColumn(toLines('"1"', '" 2"')), ["1", " 2"]);
  assert.deepEqual(parseColumn(toLines(1, '"2.5"', '"N/A"')), [1, 2.5, null]);
  assert.throws(() => parseTable(toLines(1, 2, '"err"')), { code: "table-not-number", message: /^line 3/ });
  assert.deepEqual(parseColumn(toLines(1, 2, '"err"'), { missing: ["err"] }), [1, 2, null]);
  assert.throws(() => parseTable(toLines('"01/02/2024"')), { code: "table-ambiguous-date" });
  assert.deepEqual(parseTable('{"date":"2024-03-13","time":"14:05"}').rows[0].datetime, new Date("2024-03-13T14:05Z"));
});

test("a field with a dot in its name takes precedence, and __proto__ is a field", () => {
  assert.deepEqual(parseTable('{"a.b":1,"a":{"b":2}}\n{"a":{"b":3}}').rows, [{ "a.b": 1 }, { "a.b": 3 }]);
  assert.deepEqual(Object.entries(parseTable('{"__proto__":1}').rows[0]), [["__proto__", 1]]);
});

test("one error lists every invalid line, and the skip option resolves it", () => {
  const text = `v":0}\n${toLines(1, 2)}\n{"v":3\n${toLines(4, 5)}\n[6]\n{"v":"7`;
  const details = { line: 1, value: 'v":0}', option: "skip", lines: [1, 4, 7, 8] };
  assert.throws(() => parseTable(text), { code: "table-json", details });
  assert.deepEqual(parseColumn(text, { skip: details.lines }), [1, 2, 4, 5]);
});

test("an invalid array is rejected with its line, and a shared line is not offered for skipping", () => {
  assert.throws(() => parseTable('[\n{"v":1},\n{v:2}\n]'), { code: "table-json", message: /^line 3.*skip/ });
  assert.throws(() => parseTable('[{"v":1},{"v":'), { details: { line: 1, value: '{"v":' } });
  assert.throws(() => parseTable("[1, 2]"), { code: "table-json" });
  assert.throws(() => parseTable("[]"), { code: "table-empty" });
  assert.throws(() => parseTable('[{"v":1},'), { code: "table-unclosed-array" });
  assert.deepEqual(parseColumn('[{"v":1},', { partialRows: true }), [1]);
  const details = { line: 1, row: 3, column: "v", value: "x", option: "text", values: ["x"] };
  assert.throws(() => parseTable('[{"v":1},{"v":2},{"v":"x"}]'), { details });
});

test("nesting, width and sparsity have limits", () => {
  const nestObjects = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
  assert.equal(parseTable(nestObjects(32)).columns[0].name.split(".").length, 32);
  for (const text of [nestObjects(33), nestObjects(1e5), toLines("[".repeat(1e5) + "]".repeat(1e5))]) {
    assert.throws(() => parseTable(text), { name: "LimitError", code: "table-too-deep", message: /^line 1.*32/ });
  }
  const fields = Array.from({ length: 20_000 }, (_, index) => `"k${index}":1`);
  assert.throws(() => parseTable(`{${fields}}`), { code: "table-too-wide" });
  assert.throws(() => parseTable(fields.map((field) => `{${field}}`).join("\n")), { code: "table-too-sparse" });
});

test("damaged JSON gives a table or a TableError", () => {
  for (let seed = 0; seed < 1000; seed++) {
    const { int, pick } = createRandom(seed);
    const text = pick([LINES.join("\n"), JSON.stringify(OBJECTS, null, 1)]);
    const index = int(0, text.length);
    try {
      parseTable(text.slice(0, index) + pick([...'"\\{}[],\n']) + text.slice(index + pick([0, 1, 30])));
    } catch (error) {
      assert.equal(error.name, "TableError", `seed ${seed}: ${error.stack}`);
    }
  }
});

test("an array of objects becomes the same table, and may hold Dates", async () => {
  const { createTableFromObjects } = await importSource("www/table/objects.ts");
  const { getRow } = await importSource("www/table/columns.ts");
  const table = createTableFromObjects(OBJECTS.map((object) => ({ ...object, at: new Date(object.at) })));
  assert.deepEqual(
    OBJECTS.map((_, row) => getRow(table, row)),
    EXPECTED_ROWS,
  );
  assert.throws(() => createTableFromObjects([{}, 1]), /rows\[1\] must be an object/);
});
