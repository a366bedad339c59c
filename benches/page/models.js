import { buildTag } from "../../tests/support/figures.js";
import { FRAME_MS, measureFrameTimes, measureLongestTask, measureSeekTime, openFigures } from "./harness.js";

export async function* measureModelsFrames() {
  yield* measureFrameTimes(
    "Models figure at width 64",
    await openFigures(buildTag('window-width="64" step="70" autoplay')),
  );
}

export async function* measureModelsSeek() {
  for (const width of [6, 64, 4096]) {
    const { page, throttleCpu } = await openFigures(buildTag(`window-width="${width}" count="100000"`));
    const name = `Models figure at width ${width.toLocaleString("en")}`;
    yield* measureSeekTime(`${name}: seek in 100,000 steps`, page, FRAME_MS);
    await throttleCpu();
    yield* measureSeekTime(`${name}, slowed: seek in 100,000 steps`, page, FRAME_MS);
    await page.close();
  }
}

export async function* measureRace() {
  const { page, throttleCpu } = await openFigures(buildTag('figure="race" tuple="large"'));
  await throttleCpu();
  yield* measureLongestTask("Race, slowed: longest task", page, () =>
    page.evaluate(async () => {
      figure.play();
      while (figure.playing) await new Promise((resolve) => setTimeout(resolve, 250));
    }),
  );
}

export async function* measureIdle() {
  const { page, getMetrics } = await openFigures(
    `${buildTag('step="9"')}<div style="height:200vh"></div>${buildTag("autoplay").repeat(29)}`,
  );
  await page.waitForTimeout(1000);
  const before = await getMetrics();
  await page.waitForTimeout(3000);
  const scriptSeconds = (await getMetrics()).ScriptDuration - before.ScriptDuration;
  yield ["One figure paused and 29 off screen: script time in 3 s", scriptSeconds * 1000, "ms", 0];
}

/** Kilobytes by which the JavaScript and WebAssembly heaps grow over `count` rounds, after 200 to warm up. */
async function measureHeapGrowth(body, runIterations, count) {
  const { page, getMetrics } = await openFigures(body);
  const measureHeapAfter = async (count) => {
    await page.evaluate(runIterations, count);
    await page.requestGC();
    return (await getMetrics()).JSHeapUsedSize + (await page.evaluate(() => SlidingWindowLab.memoryUsage().live));
  };
  const before = await measureHeapAfter(200);
  return ((await measureHeapAfter(count)) - before) / 1000;
}

async function playSteps(count) {
  figure.play();
  for (let step = 0; step < count; step++) {
    await new Promise((resolve) => figure.addEventListener("step", resolve, { once: true }));
  }
  figure.pause();
  figure.seek(10);
}

async function createAndRemoveFigures(count) {
  for (let index = 0; index < count; index++) {
    const element = document.body.appendChild(document.createElement("sliding-window"));
    await element.ready;
    element.remove();
    if (index % 50 === 49) await new Promise(requestAnimationFrame);
  }
}

export async function* measureMemory() {
  const playbackGrowth = await measureHeapGrowth(buildTag('autoplay loop speed="64"'), playSteps, 750);
  yield ["750 steps of autoplay, a quarter of an hour's: memory growth", playbackGrowth, "KB"];
  yield [
    "2,000 figures made and dropped: memory growth",
    await measureHeapGrowth(buildTag(), createAndRemoveFigures, 2000),
    "KB",
  ];
}
