import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import {
  assertEmbeddable,
  getCenter,
  openFigure,
  ROWS,
  readRenderedFigure,
  readTexts,
  runReferenceQuery,
  setAttributes,
} from "../support/query-figure.js";

const session = useBrowser();
const SUM_QUERY = "SELECT sum(value) AS total FROM s";

/** Presses the mouse at `[x, y]` and moves it by `timeDelta` on the time axis, without releasing it. */
async function startDrag(page, [x, y], timeDelta) {
  const { tuples } = await readRenderedFigure(page);
  const pixelsPerTimeUnit = (getCenter(tuples.at(-1))[0] - getCenter(tuples[0])[0]) / (ROWS.at(-1).t - ROWS[0].t);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + timeDelta * pixelsPerTimeUnit, y, { steps: 4 });
}

async function getEdgeHandlePoint(page) {
  const { x, y, width } = await page.getByRole("slider", { name: "Width of the window" }).boundingBox();
  return [x + width / 2, y + 6];
}

for (const transform of ["none", "translate(40px, 30px) scale(0.6)"]) {
  test(`a tuple dragged across the edge changes the result before it is dropped: ${transform}`, async (t) => {
    const query = `${SUM_QUERY} [RANGE 3]`;
    const page = await openFigure(session, t, { query, step: 6, style: `transform: ${transform}` });
    await page.evaluate(() => {
      globalThis.edits = 0;
      figure.addEventListener("edit", () => edits++);
    });
    const beforeDrag = await readRenderedFigure(page);
    await startDrag(page, getCenter(beforeDrag.tuples[1]), 3);
    const rows = ROWS.with(1, { ...ROWS[1], t: 5 }).toSorted((a, b) => a.t - b.t);
    const duringDrag = await readRenderedFigure(page);
    assert.deepEqual([beforeDrag.figures, duringDrag.figures], [["21"], ["28"]]);
    assert.deepEqual(duringDrag.held, runReferenceQuery(query, 6, { rows }).window.tuples);
    await page.mouse.up();
    assert.equal(await page.evaluate(() => edits), 1);
    await assertEmbeddable(page);
  });

  test(`dragging an edge rewrites the query: ${transform}`, async (t) => {
    const page = await openFigure(session, t, {
      query: `${SUM_QUERY} [RANGE 3]`,
      step: 6,
      style: `transform: ${transform}`,
    });
    await startDrag(page, await getEdgeHandlePoint(page), -2);
    await page.mouse.up();
    const rendered = await readRenderedFigure(page);
    assert.deepEqual([rendered.state.queries[0].text, rendered.figures], [`${SUM_QUERY} [RANGE 5]`, ["28"]]);
    await assertEmbeddable(page);
  });
}

test("the edge of a tuple window snaps to whole tuples, and the time slider seeks", async (t) => {
  const page = await openFigure(session, t, { query: `${SUM_QUERY} [ROWS 2]`, step: 6 });
  await startDrag(page, await getEdgeHandlePoint(page), -2.5);
  await page.mouse.up();
  assert.equal((await readRenderedFigure(page)).state.queries[0].text, `${SUM_QUERY} [ROWS 4]`);
  await startDrag(page, getCenter(await page.getByRole("slider", { name: "Clock" }).boundingBox()), -5);
  await page.mouse.up();
  assert.deepEqual((await readRenderedFigure(page)).held, [0, 1]);
});

test("an edge can be dragged by touch, on an input too large for draggable tuples", async (t) => {
  const values = Array.from({ length: 30_000 }, (_, index) => index).join();
  const attributes = { query: `${SUM_QUERY} [ROWS 10]`, data: undefined, values, step: 25_000 };
  const page = await openFigure(session, t, attributes, { hasTouch: true });
  assert.equal(await page.locator(".tuple-grip").count(), 0);
  const [x, y] = await getEdgeHandlePoint(page);
  const { width } = (await readRenderedFigure(page)).bands[0];
  const devtools = await page.context().newCDPSession(page);
  const dispatchTouch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await dispatchTouch("touchStart", [{ x, y }]);
  for (const fraction of [0.5, 1]) await dispatchTouch("touchMove", [{ x: x - (fraction * (width - 4) * 10) / 9, y }]);
  await dispatchTouch("touchEnd", []);
  await page.waitForFunction(() => figure.state.queries[0].windows[0].width === 20);
  assert.deepEqual((await readRenderedFigure(page)).figures, [String(20 * 25_000 - 210)]);
});

test("the keyboard selects a tuple, keeps focus on it across reordering, and does not change the step", async (t) => {
  const page = await openFigure(session, t, { query: `${SUM_QUERY} [RANGE 3]`, step: 6 });
  await page.locator('.tuple-grip[tabindex="0"]').focus();
  for (const key of ["Down", "Left", "Left", "Left"]) await page.keyboard.press(`Arrow${key}`);
  const rendered = await readRenderedFigure(page);
  assert.deepEqual([rendered.state.step, rendered.figures], [6, ["19"]]);
  assert.match(await page.locator(".grip:focus").getAttribute("aria-label"), /tuple 2\./);
  assert.equal(await page.locator(".grip:focus").getAttribute("aria-valuetext"), "3");
});

