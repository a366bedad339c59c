// Runs each pandas recipe in the docs' table of windows, and compares its numbers with ours.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine } from "../../dist/index.js";
import { createRandom } from "../support/random.js";

const docsDirectory = new URL("../../docs/", import.meta.url);
const recipes = readdirSync(docsDirectory)
  .filter((file) => file.endsWith(".md"))
  .flatMap((file) => [
    ...readFileSync(new URL(file, docsDirectory), "utf8").matchAll(
      /^\| `(\[.+?)`(?:, `closed: "(\w+)"`)? \|.*`(x\..+)` \|$/gm,
    ),
  ])
  .map(([, window, closed, recipe]) => ({ window, closed, recipe }));

// Times are whole half minutes, so that many fall on an edge.
const random = createRandom(1);
let t = Date.UTC(2024, 2, 1, 9, 2);
const tuples = Array.from({ length: 300 }, () => {
  t += 30_000 * random.pick([1, 1, 1, 2, 3, 10, 11, 25]);
  return { t, k: random.pick(["a", "b"]), x: random.chance(0.1) ? null : random.int(-5, 20) };
});

const PYTHON_SCRIPT = `
import json, sys
import pandas as pd

tuples, recipes = json.load(sys.stdin)
frame = pd.DataFrame(tuples)
frame.index = pd.to_datetime(frame.pop("t"), unit="ms")
x, k = frame.x, frame.k

def pairs(result):
    result.index = result.index.get_level_values(-1)
    stamp = lambda label: label.timestamp() * 1000 if isinstance(label, pd.Timestamp) else None
    return [[stamp(label), None if pd.isna(value) else value] for label, value in result.sort_index().items()]

json.dump([pairs(eval(recipe)) for recipe in recipes], sys.stdout)
`;
const input = JSON.stringify([tuples, recipes.map(({ recipe }) => recipe)]);
const results = JSON.parse(execFileSync("python3", ["-c", PYTHON_SCRIPT], { input }));

test("the docs have a recipe for each kind of window", () => assert.equal(recipes.length, 8));

recipes.forEach(({ window, closed, recipe }, index) => {
  test(`${recipe} is ${window}`, () => {
    const engine = new Engine();
    const isKeyed = window.includes("GROUP BY");
    const sums = [];
    engine
      .query(`SELECT ${isKeyed ? "k, " : ""}sum(x) AS x FROM s ${window}`, { closed })
      .subscribe(({ time, rows }) => {
        const row = rows.find(({ k }) => !isKeyed || k === tuples[sums.length].k);
        sums.push([window.includes("SESSION") ? null : time, row.x]);
      });
    engine.pushAll("s", tuples);
    engine.end();
    // pandas lists every empty bin, and stops at the bin of the last tuple.
    const [lastBinTime] = results[index].at(-1);
    const filterNonEmptyBins = (pairs) => pairs.filter(([time, sum]) => sum !== null && time <= lastBinTime);
    assert.ok(filterNonEmptyBins(sums).length > 50);
    assert.deepEqual(filterNonEmptyBins(sums), filterNonEmptyBins(results[index]));
  });
});
