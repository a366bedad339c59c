import assert from "node:assert/strict";
import { test } from "node:test";
import { renderSVG } from "sliding-window-lab/render";

const RING = { "window-width": 4, values: [3, 1, 4, 1, 5, 9], panels: "ring caption" };

const listTexts = (svg) => [...svg.matchAll(/<text[^>]*>([^<]+)</g)].map(([, text]) => text);

test("renderSVG draws the step attribute by default, and its options override the attributes", async () => {
  const svg = await renderSVG({ ...RING, step: 5 });
  assert.equal(svg, await renderSVG(RING, { step: 5 }));
  assert.notEqual(svg, await renderSVG({ ...RING, step: 5 }, { step: 4 }));
  assert.doesNotMatch(svg, /var\(| class=|<!--/);
  const darkSvg = await renderSVG({ ...RING, theme: "light" }, { width: 600, height: 300, theme: "dark", lang: "zh" });
  assert.match(darkSvg, /viewBox="0 0 632 332".*xml:lang="zh-Hans".*<rect [^>]*fill="rgb\(23, 26, 33\)"/);
  assert.match(darkSvg, /循环/);
});

test("renderSVG rejects an invalid attribute or option by name", async () => {
  await assert.rejects(renderSVG({ windowWidth: 0 }), { code: "bad-attribute", message: /window-width/ });
  await assert.rejects(renderSVG(RING, { step: 7 }), /step must be from 0 to 6, got 7/);
  await assert.rejects(renderSVG(RING, { theme: "blue" }), /theme must be one of light, dark/);
  await assert.rejects(renderSVG(RING, { steps: 1 }), /steps/);
  await assert.rejects(renderSVG("ring"), /attributes must be an object/);
  await assert.rejects(renderSVG({ figure: "query", src: "absent.csv" }), /src must name a file/);
});

test("markup and attribute syntax in the data stay text", async () => {
  const data = 't,name\n1,<b>&\n2,"a fill=""var(--_ink)"""';
  const svg = await renderSVG({
    figure: "query",
    data,
    query: "SELECT name FROM s [ROWS 2]",
    panels: "result",
    step: 2,
  });
  assert.deepEqual(listTexts(svg).slice(-2), ["&lt;b&gt;&amp;", "a fill=&quot;var(--_ink)&quot;"]);
});

test("the race shows its counted moves, which are the same on every run", async () => {
  const svg = await renderSVG({ figure: "race" });
  assert.equal(svg, await renderSVG({ figure: "race" }));
  const heights = [...svg.matchAll(/<path d="(M[^"]*L[^"]*)" stroke-width="2"/g)].map(
    ([, path]) => new Set(path.match(/ [\d.]+/g)).size,
  );
  assert.deepEqual(heights, [10, 1]);
});

test("the labels of a time axis do not overlap at any width", async () => {
  const data = `time,v\n${[0, 1, 2, 4, 5, 7, 8, 10].map((second) => `2025-03-03 09:00:${10 + second},1`).join("\n")}`;
  const attributes = { figure: "query", data, query: "SELECT count(*) FROM s [RANGE 6 SECONDS]", panels: "stream" };
  for (let width = 400; width <= 1200; width += 40) {
    const svg = await renderSVG(attributes, { width });
    const positions = [...svg.matchAll(/<text x="([^"]+)"[^>]*>09:00:\d\d</g)].map(([, x]) => Number(x));
    assert.ok(positions.length > 0, `width ${width}`);
    // Eight characters of 13 px take about 60 px.
    for (let index = 1; index < positions.length; index++)
      assert.ok(positions[index] - positions[index - 1] > 64, `width ${width}: ${positions}`);
  }
});

test("a window of four columns shows all of them on a slide", async () => {
  const data =
    "time,sensor_name,temperature,humidity\n2024-03-01 23:45:10,greenhouse,21.7,41\n2024-03-02 00:00:10,cellar,11.5,70";
  const attributes = { figure: "query", data, query: "SELECT count(*) FROM s [ROWS 3]", panels: "window result" };
  const texts = listTexts(await renderSVG({ ...attributes, fit: true, step: 2 }));
  const rowStart = texts.indexOf("03-02 00:00:10");
  assert.deepEqual(texts.slice(rowStart + 1, rowStart + 4), ["cellar", "11.5", "70"]);
});
