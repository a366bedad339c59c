import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { importSource } from "../../scripts/import-source.js";
import { createRandom } from "../support/random.js";

// These belong to the page, not to the package.
const [{ readDocument, writeDocument }, { readLink, writeLink }, { createDroppedRowsFile, createResultsFile }] =
  await Promise.all(["format", "link", "results"].map((name) => importSource(`www/site/playground/${name}.ts`)));

const readFixture = (name) => readFileSync(new URL(`../fixtures/playground/${name}`, import.meta.url), "utf8").trim();
const [JSON_V1, LINK_V1] = [readFixture("v1.json"), readFixture("v1.link")];
const encodeLink = (json) => `v1.${gzipSync(json).toString("base64url")}`;
const createExpectedError = (reason) => ({ code: "saved-format", details: { reason } });

test("a version 1 file and link open whole", async () => {
  const savedDocument = readDocument(JSON_V1);
  assert.deepEqual(await readLink(LINK_V1), savedDocument);
  assert.deepEqual([savedDocument.language, savedDocument.step, savedDocument.model], ["zh", 5, "vector"]);
  assert.deepEqual(savedDocument.queries, JSON.parse(JSON_V1).queries);
  const { table, outOfOrder } = savedDocument.streams[0].sorted;
  assert.equal(outOfOrder, 1);
  assert.deepEqual([table.columns[0].type, table.columns[0].values[0]], ["time", 1.7e12]);
  assert.deepEqual([...table.columns[1].values], [20, 1.5, -4, Number.NaN, Number.POSITIVE_INFINITY]);
  assert.deepEqual(JSON.parse(writeDocument(savedDocument)), JSON.parse(JSON_V1));
});

test("a version 2 file and link open whole", async () => {
  const savedDocument = readDocument(readFixture("v2.json"));
  assert.deepEqual(await readLink(readFixture("v2.link")), savedDocument);
  assert.deepEqual([savedDocument.order, savedDocument.slack, savedDocument.timeUnit], ["arrival", 30, "s"]);
  assert.deepEqual([...savedDocument.streams[0].dated.columns[0].values], [0, 60, 40, 130, 70]);
  assert.deepEqual(JSON.parse(writeDocument(savedDocument)), JSON.parse(readFixture("v2.json")));
});

test("a version 3 file and link open whole", async () => {
  const savedDocument = readDocument(readFixture("v3.json"));
  assert.deepEqual(await readLink(readFixture("v3.link")), savedDocument);
  assert.deepEqual([...savedDocument.streams[0].dated.columns[0].values], [1710288000000.1, 1710288000000.9]);
  assert.deepEqual(JSON.parse(writeDocument(savedDocument)), JSON.parse(readFixture("v3.json")));
});

test("version 3 holds each query's rule of lateness, which earlier versions ignore", async () => {
  const document = JSON.parse(readFixture("v3-lateness.json"));
  const savedDocument = readDocument(JSON.stringify(document));
  assert.deepEqual(await readLink(readFixture("v3-lateness.link")), savedDocument);
  assert.deepEqual(savedDocument.queries, document.queries);
  assert.deepEqual(JSON.parse(writeDocument(savedDocument)), document);
  const [byTuple, byWindow] = document.queries;
  assert.match(await writeLink({ ...savedDocument, queries: [byTuple] }), /^v2\./);
  assert.match(await writeLink({ ...savedDocument, queries: [byWindow] }), /^v3\./);
  assert.deepEqual(readDocument(JSON.stringify({ ...document, version: 2 })).queries, [byTuple, byTuple, byTuple]);
  for (const fields of [
    { allowedLateness: -1 },
    { allowedLateness: "5s" },
    { emit: "changes" },
    { allowedLateness: 0, emit: "" },
  ]) {
    const json = JSON.stringify({ ...document, queries: [{ ...byTuple, ...fields }] });
    assert.throws(() => readDocument(json), createExpectedError("damaged"));
  }
});

test("only work that needs version 2 is written in it", async () => {
  const savedDocument = readDocument(JSON_V1);
  assert.match(await writeLink(savedDocument), /^v1\./);
  for (const change of [{ order: "arrival" }, { slack: 0.5 }, { timeUnit: "us" }, { timeUnit: null }]) {
    const link = await writeLink({ ...savedDocument, ...change });
    assert.match(link, /^v2\./);
    assert.deepEqual(await readLink(link), { ...savedDocument, ...change });
  }
});

test("a link opens with the punctuation of a sentence after it", async () => {
  assert.equal((await readLink(`${LINK_V1}).`)).step, 5);
});

test("a newer version is named as such", async () => {
  await assert.rejects(readLink("v4.anything"), createExpectedError("newer"));
  assert.throws(
    () => readDocument('{"format":"sliding-window-lab/playground","version":4}'),
    createExpectedError("newer"),
  );
});

