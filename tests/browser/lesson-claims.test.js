// Each number that the lesson's prose states, read from the figure beside it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { getLessonState, openLesson } from "../support/lesson.js";

const session = useBrowser();

async function openChapter(t, name, options) {
  const page = await openLesson(session, t, `${name}.html?lang=en`, options);
  const locateFigure = (name) => page.locator(`#${name}-figure`);
  const seekBy = (name, steps) => getLessonState(page, name, steps);
  return {
    page,
    locateFigure,
    seekBy,
    getRows: async (name, steps) => (await seekBy(name, steps)).queries.map(({ current }) => current.rows),
    clickButton: (name, button) => locateFigure(name).getByRole("button", { name: button }).click(),
    setAttribute: (name, ...attribute) =>
      locateFigure(name).evaluate((figure, attribute) => figure.setAttribute(...attribute), attribute),
    /** Returns every report of the first query as [time, ...values]. */
    collectReports: (name) =>
      locateFigure(name).evaluate(async (figure) => {
        await figure.ready;
        return Array.from({ length: figure.lastStep + 1 }, (_, step) => {
          figure.seek(step);
          return figure.state.queries[0].reports.map(({ time, rows }) => [time, ...rows.flatMap(Object.values)]);
        }).flat();
      }),
  };
}

test("chapter 1, storing a window", async (t) => {
  const { seekBy, clickButton, locateFigure, collectReports, setAttribute } = await openChapter(t, "storing");
  const measureMovingAverage = async (width) => {
    await setAttribute("signal", "query", `SELECT avg(temp) AS mean FROM seattle [ROWS ${width}]`);
    const means = (await collectReports("signal")).map(([, mean]) => mean);
    const roughness = means.slice(1).reduce((sum, mean, day) => sum + Math.abs(mean - means[day]), 0);
    return { days: means.length, roughness, peak: means.indexOf(Math.max(...means)) };
  };
  const [narrowWindow, wideWindow] = [await measureMovingAverage(4), await measureMovingAverage(60)];
  assert.ok(
    narrowWindow.days === 365 &&
      wideWindow.roughness < narrowWindow.roughness / 5 &&
      wideWindow.peak > narrowWindow.peak,
  );

  assert.equal((await seekBy("stream")).circular.slots.length, 5);
  assert.deepEqual((await seekBy("vector", 2)).vector.cost, { writes: 5, moves: 0 });
  assert.equal((await seekBy("vector", 1)).vector.cost.moves, 4);
  assert.equal((await seekBy("ring")).circular.length, 6);
  assert.equal((await seekBy("head")).circular.head, 3);
  const [{ circular: emptyState }, { circular: fullState }] = [await seekBy("empty"), await seekBy("full")];
  assert.deepEqual([emptyState.head, emptyState.length, fullState.head, fullState.length], [0, 0, 0, 4]);
  assert.deepEqual((await seekBy("order")).circular.slots, [..."GHCDEF"]);
  assert.equal((await seekBy("order")).circular.head, 2);
  assert.equal((await seekBy("cost")).vector.cost.moves, 224);
  await locateFigure("cost").getByRole("spinbutton").fill("48");
  await locateFigure("cost").getByRole("spinbutton").press("Enter");
  const widerState = await seekBy("cost");
  assert.deepEqual([widerState.step, widerState.vector.cost.moves], [160, (160 - 48) * 47]);

  assert.deepEqual((await seekBy("queue")).circular.slots, [..."EFCD"]);
  assert.deepEqual((await seekBy("queue", 1)).circular.slots, [..."CDEFG", null, null, null]);
  const [stateAfter, stateBefore] = [await seekBy("doubling"), await seekBy("doubling", -1)];
  assert.deepEqual(
    [stateAfter.step, stateAfter.circular.cost.moves, stateBefore.circular.cost.moves],
    [17, 31, 31 - 16],
  );

  const vector = await seekBy("swap");
  await clickButton("swap", "circular");
  const circular = await seekBy("swap");
  assert.deepEqual(circular.queries, vector.queries);
  assert.deepEqual([vector.stats.moves, circular.stats.moves], [9, 0]);
});

