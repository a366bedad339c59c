import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { siteDirectory, useBrowser } from "../support/browser.js";
import { assertAccessible, buildTag, openFigures, waitForFigures } from "../support/figures.js";
import { readRecipe } from "../support/manual.js";

const session = useBrowser();
const QUERY = 'figure="query" query="SELECT k, sum(value) AS total FROM s [PARTITION BY k ROWS 2] GROUP BY k"';

test("a live figure follows its feed until the user leaves the newest step", async (t) => {
  const page = await openFigures(session, t, buildTag('live history="20"'));
  const push = (count) =>
    page.evaluate((length) => {
      figure.push(Array.from({ length }, (_, index) => index));
      return [figure.firstStep, figure.step, figure.lastStep, figure.playing];
    }, count);
  const liveButton = page.getByRole("button", { name: "Live" });
  assert.deepEqual(await push(0), [0, 0, 0, true]);
  assert.deepEqual(await push(5), [0, 5, 5, true]);
  await page.getByRole("button", { name: "Pause" }).click();
  assert.deepEqual(await push(5), [0, 5, 10, false]);
  assert.equal(await liveButton.getAttribute("aria-pressed"), "false");
  await liveButton.click();
  assert.deepEqual(await push(5), [0, 15, 15, true]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await push(5), [0, 14, 20, false]);
  assert.deepEqual(await push(30), [30, 30, 50, false]);
  await page.keyboard.press("End");
  await page.evaluate(() => figure.setAttribute("theme", "dark"));
  assert.deepEqual(await push(1), [31, 51, 51, true]);
  await page.evaluate(async () => {
    const element = figure;
    element.remove();
    await new Promise(requestAnimationFrame);
    element.push(7);
    document.querySelector("main").append(element);
    element.removeAttribute("theme");
  });
  assert.deepEqual(await push(0), [32, 52, 52, true]);
  await assertAccessible(page);
});

test("push queues data before the figure loads, and throws without live", async (t) => {
  const page = await openFigures(session, t, buildTag());
  const outcome = await page.evaluate(async () => {
    const element = Object.assign(document.createElement("sliding-window"), { figure: "algorithm", live: true });
    element.push(Float64Array.of(3, 9));
    element.push(4);
    document.body.append(element);
    await element.ready;
    return [element.step, element.state.result, await Promise.try(() => figure.push(1)).catch(({ code }) => code)];
  });
  assert.deepEqual(outcome, [3, 9, "not-live"]);
});

test("the height is constant, many pushes give one step event, and the tag shows the same result", async (t) => {
  const tags = [QUERY, 'mode="queue" window-width="2"', 'figure="algorithm" algorithm="two-heaps"'];
  const page = await openFigures(session, t, tags.map((tag) => buildTag(`${tag} live history="30"`)).join(""), {
    viewport: { width: 360, height: 4000 },
  });
  const { heights, eventSteps, results } = await page.evaluate(async () => {
    const elements = [...document.querySelectorAll("sliding-window")];
    const waitForFrame = () => new Promise(requestAnimationFrame);
    const [heights, eventSteps] = [[], []];
    figure.addEventListener("step", ({ detail }) => eventSteps.push(detail.step));
    await waitForFrame();
    for (const count of [0, 1, 3, 40, 4000]) {
      for (let index = 0; index < count; index++) {
        figure.push({ k: `key ${index % 9}`, value: index * 1e6 });
        for (const element of elements.slice(1)) element.push(index * 1e6);
      }
      await waitForFrame();
      await waitForFrame();
      heights.push(elements.map(({ offsetHeight }) => offsetHeight).join());
    }
    document.body.insertAdjacentHTML("beforeend", figure.toHTML());
    const copy = document.body.lastElementChild;
    await copy.ready;
    const results = [figure, copy].map(({ state }) => state.queries[0].current.rows.map(JSON.stringify).sort());
    return { heights, eventSteps, results };
  });
  assert.deepEqual([...new Set(heights)], [heights[0]]);
  assert.deepEqual(eventSteps, [1, 4, 44, 4044]);
  assert.deepEqual(results[1], results[0]);
});

test("in chapter 1, the pointer and the arrow keys feed both models", async (t) => {
  const page = await session.open(t, "storing.html", { reducedMotion: "reduce" });
  const pad = page.locator("#pointer-pad");
  await waitForFigures(page);
  await pad.scrollIntoViewIfNeeded();
  const { x, y } = await pad.boundingBox();
  for (let index = 0; index < 19; index++) await page.mouse.move(x + 20 + 10 * index, y + 50);
  await pad.press("ArrowRight");
  const { step, vector, circular } = await page.locator("#pointer-figure").evaluate(({ state }) => state);
  assert.ok(step >= 20);
  assert.deepEqual([vector.cost.moves, circular.cost.moves], [(step - 16) * 15, 0]);
  assert.equal((await pad.locator(".mean").getAttribute("points")).split(" ").length, step);
});

test("the manual's recipe takes server-sent events to a chart and a live figure", async (t) => {
  const files = {
    "/": `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${readRecipe("html feed")}`,
    "/standalone.js": readFileSync(join(siteDirectory, "standalone.js")),
  };
  const feedResponse = Promise.withResolvers();
  const server = createServer(({ url }, response) => {
    const type = { "/": "text/html", "/standalone.js": "text/javascript" }[url] ?? "text/event-stream";
    response.writeHead(200, { "content-type": type });
    if (url === "/requests") feedResponse.resolve(response);
    else response.end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await session.browser.newPage();
  t.after(() => page.close().then(() => server.close().closeAllConnections()));
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const response = await feedResponse.promise;
  const send = (offset, ms) =>
    response.write(`data: ${JSON.stringify({ t: new Date(Date.UTC(2024, 2, 1) + offset), ms })}\n\n`);
  for (let index = 0; index < 30; index++) send(100 * index, 10 * (1 + Math.floor(index / 10)));
  await page.waitForFunction(() => feed.step === 30 && line.points.length === 2);
  assert.deepEqual(await page.evaluate(() => feed.state.queries[0].current.rows), [{ mean: 20 }]);

  send(3000, "slow");
  response.end("event: done\ndata:\n\n");
  await page.getByText("The feed has ended").waitFor();
  assert.equal(await page.locator("#line").getAttribute("points"), "0,90 10,80 20,70");
  assert.equal(await page.evaluate(() => feed.lastStep), 30);
  assert.deepEqual(errors, []);
});
