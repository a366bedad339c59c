// A value's label is exact or marked, and different values never share their digits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { renderSVG } from "sliding-window-lab/render";
import { createRandom } from "../support/random.js";

const parseNumber = (text) =>
  Number(text.replaceAll("−", "-").replace(/K$/, "e3").replace(/M$/, "e6").replace(/B$/, "e9"));

function listLabels(svg) {
  return [...svg.matchAll(/<text([^>]*)>(.*?)<\/text>/g)].map(([, attributes, content]) => ({
    text: content.replace(/<[^>]+>/g, ""),
    exact: /data-exact="([^"]+)"/.exec(attributes)?.[1],
    size: Number(/font-size="([^"]+)"/.exec(attributes)[1]),
  }));
}

/** For each figure, the attributes that show `values` and no other numbers above 100. */
const FIGURES = {
  row: () => ({ panels: "stream vector logical" }),
  ring: () => ({ panels: "ring" }),
  deque: () => ({ figure: "algorithm", algorithm: "deque", panels: "stream structure" }),
  heaps: () => ({ figure: "algorithm", algorithm: "two-heaps", panels: "structure" }),
  query: (count) => ({
    figure: "query",
    query: `SELECT value FROM s [ROWS ${count}]`,
    panels: "stream window storage",
  }),
};

async function renderLabels(name, values, width) {
  const attributes = { values, step: values.length, "window-width": values.length, ...FIGURES[name](values.length) };
  return listLabels(await renderSVG(attributes, { width }));
}

test("typed measurements are exact on a phone", async () => {
  for (const name of Object.keys(FIGURES)) {
    for (const values of [
      [101.45, 101.32, 101.25],
      [1013.4, 1013.2, 1013.1],
      [12345, 12344, 12343],
    ]) {
      const labels = await renderLabels(name, values, 302);
      for (const value of values)
        assert.ok(
          labels.some(({ text }) => text === String(value)),
          `${name}: ${value}`,
        );
      assert.deepEqual(
        labels.filter(({ exact }) => exact),
        [],
        name,
      );
    }
  }
});

test("each label is exact or has its exact value, and different values have different labels", async () => {
  const random = createRandom(24);
  const shortenedCounts = { "≈": 0, "…": 0 };
  for (let round = 0; round < 200; round++) {
    const name = random.pick(Object.keys(FIGURES));
    const base = random.pick([1, -1]) * (1 + random.next()) * 10 ** random.int(3, 12);
    const [spread, digitCount] = [10 ** -random.int(0, 9), random.int(3, 17)];
    // An odd count makes the median one of the values.
    const values = Array.from({ length: 2 * random.int(1, 5) + 1 }, () =>
      Number((base * (1 + spread * random.next())).toPrecision(digitCount)),
    );
    const valuesByText = new Map();
    const labels = await renderLabels(name, values, random.pick([302, 600, 960]));
    const message = JSON.stringify({ name, values, labels });
    for (const { text, exact, size } of labels) {
      if (!exact) {
        assert.doesNotMatch(text, /≈|…\S/, message);
        assert.ok(!(Math.abs(parseNumber(text)) > 100) || values.includes(parseNumber(text)), message);
        continue;
      }
      const value = parseNumber(exact);
      assert.ok(values.includes(value) && size >= 6.5, message);
      assert.match(text, /^(\w+ )?[≈…]/, message);
      if (text.startsWith("≈")) assert.ok(Math.abs(parseNumber(text.slice(1)) / value - 1) <= 0.5, message);
      if (text.startsWith("…")) assert.ok(exact.endsWith(text.slice(1)), message);
      if (text === "…") continue;
      assert.equal(valuesByText.get(text) ?? value, value, message);
      valuesByText.set(text, value);
      shortenedCounts[text[0]]++;
    }
  }
  assert.ok(shortenedCounts["≈"] > 50 && shortenedCounts["…"] > 50, JSON.stringify(shortenedCounts));
});

test("rounded window results have their exact values and different labels", async () => {
  const sums = [1013.25001, 1013.25002, 1013.25003, 1013.25004, 2500.123456789];
  // Each window has two tuples, so that no tuple has the value of a result.
  const lines = sums.flatMap((sum, index) => [2, 6].map((offset) => `${10 * index + offset},${sum / 2}`));
  const data = ["t,value", ...lines, "51,1"].join("\n");
  for (const [panels, columns, width] of [
    ["windows", "sum(value)", 400],
    ["windows", "sum(value), count(*)", 960],
    ["arrival", "sum(value)", 302],
  ]) {
    const query = `SELECT ${columns} FROM s [RANGE 10 SLIDE 10]`;
    const attributes = { figure: "query", data, query, panels, step: 11, closed: "left", "allowed-lateness": 1 };
    const labels = listLabels(await renderSVG({ ...attributes, order: "arrival" }, { width }));
    const texts = sums.map((sum) => labels.find(({ exact }) => Number.parseFloat(exact) === sum)?.text);
    assert.equal(new Set(texts.filter(Boolean)).size, sums.length, JSON.stringify({ panels, texts, labels }));
  }
});

test("times in Unix milliseconds are shown as dates", async () => {
  const times = [0, 1, 2, 3, 5, 8].map((second) => 1740823279800 + 1000 * second);
  const renderTexts = async (cells, attributes) => {
    const data = `t,value\n${cells.map((cell, index) => `${cell},${index}`).join("\n")}`;
    const query = "SELECT sum(value) FROM s [RANGE 3 SECONDS]";
    const svg = await renderSVG({ figure: "query", data, query, step: 5, ...attributes }, { width: 960 });
    return listLabels(svg).map(({ text }) => text);
  };
  const panels = "stream windows formula result overview caption";
  const texts = await renderTexts(times, { panels });
  assert.ok(texts.includes("τ = 2025-03-01 10:01:24.800"), texts.join("|"));
  assert.deepEqual(
    texts,
    await renderTexts(
      times.map((time) => new Date(time).toISOString()),
      { panels },
    ),
  );
  assert.ok((await renderTexts(times, { "time-unit": "us" })).includes("τ = 1740823284800"));
  assert.ok((await renderTexts(times.map((time) => time - 174e10))).includes("τ = 823284800"));
});
