import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildIsolationProbe, ISOLATED_MESSAGE, startRecordingServer } from "../support/code-isolation.js";
import { MISTAKES, SOLUTIONS } from "../support/code-solutions.js";
import { assertAccessible, buildTag, openFigures, waitForFigures, writePage } from "../support/figures.js";

const session = useBrowser();
const TAG = buildTag('figure="code"');
const RING = SOLUTIONS["ring-push"];

const runCode = (page, code) =>
  page.evaluate(async (code) => {
    const figure = document.querySelector("sliding-window");
    await figure.ready;
    figure.code = code;
    await figure.run();
    return figure.state;
  }, code);
const getCode = (page) => page.evaluate(() => figure.code);

/** Opens a page where console errors are expected, since the browser logs each request that it blocks. */
async function openWithoutErrorCheck(t, url) {
  const page = await session.browser.newPage({ reducedMotion: "reduce" });
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

test("a student types, runs, steps back through a mistake, and finds the code again after a reload", async (t) => {
  const page = await openFigures(session, t, TAG);
  const skeleton = await getCode(page);
  await page.getByRole("textbox").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await page.keyboard.type("function push(s, x) {\ns.slots[s.head] = x;\ns.head++;\ns.length++;");
  const typedCode = "function push(s, x) {\n  s.slots[s.head] = x;\n  s.head++;\n  s.length++;\n}";
  assert.equal(await getCode(page), typedCode);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await page.getByText("Wrap it round").waitFor();
  assert.ok(await page.evaluate(() => figure.step === figure.lastStep));
  assert.equal((await page.locator(".student .differs").textContent()).trim(), "head 2");
  assert.match(await page.locator("[data-marker=error]").textContent(), /s\.head\+\+/);
  for (const _ of [1, 2, 3]) await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".caption").textContent(), "Line 2: writes 78 to slot 1.");
  await assertAccessible(page);

  await page.reload();
  await waitForFigures(page);
  assert.equal(await getCode(page), typedCode);
  await page.getByRole("button", { name: "Put back" }).click();
  assert.equal(await getCode(page), skeleton);
  await page.keyboard.press("Control+z");
  assert.equal(await getCode(page), typedCode);
});

test("each challenge passes and plots its cost, and every step of a right or wrong run is drawn", async (t) => {
  const page = await openFigures(session, t, TAG);
  const mistakes = ["negative-remainder", "no-unwrap", "not-expired"].map((hint) => MISTAKES[hint]);
  const oddValues =
    "function push(s) { s.slots[-1] = {}; s.slots[0] = '<b>'; s.head = NaN; s.length = -9; s.slots = 1; s.width = 1e99 }";
  const runs = [
    ...Object.entries(SOLUTIONS),
    ...mistakes,
    ["queue-push", oddValues, "mismatch"],
    ["vector-push", oddValues, "mismatch"],
  ];
  for (const [challenge, code, failureCode] of runs) {
    await page.evaluate((challenge) => figure.setAttribute("challenge", challenge), challenge);
    const { passed, failure, cost } = await runCode(page, code);
    assert.deepEqual([passed, failure?.code], [!failureCode, failureCode]);
    assert.equal(await page.locator(".chart").count(), Number(passed));
    if (passed && challenge === "vector-push") assert.deepEqual(cost, { writes: 6, moves: 6 });
    const pictures = await page.evaluate(() =>
      Array.from({ length: figure.lastStep + 1 }, (_, step) =>
        figure.toSVG(step, { progress: 0.5, width: step % 2 ? 320 : 760 }),
      ).join(),
    );
    assert.doesNotMatch(pictures, /="[^"<>]*(NaN|undefined)[^"<>]*"|<b>/);
  }
});

test("an error gives its line, and an endless loop is stopped and its Worker terminated", async (t) => {
  const page = await openFigures(session, t, TAG);
  for (const [code, line, hint] of [
    ["function push(s) {\n  s.head = 1；\n}", 2, "full-width"],
    ["function push(s) {\n\n  s.slot[0] = 1;\n}", 3, "undefined-field"],
    ["function put() {}", 0, "no-function"],
    ["postMessage({}); function push() {}", undefined, "interfered"],
    [" ".repeat(10_001), undefined, "too-long"],
  ]) {
    const { failure } = await runCode(page, code);
    assert.deepEqual([failure.code, failure.line, failure.hint], ["exception", line, hint]);
  }
  const workerClosed = page
    .waitForEvent("worker")
    .then((worker) => new Promise((resolve) => worker.on("close", resolve)));
  assert.equal((await runCode(page, "function push() { for (;;); }")).failure.code, "timeout");
  assert.equal((await runCode(page, RING)).passed, true);
  await workerClosed;
  assert.equal(page.frames().length, 1);
});

test("a tag's code runs only on Run, and reaches neither the page, its storage nor the network", async (t) => {
  const server = await startRecordingServer(t);
  const probe = buildIsolationProbe(server.url).replaceAll('"', "&quot;");
  const page = await openWithoutErrorCheck(t, writePage(buildTag(`figure="code" autoplay code="${probe}"`)));
  await waitForFigures(page);
  await page.evaluate(() => figure.play());
  assert.deepEqual([page.frames().length, await page.evaluate(() => figure.state.failure)], [1, null]);
  await page.evaluate(() => figure.run());
  assert.equal(await page.evaluate(() => figure.state.failure.message), ISOLATED_MESSAGE);
  await page.evaluate((url) => fetch(`${url}/page`), server.url);
  assert.deepEqual(server.paths, ["/page"]);
});

test("it runs in a sandboxed iframe of embed.html, and under the documented Content Security Policy", async (t) => {
  const page = await openWithoutErrorCheck(t, `${session.url}embed.html#v1&end`);
  await page.goto(
    writePage(`<iframe sandbox="allow-scripts" src="${session.url}embed.html#v1&figure=code&end"></iframe>`),
  );
  assert.equal((await runCode(page.frames()[1], RING)).passed, true);
  await page.frames()[1].getByText("cannot save your code").waitFor();

  const [hash] = /'sha256-.*?'/.exec(readFileSync(new URL("../../docs/element.md", import.meta.url), "utf8"));
  for (const [workerSource, hint] of [["blob:"], ["'none'", "blocked"]]) {
    const policy = `default-src 'none'; script-src file: 'wasm-unsafe-eval' ${hash}; worker-src ${workerSource}`;
    await page.goto(writePage(TAG, `<meta http-equiv="Content-Security-Policy" content="${policy}">`));
    assert.equal((await runCode(page, RING)).failure?.hint, hint);
  }
});

test("a lecturer's skeleton has its own draft, which a tag reproduces and a reconnection keeps", async (t) => {
  const page = await openFigures(
    session,
    t,
    buildTag('figure="code" code="// one"') + buildTag('figure="code" code="// two"'),
  );
  const tag = await page.evaluate(async () => {
    const element = figure;
    element.code = "// draft";
    element.remove();
    await null;
    document.querySelector("main").prepend(element);
    await element.ready;
    element.code += "\n<b>";
    return element.toHTML();
  });
  assert.match(tag, / code="\/\/ draft&#10;&#60;b&#62;"/);
  await page.reload();
  await waitForFigures(page);
  assert.deepEqual(await page.$$eval("sliding-window", (figures) => figures.map(({ code }) => code)), [
    "// draft\n<b>",
    "// two",
  ]);
});
