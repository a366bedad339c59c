// The shared browser and the measurement helpers.

import { launchChromium } from "../../tests/support/browser.js";
import { waitForFigures, writePage } from "../../tests/support/figures.js";

const SLOWDOWN = 4;
export const FRAME_MS = 16.7;

export const browser = await launchChromium();

function computeQuantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
}

export async function openPage(url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  await waitForFigures(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const throttleCpu = (rate = SLOWDOWN) => devtools.send("Emulation.setCPUThrottlingRate", { rate });
  const getMetrics = async () =>
    Object.fromEntries((await devtools.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value]));
  return { page, throttleCpu, getMetrics };
}

export const openFigures = (body) => openPage(writePage(body));

/** Yields the longest task of the page's main thread during `work`. CPU time leaves out waiting for a core. */
export async function* measureLongestTask(name, page, work) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "devtools.timeline"] });
  await page.evaluate(() => console.timeStamp("main thread"));
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mainThreadEvent = traceEvents.find(({ name }) => name === "TimeStamp");
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === "RunTask" && pid === mainThreadEvent.pid && tid === mainThreadEvent.tid,
  );
  const getMaxDurationMs = (field) => tasks.reduce((max, task) => Math.max(max, task[field] ?? 0), 0) / 1000;
  yield [name, getMaxDurationMs("dur"), "ms", 50, `${Math.round(getMaxDurationMs("tdur"))} ms in CPU time`];
}

/** The intervals before 300 frames with a DOM mutation. Idle frames between steps are excluded. */
function recordFrameIntervals(page) {
  return page.evaluate(async () => {
    const observer = new MutationObserver(() => mutationCount++);
    const intervals = [];
    let [mutationCount, previousTime] = [0, await new Promise(requestAnimationFrame)];
    observer.observe(figure.shadowRoot, { subtree: true, attributes: true });
    while (intervals.length < 300) {
      mutationCount = 0;
      const now = await new Promise(requestAnimationFrame);
      if (mutationCount) intervals.push(now - previousTime);
      previousTime = now;
    }
    return intervals;
  });
}

/** Yields the frame time of the global `figure`, which is playing. */
export async function* measureFrameTime(name, { page, getMetrics }, mainThreadLimit) {
  const before = await getMetrics();
  const intervals = await recordFrameIntervals(page);
  const mainThreadMs = (((await getMetrics()).TaskDuration - before.TaskDuration) * 1000) / intervals.length;
  yield [`${name}: frame`, computeQuantile(intervals, 0.95), "ms", 20];
  yield [`${name}: main-thread time a frame`, mainThreadMs, "ms", mainThreadLimit];
}

/** At full speed, and then slowed. */
export async function* measureFrameTimes(name, session) {
  yield* measureFrameTime(name, session);
  await session.throttleCpu();
  yield* measureFrameTime(`${name}, slowed`, session);
}

/** For 100 steps spread over the stream in no order, the time until the state is there, and until it is laid out. */
function recordSeekTimes(page) {
  return page.evaluate(async () => {
    const figure = document.querySelector("sliding-window");
    const [callMs, layoutMs] = [[], []];
    for (let index = 1; index <= 100; index++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      figure.seek(Math.floor(((index * 0.618034) % 1) * figure.lastStep));
      callMs.push(performance.now() - start);
      await figure.ready;
      figure.getBoundingClientRect();
      layoutMs.push(performance.now() - start);
    }
    return [callMs, layoutMs];
  });
}

export async function* measureSeekTime(name, page, limit) {
  const [callMs, layoutMs] = (await recordSeekTimes(page)).map((times) => computeQuantile(times, 0.95));
  yield [name, layoutMs, "ms", limit, `${callMs.toFixed(1)} ms in the call itself`];
}