test("a link or a file that is cut off anywhere is rejected", async () => {
  for (let end = 0; end < LINK_V1.length; end++)
    await assert.rejects(readLink(LINK_V1.slice(0, end)), createExpectedError("damaged"));
  for (let end = 0; end < JSON_V1.length; end++)
    assert.throws(() => readDocument(JSON_V1.slice(0, end)), createExpectedError("damaged"));
});

test("a link may unpack to 1 MB and no more", async () => {
  const createPaddedLink = (bytes) => encodeLink(JSON_V1 + " ".repeat(bytes - Buffer.byteLength(JSON_V1)));
  assert.equal((await readLink(createPaddedLink(1e6))).step, 5);
  for (const bytes of [1e6 + 1, 30e6])
    await assert.rejects(readLink(createPaddedLink(bytes)), createExpectedError("tooLarge"));
});

test("whatever is written as a link opens again, and what is too big is not written", async () => {
  const random = createRandom(1);
  const wasWritten = [];
  for (const length of [0, 10, 1000, 3000, 100_000]) {
    const columns = [{ name: "x", type: "number", values: Array.from({ length }, random.next) }];
    const streams = [{ name: "s", time: "x", unit: null, columns }];
    const savedDocument = readDocument(JSON.stringify({ ...JSON.parse(JSON_V1), streams }));
    const link = await writeLink(savedDocument);
    if (link) assert.deepEqual(await readLink(link), savedDocument);
    wasWritten.push(link !== undefined);
  }
  assert.deepEqual(wasWritten, [true, true, true, false, false]);
});

test("a link with a wrong character never opens as something else", async () => {
  const random = createRandom(2);
  for (let round = 0; round < 400; round++) {
    const index = random.int(0, LINK_V1.length - 1);
    const link = LINK_V1.slice(0, index) + random.pick([..."Az09-_%.", ""]) + LINK_V1.slice(index + 1);
    await readLink(link).then(
      (savedDocument) => assert.deepEqual(savedDocument, readDocument(JSON_V1)),
      (error) => assert.equal(error.code, "saved-format"),
    );
  }
});

test("a document with a wrong field is rejected, or opens as exactly what it says", () => {
  const random = createRandom(3);
  const invalidValues = [
    null,
    -1,
    0.5,
    1e300,
    "",
    "t",
    "text",
    "__proto__",
    "Infinity",
    true,
    [],
    [null],
    {},
    undefined,
  ];
  for (let round = 0; round < 3000; round++) {
    const document = JSON.parse(round % 2 ? JSON_V1 : readFixture("v2.json"));
    let [parent, key] = [document, random.pick(Object.keys(document))];
    while (parent[key] && typeof parent[key] === "object" && random.chance(0.9)) {
      [parent, key] = [parent[key], random.pick(Object.keys(parent[key]))];
    }
    parent[key] = random.pick(invalidValues);
    const json = JSON.stringify(document);
    try {
      assert.equal(writeDocument(readDocument(json)), json);
    } catch (error) {
      assert.match(error.code ?? "", /^(?:saved-format|table-)/, `${json}\n${error.stack}`);
    }
  }
});

test("results cannot run as formulas in a spreadsheet", async () => {
  const rows = ["=1+1", " @x", "-2", "a;=b", 'say "hi"', -2, null, new Map([["k", 1]])].map((value) => ({
    "+v": value,
  }));
  const lines = (await (await createResultsFile([{ time: 7, rows }])).text()).trim().split("\r\n");
  assert.deepEqual(lines, [
    "report_time,'+v",
    "7,'=1+1",
    "7,' @x",
    "7,'-2",
    `7,"a;'=b"`,
    '7,"say ""hi"""',
    "7,-2",
    "7,",
    '7,"[[""k"",1]]"',
  ]);
});

test("the dropped rows of a join name their stream, and cannot run as formulas", async () => {
  const createStream = (name, type, value) => ({
    name,
    time: "t",
    unit: null,
    columns: [
      { name: "t", type: "number", values: [5, 1] },
      { name: `${name}_value`, type, values: [null, value] },
    ],
  });
  const document = {
    ...JSON.parse(JSON_V1),
    streams: [createStream("a", "text", "=1+1"), createStream("b", "number", -2)],
  };
  const file = await createDroppedRowsFile(readDocument(JSON.stringify(document)).streams, [
    { stream: "b", index: 1 },
    { stream: "a", index: 1 },
  ]);
  assert.deepEqual((await file.text()).trim().split("\r\n"), [
    "source_stream,t,a_value,b_value",
    "b,1,,-2",
    "a,1,'=1+1,",
  ]);
});