test("chapter 2, choosing what it holds", async (t) => {
  const { page, locateFigure, seekBy, getRows, clickButton } = await openChapter(t, "choosing");
  assert.deepEqual([await getRows("implicit"), await getRows("explicit")], [[[{ n: 4 }]], [[{ n: 2 }]]]);
  const calls = [["Lima", "Kyiv", "Bern"].map((city) => ({ city }))];
  assert.deepEqual([await getRows("ties", 1), await getRows("approximate")], [calls, calls]);
  assert.deepEqual([await getRows("range"), await getRows("range", 1)], [[[{ n: 4 }]], [[{ n: 1 }]]]);
  assert.deepEqual([await getRows("clock", 3), await getRows("clock", 1)], [[[{ n: 1 }]], [[{ n: 0 }]]]);
  for (const [closed, total] of Object.entries({ right: 6, left: 3, both: 7 })) {
    await clickButton("edges", closed);
    assert.deepEqual(await getRows("edges"), [[{ total }]]);
  }
  assert.deepEqual(
    [(await seekBy("formula")).time, await getRows("formula")],
    [8, [[{ kb: 5 }, { kb: 9 }, { kb: 2 }]]],
  );
  assert.deepEqual(await getRows("extremes"), [[{ n: 2 }], [{ n: 5 }]]);
  const rooms = (await getRows("partition")).map((result) => result.map(({ room }) => room).sort());
  assert.deepEqual(rooms, [["attic", "hall"], ["hall"]]);
  const [routes] = await getRows("routes");
  assert.deepEqual([routes.length, routes.find(({ callee }) => callee === "US").total], [3, 13]);
  const stateAfterSlide = await seekBy("slide", 1);
  assert.deepEqual([stateAfterSlide.time, stateAfterSlide.queries[1].reports.map(({ time }) => time)], [10, [9]]);
  assert.deepEqual(
    [await getRows("variance"), await getRows("variance", 4)],
    [[[{ mean: 20, variance: 0 }]], [[{ mean: 20, variance: 9 }]]],
  );
  assert.equal((await seekBy("sharing")).stats.tuples, 6);

  assert.deepEqual(await getRows("join"), [[{ "o.item": "tea" }]]);
  const [jam, tea] = ["jam", "tea"].map((item) => locateFigure("join").getByText(item, { exact: true }).first());
  await locateFigure("join").scrollIntoViewIfNeeded();
  const [sourceBox, targetBox] = [await jam.boundingBox(), await tea.boundingBox()];
  await page.mouse.move(sourceBox.x + 10, sourceBox.y + 5);
  await page.mouse.down();
  await page.mouse.move(targetBox.x + 10 + (targetBox.x - sourceBox.x) / 3, sourceBox.y + 5, { steps: 4 });
  await page.mouse.up();
  assert.equal((await getRows("join"))[0].length, 2);
});

test("chapter 3, computing over it", async (t) => {
  const { page, seekBy, setAttribute } = await openChapter(t, "computing", { viewport: { width: 360, height: 740 } });
  const totals = page.locator("#spike-figure .drift .figure text");
  assert.deepEqual(await totals.allTextContents(), ["10", "10"]);
  await seekBy("spike", 1);
  const fitsInBox = (total) =>
    total.getBBox().width < total.closest(".drift").querySelector("rect").getBBox().width - 12;
  for (const total of await totals.all()) assert.ok(await total.evaluate(fitsInBox));
  await seekBy("spike", 3);
  assert.deepEqual(await totals.allTextContents(), ["16", "11"]);
  const getCaption = (name) => page.locator(`#${name}-figure [part=caption]`).textContent();
  assert.match(await getCaption("spike"), /total = 11\. The running total is 16, which differs by 5\.$/);
  // The running total is computed: without the spike it is right.
  await setAttribute("spike", "values", "3 5 2 1000 4 1 6 2 7 3");
  await seekBy("spike", 1);
  assert.deepEqual(await totals.allTextContents(), ["9", "9"]);

  const collectResults = async (name, ...stepOffsets) => {
    const stepResults = [];
    for (const steps of stepOffsets) stepResults.push((await seekBy(name, steps)).result);
    return stepResults;
  };
  assert.deepEqual(await collectResults("stacks", 0, 1), [14, 12]);
  const [fullState, stateAfterEviction] = [await seekBy("deque"), await seekBy("deque", 1)];
  assert.deepEqual(
    [
      stateAfterEviction.operations - fullState.operations,
      stateAfterEviction.result,
      ...(await collectResults("deque", 1)),
    ],
    [3, 24, 22],
  );
  const { operations, rescanOperations } = await seekBy("amortised");
  assert.ok(operations < rescanOperations / 5);
  const calls = (await page.locator("#heaps-figure").getAttribute("values")).split(" ").slice(0, 7).map(Number);
  assert.equal((calls.reduce((sum, minutes) => sum + minutes) / 7).toFixed(1), "12.9");
  assert.deepEqual(await collectResults("heaps", 0, 1), [5, 7]);
  assert.deepEqual(await collectResults("dgim", 0), [8]);
  assert.match(await page.locator("#dgim-figure [part=caption]").textContent(), /true count is 10/);
  const changes = (await seekBy("changes")).queries.map(({ reports }) => reports[0].rows);
  assert.deepEqual(changes, [[{ temp: 19 }], [{ temp: 23 }]]);
  assert.match(await getCaption("changes"), /“23 °C” leaves Q1’s window\. “23 °C” leaves Q2’s window\./);
  await page.getByRole("button", { name: "Fetch the result" }).click();
  const { peak } = (await seekBy("fetch")).queries[0].current.rows[0];
  await seekBy("fetch", 3);
  assert.match(await getCaption("fetch"), new RegExp(`fetched at time 4 is peak = ${peak} °C`));
});

