// The engine and the table reader each read ISO 8601, one in Rust and one in TypeScript. They must agree.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine } from "sliding-window-lab";
import { parseTable, TableError } from "sliding-window-lab/table";

const { instants, refused: invalidTimes } = JSON.parse(
  readFileSync(new URL("../fixtures/iso-times.json", import.meta.url), "utf8"),
);

const PARSERS = {
  "the engine"(text) {
    const engine = new Engine();
    try {
      engine.advanceTo(text);
      return engine.time;
    } catch (error) {
      assert.ok(error.code, error);
    }
  },
  "the table reader"(text) {
    try {
      const [{ t }] = parseTable(`t,x\n"${text}",1\n2024-01-01T00:00:00Z,2`).rows;
      return t instanceof Date ? t : undefined;
    } catch (error) {
      assert.ok(error instanceof TableError, error);
    }
  },
};

for (const [parserName, parseTime] of Object.entries(PARSERS)) {
  test(`${parserName} takes each ISO time to the millisecond that it is in`, () => {
    const actual = Object.keys(instants).map((text) => [text, parseTime(text)?.toISOString()]);
    assert.deepEqual(Object.fromEntries(actual), instants);
  });

  test(`${parserName} makes no time of an errory one`, () => assert.deepEqual(invalidTimes.filter(parseTime), []));
}
