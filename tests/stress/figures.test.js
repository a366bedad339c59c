import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, openFigures } from "../support/figures.js";
import { isValidationError } from "./actors/invalid-values.js";

const session = useBrowser();

test("10,000 figures, drawn and removed, leave memory flat", async (t) => {
  const page = await openFigures(session, t, "");
  const devtools = await page.context().newCDPSession(page);
  const usages = [];
  for (let round = 0; round < 10; round++) {
    const drawn = await page.evaluate(async () => {
      const kinds = ['panels="ring" controls="step" autoplay', 'figure="query" panels="result" controls="drag"'];
      const rareKinds = [
        'figure="exercise"',
        'figure="race"',
        'figure="algorithm" fit',
        'figure="query" step="9"',
        'step="9"',
      ];
      let drawn = 0;
      for (let batch = 0; batch < 20; batch++) {
        const attributes = Array.from({ length: 50 }, (_, index) => rareKinds[index] ?? kinds[index % 2]);
        document.body.innerHTML = attributes
          .map((attributeText) => `<sliding-window ${attributeText}></sliding-window>`)
          .join("");
        const figures = [...document.body.children];
        await Promise.all(figures.map(({ ready }) => ready));
        drawn += figures.filter(({ state, shadowRoot }) => state && shadowRoot.querySelector("svg")).length;
      }
      document.body.replaceChildren();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return drawn;
    });
    assert.equal(drawn, 1000);
    await page.requestGC();
    usages.push({
      ...(await page.evaluate(() => SlidingWindowLab.memoryUsage())),
      ...(await devtools.send("Memory.getDOMCounters")),
      heap: (await devtools.send("Runtime.getHeapUsage")).usedSize,
    });
  }
  const [baselineUsage, finalUsage] = [usages[1], usages.at(-1)];
  const figures = JSON.stringify({ early: baselineUsage, last: finalUsage });
  t.diagnostic(figures);
  for (const metric of ["live", "reserved", "nodes", "jsEventListeners"]) {
    assert.ok(finalUsage[metric] <= baselineUsage[metric] * 1.1 + 100, figures);
  }
  assert.ok(finalUsage.heap <= baselineUsage.heap + 1_000_000, figures);
});

const NOT_NUMBERS = ["three", "", "0x10", "1,5", "NaN", "Infinity", "<u>1</u>"];
const createIntegerCases = (low, high) => ({
  valid: [low, high],
  invalid: [low - 1, high + 1, low + 0.5, 2 ** 53 + 2, ...NOT_NUMBERS],
});
const createEnumCases = (...valid) => ({ valid, invalid: ["<u>other</u>", "constructor", "__proto__"] });
const createListCases = (item, separator, maxCount) => ({
  valid: [Array(maxCount).fill(item).join(separator)],
  invalid: [
    Array(maxCount + 1)
      .fill(item)
      .join(separator),
  ],
});
const STEP = { valid: [0], invalid: [-1, 0.5, ...NOT_NUMBERS] };
const FLAG = { valid: [""], invalid: ["false", "0"] };

const ATTRIBUTES = {
  models: {
    figure: createEnumCases("models"),
    step: STEP,
    "first-step": STEP,
    "last-step": STEP,
    autoplay: FLAG,
    loop: FLAG,
    "no-embed": FLAG,
    fit: FLAG,
    mode: createEnumCases("window"),
    speed: { valid: [0.1, 1000], invalid: [0.09, 1000.1, ...NOT_NUMBERS] },
    theme: createEnumCases("dark"),
    panels: createEnumCases("all", "none"),
    controls: createEnumCases("all", "none"),
    "window-width": createIntegerCases(1, 4096),
    values: createListCases(1, " ", 100_000),
    generator: createEnumCases("walk"),
    seed: createIntegerCases(0, 2 ** 32 - 1),
    count: { valid: [1, 100_000], invalid: [-1, 100_001, ...NOT_NUMBERS] },
  },
  algorithm: { algorithm: createEnumCases("two-heaps", "dgim", "deque"), seed: createIntegerCases(0, 2 ** 32 - 1) },
  race: { workload: createEnumCases("scan"), tuple: createEnumCases("large") },
  exercise: {
    count: createIntegerCases(1, 30),
    kinds: createEnumCases("slot"),
    sheet: createEnumCases("key"),
  },
  query: {
    query: { ...createListCases("SELECT * FROM s", ";", 16), expectedName: "16 queries" },
    closed: createEnumCases("left"),
    model: createEnumCases("vector"),
    order: createEnumCases("arrival"),
    "time-unit": createEnumCases("s"),
    end: FLAG,
    time: createEnumCases("t", "none"),
    value: createEnumCases("value"),
    origin: createEnumCases(0, -2.5),
    "advance-to": createEnumCases(100),
    values: createListCases(1, " ", 100_000),
  },
};

