import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createSubscribedQuery, MODELS } from "../support/engine.js";

const cases = JSON.parse(readFileSync(new URL("../fixtures/query-cases.json", import.meta.url), "utf8"));

for (const { name, query, options, steps, expected } of cases) {
  for (const model of MODELS) {
    test(`${name} (${model})`, () => {
      const { engine, reports } = createSubscribedQuery(query, options, { model });
      for (const step of steps) {
        if (step.push) engine.push("s", step.push);
        else engine.advanceTo(step.advanceTo);
      }
      assert.deepEqual(reports, expected);
    });
  }
}