test("an edge keeps its unit, over dates", async (t) => {
  const data = `time,value\n${ROWS.map(({ t, value }) => `2024-03-01 ${String(t).padStart(2, "0")}:00,${value}`).join("\n")}`;
  const page = await openFigure(session, t, { query: `${SUM_QUERY} [RANGE 3 HOURS]`, data, step: 6 });
  await page.getByRole("slider", { name: "Width of the window" }).press("ArrowRight");
  const rendered = await readRenderedFigure(page);
  assert.match(rendered.state.queries[0].text, /\[RANGE 2\.\d HOURS\]/);
  assert.deepEqual(rendered.figures, ["8"]);
  await page.locator('.tuple-grip[tabindex="0"]').press("ArrowRight");
  await assertEmbeddable(page);
});

test("where arrivals are counted, a drag reorders tuples, and attribute changes preserve the order", async (t) => {
  const page = await openFigure(session, t, {
    query: "SELECT * FROM s [ROWS 3]",
    data: undefined,
    values: "1 2 3 4",
    step: 3,
  });
  await page.locator('.tuple-grip[tabindex="0"]').press("ArrowLeft");
  await page.evaluate(() => figure.setAttribute("model", "vector"));
  assert.deepEqual((await readRenderedFigure(page)).resultRows.flat(), ["1", "3", "2"]);
  await assertEmbeddable(page);
});

test("an input of several streams and queries is embeddable after an edit", async (t) => {
  const page = await openFigure(session, t, {});
  await page.evaluate(() => {
    const createStream = (name, time, times) => {
      const columns = [time, "v"].map((name) => ({ name, type: "number", values: Float64Array.from(times) }));
      return { name, time, table: { length: times.length, columns } };
    };
    figure.addEventListener("edit", ({ detail }) => Object.assign(figure, { input: detail }));
    figure.input = {
      streams: [createStream("a", "t", [1, 3, 5]), createStream("b", "at", [2, 3, 6])],
      queries: [
        { text: "SELECT * FROM a [RANGE 2] -- a; note", closed: "left" },
        { text: "SELECT sum(v) FROM b [RANGE 3 SLIDE 2]", origin: 1 },
      ],
      model: "vector",
      advanceTo: [9],
    };
    figure.seek(5);
  });
  await page.locator('.tuple-grip[tabindex="0"]').press("ArrowLeft");
  assert.deepEqual(await page.evaluate(() => [...figure.input.streams[0].table.columns[0].values]), [1, 3, 4]);
  await assertEmbeddable(page);
});

test("a dragged handle stays under the pointer, and one button reverts all edits", async (t) => {
  const page = await openFigure(session, t, { query: `${SUM_QUERY} [RANGE 3]`, step: 7 });
  const initial = await readRenderedFigure(page);
  const timeSlider = page.getByRole("slider", { name: "Clock" });
  const [x] = getCenter(await timeSlider.boundingBox());
  const pixelsPerTimeUnit = getCenter(initial.tuples[1])[0] - getCenter(initial.tuples[0])[0];
  await startDrag(page, getCenter(await timeSlider.boundingBox()), 1.5);
  assert.deepEqual(
    [await readTexts(page, ".stream .clock"), (await readRenderedFigure(page)).held],
    [["τ = 10.5"], [6]],
  );
  assert.ok(Math.abs(getCenter(await timeSlider.boundingBox())[0] - x - 1.5 * pixelsPerTimeUnit) < 1);
  await page.mouse.up();
  assert.deepEqual((await readRenderedFigure(page)).held, initial.held);

  await startDrag(page, getCenter(initial.tuples[6]), 1.3);
  assert.ok(Math.abs((await readRenderedFigure(page)).tuples[6].x - initial.tuples[6].x - 1.3 * pixelsPerTimeUnit) < 1);
  await page.mouse.up();
  await startDrag(page, await getEdgeHandlePoint(page), -2);
  await page.mouse.up();
  await page.keyboard.press("ArrowRight");
  assert.equal((await readRenderedFigure(page)).state.step, 8);
  await page.getByRole("button", { name: "Put back" }).click();
  assert.deepEqual((await readRenderedFigure(page)).state, initial.state);
  assert.equal(await page.evaluate(() => figure.edited), false);

  await setAttributes(page, { query: `${SUM_QUERY} [ROWS 3]`, data: "t,value\n1,1\n3,2\n3,3\n3,4", step: 4 });
  const [edgeX, y] = await getEdgeHandlePoint(page);
  await page.mouse.move(edgeX, y);
  await page.mouse.down();
  const widths = new Set();
  for (let offset = 4; offset <= 40; offset += 6) {
    await page.mouse.move(edgeX + offset, y);
    widths.add((await readRenderedFigure(page)).state.queries[0].windows[0].width);
  }
  assert.deepEqual([...widths], [3, 2, 1]);
});

test("a swipe that starts on a tuple scrolls the page, and changes nothing", async (t) => {
  const options = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 500 } };
  const page = await openFigure(
    session,
    t,
    { query: `${SUM_QUERY} [RANGE 3]`, step: 6, style: "margin-bottom: 200vh" },
    options,
  );
  const beforeDrag = await readRenderedFigure(page);
  const [x, y] = getCenter(beforeDrag.tuples[4]);
  const devtools = await page.context().newCDPSession(page);
  const dispatchTouch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await dispatchTouch("touchStart", [{ x, y }]);
  for (const offset of [10, 30, 60, 100]) await dispatchTouch("touchMove", [{ x: x + offset / 2, y: y - offset }]);
  await dispatchTouch("touchEnd", []);
  await page.waitForFunction(() => scrollY > 20);
  assert.deepEqual((await readRenderedFigure(page)).state, beforeDrag.state);
});