for (const [kind, attributes] of Object.entries(ATTRIBUTES)) {
  test(`${kind}: each attribute is taken up to its limits, and past them is named in place of the figure`, async (t) => {
    const page = await openFigures(session, t, buildTag(`figure="${kind}"`));
    const applyAttribute = (name, value) =>
      page.evaluate(
        async ([name, value]) => {
          figure.setAttribute(name, value);
          await figure.ready;
          const findElement = (selector) => figure.shadowRoot.querySelector(selector);
          return {
            message: findElement("[part=error]")?.textContent,
            hasState: !!figure.state,
            hasMarkup: !!findElement("u"),
          };
        },
        [name, String(value)],
      );
    for (const [name, { valid, invalid, expectedName = name }] of Object.entries(attributes)) {
      for (const value of invalid) {
        const { message = "", ...rest } = await applyAttribute(name, value);
        const context = `${name}="${String(value).slice(0, 30)}": ${message}`;
        assert.deepEqual(rest, { hasState: false, hasMarkup: false }, context);
        assert.ok(message.includes(expectedName) && (String(value).length > 60 || message.includes(value)), context);
      }
      for (const value of valid) {
        assert.deepEqual(
          await applyAttribute(name, value),
          { message: undefined, hasState: true, hasMarkup: false },
          name,
        );
      }
      if (name !== "figure") await page.evaluate((name) => figure.removeAttribute(name), name);
    }
  });
}

test("a wrong input or argument is rejected with a validation error, and the figure recovers", async (t) => {
  const page = await openFigures(session, t, buildTag());
  const { errors, steps } = await page.evaluate(async () => {
    const [errors, steps] = [[], []];
    const recordError = (error) => error && errors.push({ name: error.name, message: error.message });
    const invalidValues = [
      null,
      "3",
      Number.NaN,
      3n,
      true,
      Symbol("s"),
      {},
      [],
      [null],
      ["3"],
      [{}],
      new BigInt64Array(1),
    ];
    for (const kind of ["models", "query"]) {
      figure.setAttribute("figure", kind);
      for (const value of invalidValues) {
        const table = { length: 1, columns: [{ name: "t", type: "number", values: new Float64Array(1) }] };
        const [stream, query] = [{ name: "s", table, time: "t" }, { text: "SELECT * FROM s [RANGE 2]" }];
        const valid = { streams: [stream], queries: [query] };
        const createVariants = (object, keys) => [value, ...keys.map((key) => ({ ...object, [key]: value }))];
        const tables = createVariants(table, ["length", "columns"]).map((table) => ({ ...stream, table }));
        const streams = [...createVariants(stream, ["name", "time", "value"]), ...tables];
        const inputs = [
          ...createVariants(valid, ["streams", "queries", "model", "advanceTo"]),
          ...streams.map((stream) => ({ ...valid, streams: [stream] })),
          ...createVariants(query, ["text", "closed", "origin"]).map((query) => ({ ...valid, queries: [query] })),
        ];
        for (const input of kind === "query" ? inputs : [value]) {
          figure.input = input;
          await figure.ready;
          recordError(figure.error);
        }
        figure.input = kind === "query" ? valid : [5];
        await figure.ready;
        for (const call of [
          () => figure.seek(value),
          () => figure.toSVG(value),
          ...["width", "theme", "lang", "panels", "progress"].map((key) => () => figure.toSVG(0, { [key]: value })),
          () => figure.toHTML(value),
        ]) {
          try {
            call();
          } catch (error) {
            recordError(error);
          }
        }
        figure.seek(1);
        steps.push(figure.state.step);
      }
    }
    return { errors, steps };
  });
  assert.ok(errors.length > 200);
  assert.deepEqual([...new Set(errors.filter((error) => !isValidationError(error)).map(({ message }) => message))], []);
  assert.deepEqual(new Set(steps), new Set([1]));
});
