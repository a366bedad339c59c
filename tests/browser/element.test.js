import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, openFigures, waitForFigures, writePage } from "../support/figures.js";
import { readElementExamples } from "../support/manual.js";

const session = useBrowser();
const createExampleTag = (attributes = "") => buildTag(`window-width="4" values="3,1,4,1,5,9" ${attributes}`);

test("the module can be imported where there is no document", async () => {
  assert.equal(typeof (await import("sliding-window-lab/element")).SlidingWindowElement, "function");
});

test("methods change the state at once, dispatch events, and clamp the step to its range", async (t) => {
  const page = await openFigures(session, t, createExampleTag('step="5" first-step="2"'));
  const actual = await page.evaluate(() => {
    const events = [];
    document.addEventListener("step", ({ detail }) => events.push(detail.step));
    const { state, playing } = figure;
    const returnValues = [figure.next(), figure.next(), figure.seek(-5), figure.previous(), figure.seek(Infinity)];
    return { state, playing, moved: returnValues, events };
  });
  assert.deepEqual(actual, {
    state: {
      step: 5,
      vector: { head: 3, length: 4, slots: [1, 4, 1, 5], cost: { writes: 5, moves: 3 } },
      circular: { head: 1, length: 4, slots: [5, 1, 4, 1], cost: { writes: 5, moves: 0 } },
    },
    playing: false,
    moved: [true, false, true, false, true],
    events: [6, 2, 6],
  });
  await assert.rejects(
    page.evaluate(() => figure.seek("3")),
    /step must be a number, got "3"/,
  );
});

test("attributes are live, and an invalid value shows an error until it is corrected", async (t) => {
  const page = await openFigures(session, t, createExampleTag('step="5"'));
  const setAttribute = (name, value) => page.evaluate((pair) => figure.setAttribute(...pair), [name, value]);
  for (const [name, invalidValue, validValue] of [
    ["window-width", "2.5", "2"],
    ["window-width", "4097", "2"],
    ["values", "<b>1234</b>", "8 7 6 5 4"],
    ["figure", "pie", "models"],
    ["panels", "rong", "all"],
    ["theme", "blue", "dark"],
    ["last-step", "-1", "4"],
  ]) {
    await setAttribute(name, invalidValue);
    const message = await page.getByRole("alert").innerText();
    assert.ok(message.includes(name) && message.includes(`"${invalidValue}"`), message);
    assert.equal(await page.locator("[part=picture]").count(), 0);
    await setAttribute(name, validValue);
    await page.locator("[part=picture]").waitFor();
  }
  assert.deepEqual(await page.evaluate(() => figure.state.vector.slots), [6, 5]);
  assert.equal(await page.locator(".frame").evaluate((frame) => getComputedStyle(frame).colorScheme), "dark");
  await setAttribute("lang", "zh-CN");
  await page.getByRole("button", { name: "下一步" }).waitFor();
});