test("chapter 4, when time is messy", async (t) => {
  const { page, locateFigure, seekBy, setAttribute, collectReports } = await openChapter(t, "timing");
  assert.deepEqual(await collectReports("tumbling"), [
    [6, 6],
    [12, 7],
    [18, 8],
  ]);
  const hoppingReports = await collectReports("hopping");
  assert.equal(
    hoppingReports.reduce((sum, [, cups]) => sum + cups, 0),
    3 * 21,
  );
  assert.equal((await collectReports("sessions")).length, 4);
  await setAttribute("sessions", "query", "SELECT sum(cups) AS total FROM sales [SESSION 3]");
  assert.equal((await collectReports("sessions")).length, 2);

  const readCounter = async (name, counter) =>
    Number(await locateFigure(name).locator(`.tally.${counter} text`).nth(1).textContent());
  const setSlider = (name, slider, value) =>
    locateFigure(name).getByRole("slider", { name: slider }).first().fill(String(value));
  const readResults = async (name, steps) =>
    (await seekBy(name, steps)).queries[0].reports.map(({ timing, rows }) => `${timing} ${rows[0].n}`);
  const readDropCounts = async (name, steps) => (await seekBy(name, steps)).queries.map(({ refused }) => refused);

  assert.deepEqual(await readDropCounts("late", 1), [0]);
  assert.deepEqual(await readResults("late", 1), ["on-time 3"]);
  assert.deepEqual([await readDropCounts("late", 1), await readDropCounts("late", 99)], [[1], [2]]);
  for (const [slack, dropCount, meanWait] of [
    [0, 2, 2.2],
    [2, 1, 2.9],
    [4, 0, 3.8],
  ]) {
    await setSlider("watermark", "Slack", slack);
    assert.deepEqual(
      [await readDropCounts("watermark"), await readCounter("watermark", "delay")],
      [[dropCount], meanWait],
    );
  }

  assert.deepEqual([await readResults("closing"), await readResults("closing", 1)], [["on-time 3"], ["late 4"]]);
  assert.deepEqual(
    (await seekBy("closing", 1)).queries[0].windows[0].retained.map(({ from }) => from),
    [5],
  );
  assert.deepEqual(await readDropCounts("closing", 99), [1]);
  const initialState = await readCounter("closing", "state");
  await setSlider("closing", "Allowed lateness", 4);
  assert.deepEqual(await readDropCounts("closing"), [0]);
  assert.ok((await readCounter("closing", "state")) > initialState && (await readCounter("closing", "delay")) <= 2.2);
  assert.deepEqual(
    [await readResults("early"), await readResults("early", -1)],
    [["late 4"], ["early 1", "on-time 3"]],
  );

  assert.deepEqual((await collectReports("merging")).slice(0, 2), [
    [4, 2],
    [9, 2],
  ]);
  assert.deepEqual(await readResults("merging", -2), ["late 5"]);
  await setSlider("merging", "Allowed lateness", 6);
  assert.deepEqual(await readResults("merging"), ["late 3"]);
  await setSlider("merging", "Allowed lateness", 1);
  assert.deepEqual(await readDropCounts("merging"), [1]);

  const countReports = async (steps) => (await seekBy("comparing", steps)).queries.map(({ reports }) => reports.length);
  assert.deepEqual([...(await countReports(-4)), ...(await countReports(1))], [0, 1, 1, 0]);
  assert.deepEqual(await readDropCounts("comparing", 99), [4, 2]);
  await page.locator("#flink-sql", { hasText: /WATERMARK.*'0.001'/ }).waitFor();
  await setSlider("comparing", "Slack", 4);
  assert.deepEqual(await readDropCounts("comparing"), [1, 0]);
  await page.locator("#flink-sql", { hasText: /WATERMARK.*'4.001'/ }).waitFor();
});