test("the embed tag and the SVG reflect the current state", async (t) => {
  const page = await openFigures(session, t, buildTag());
  await page.evaluate(() => {
    figure.input = new Float64Array([11, 22, 33]);
    figure.seek(2);
  });
  await page.getByRole("button", { name: "Embed" }).click();
  const embedPage = await openFigures(
    session,
    t,
    await page.getByRole("textbox", { name: "Code to paste" }).inputValue(),
  );
  const readStateAndSvg = () => [figure.state, figure.toSVG()];
  const [state, svg] = await embedPage.evaluate(readStateAndSvg);
  assert.deepEqual([state, svg], await page.evaluate(readStateAndSvg));
  assert.deepEqual(state.vector.slots, [11, 22, null, null, null, null]);
  assert.doesNotMatch(svg, /var\(|class=/);
  const vectorSvg = await embedPage.evaluate(() => figure.toSVG(1, { panels: ["vector"], lang: "zh" }));
  assert.deepEqual(vectorSvg.match(/(?<=>)[^<]+(?=<\/text)/g), ["向量模型", ..."012345", "11"]);

  await embedPage.evaluate(() => document.addEventListener("embed", (event) => event.preventDefault()));
  await embedPage.getByRole("button", { name: "Embed" }).click();
  assert.equal(await embedPage.locator("[part=embed-panel]").count(), 0);
});

test("styles do not cross the shadow boundary in either direction", async (t) => {
  const page = await openFigures(session, t, `${createExampleTag('step="5"')}<p class="problem">Host</p>`);
  const takeScreenshot = () => page.locator(".frame").screenshot();
  await page.addStyleTag({ content: "h1 { display: none }" });
  const originalScreenshot = await takeScreenshot();
  await page.addStyleTag({
    content: `html { font-size: 40px } * { color: red; font: italic 30px/3 serif; letter-spacing: 4px; text-align: right;
      text-transform: uppercase; fill: red; stroke: red; white-space: pre } svg, button, .frame { display: none !important }`,
  });
  assert.ok(originalScreenshot.equals(await takeScreenshot()));
  assert.equal(await page.getByText("Host").evaluate((host) => getComputedStyle(host).marginTop), "30px");
});

test("handled keys do not propagate to the page, but PageDown does", async (t) => {
  const page = await openFigures(session, t, createExampleTag());
  await page.evaluate(() => {
    window.keys = [];
    document.addEventListener("keydown", ({ key }) => keys.push(key));
  });
  for (const key of ["ArrowRight", "End", "ArrowRight", "ArrowLeft", "PageDown"])
    await page.locator(".frame").press(key);
  await page.getByLabel("Your numbers", { exact: true }).press("s");
  assert.deepEqual(await page.evaluate(() => [keys, figure.state.step]), [["PageDown"], 5]);
});

test("thirty figures share one instance, also with a second script, and play only on screen", async (t) => {
  const instanceCounterScript = `<script>window.instances = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct(target, list) {
      const instance = new target(...list);
      // The LZMA decoder's instance is temporary, and has no such export.
      if (instance.exports.liveBytes) instances++;
      return instance;
    } });
    </script><script src="standalone.js"></script>`;
  const page = await openFigures(
    session,
    t,
    instanceCounterScript + buildTag('autoplay loop speed="20" count="5000"').repeat(30),
    {
      reducedMotion: "no-preference",
    },
  );
  const lastFigure = page.locator("sliding-window").last();
  await page.waitForFunction(() => figure.state.step > 3);
  assert.equal(await lastFigure.evaluate(({ state }) => state.step), 0);
  await lastFigure.scrollIntoViewIfNeeded();
  const waitForStepAfter = (step) =>
    page.waitForFunction((step) => figure.parentNode.lastElementChild.state.step > step, step);
  await waitForStepAfter(0);
  const pausedStep = await page.evaluate(() => figure.state.step);
  await waitForStepAfter(5);
  assert.deepEqual(await page.evaluate(() => [figure.state.step, instances]), [pausedStep, 1]);
});

test("the element keeps its state when moved, and frees its memory when removed", async (t) => {
  const page = await openFigures(session, t, createExampleTag());
  const actual = await page.evaluate(async () => {
    const element = figure;
    const getLiveBytes = () => SlidingWindowLab.memoryUsage().live;
    const yieldToEventLoop = () => new Promise((resolve) => setTimeout(resolve));
    element.seek(5);
    const states = [element.state];
    document.body.append(element);
    await yieldToEventLoop();
    states.push(element.state);
    const bytesBeforeRemoval = getLiveBytes();
    element.remove();
    await yieldToEventLoop();
    const bytesAfterRemoval = getLiveBytes();
    const dropped = [];
    for (let count = 0; count < 100; count++) {
      const otherElement = document.body.appendChild(document.createElement("sliding-window"));
      otherElement.play();
      await otherElement.ready;
      otherElement.remove();
      dropped.push(new WeakRef(otherElement));
    }
    await yieldToEventLoop();
    window.dropped = dropped;
    const finalBytes = getLiveBytes();
    document.body.append(element);
    await element.ready;
    return { states: [...states, element.state], bytesBeforeRemoval, bytesAfterRemoval, finalBytes };
  });
  for (const state of actual.states) assert.deepEqual(state.circular.slots, [5, 1, 4, 1]);
  assert.ok(actual.bytesAfterRemoval < actual.bytesBeforeRemoval);
  assert.equal(actual.finalBytes, actual.bytesAfterRemoval);
  await page.requestGC();
  assert.ok((await page.evaluate(() => dropped.filter((weakRef) => weakRef.deref()).length)) < 5);
});

test("the content of the tag shows only without scripts or WebAssembly", async (t) => {
  const body = "<sliding-window>A still picture</sliding-window>";
  const createCspMeta = (sources) =>
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src file: ${sources}">`;
  const strictCspPage = await session.open(t, writePage(body, createCspMeta("'wasm-unsafe-eval'")));
  await waitForFigures(strictCspPage);
  assert.doesNotMatch(await strictCspPage.locator("main").ariaSnapshot(), /A still picture/);
  assert.ok(await strictCspPage.locator(".ring").isVisible());

  const noScriptPage = await session.open(t, writePage(body), { javaScriptEnabled: false });
  assert.match(await noScriptPage.locator("main").ariaSnapshot(), /A still picture/);

  const wasmBlockedPage = await session.open(t, writePage(body, createCspMeta("")));
  assert.match(await wasmBlockedPage.getByRole("alert").innerText(), /wasm-unsafe-eval/);
  assert.match(await wasmBlockedPage.locator("main").ariaSnapshot(), /A still picture/);
});

test("the manual's examples all show a figure", async (t) => {
  const examples = readElementExamples("# The `<sliding-window>` element", "## The query figure");
  const page = await openFigures(session, t, examples);
  assert.equal(await page.locator("[part=picture]").count(), examples.match(/<sliding-window/g).length);
  assert.match(
    await page
      .locator(".frame")
      .last()
      .evaluate((frame) => getComputedStyle(frame).fontFamily),
    /^Georgia/,
  );
});

test("an error message is translated when the language changes", async (t) => {
  const page = await openFigures(
    session,
    t,
    buildTag('window-width="0"') + buildTag('figure="query" query="SELECT avg("'),
  );
  await page.evaluate(() => document.documentElement.setAttribute("lang", "zh"));
  await page.getByRole("alert").filter({ hasText: "1 到 4096 的整数" }).waitFor();
  assert.doesNotMatch(await page.getByRole("alert").last().innerText(), /expected/);
});

test("every attribute of every figure is a property too, even when set before the script loads", async (t) => {
  const preUpgradeMarkup =
    "<sliding-window></sliding-window><script>Object.assign(figure, { windowWidth: 2, values: [7, 8, 9], step: 3 })</script>";
  const page = await session.open(t, writePage("", preUpgradeMarkup.replace("<sliding-window", '$& id="figure"')));
  assert.deepEqual(await page.evaluate(() => figure.ready.then(() => figure.state.vector.slots)), [8, 9]);
  const unreflectedAttributes = await page.evaluate(() =>
    [
      ...figure.constructor.observedAttributes,
      ...Object.values(window[Symbol.for("sliding-window-lab.parts")].parts).flatMap(
        ({ attributes = [] }) => attributes,
      ),
    ].filter((name) => {
      const otherElement = document.createElement("sliding-window");
      otherElement[name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())] = "7";
      return otherElement.getAttribute(name) !== "7";
    }),
  );
  assert.deepEqual(unreflectedAttributes, []);
});
