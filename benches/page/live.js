import { buildTag } from "../../tests/support/figures.js";
import { FRAME_MS, measureFrameTime, openFigures } from "./harness.js";

const FIGURES = {
  "Live mean of 10 s": 'figure="query" query="SELECT avg(ms) FROM s [RANGE 10 SECONDS]"',
  "Live p95 by key, with slack":
    'figure="query" slack="200" query="SELECT key, quantile(ms, 0.95) FROM s [TUMBLE 1 SECOND] GROUP BY key"',
  "Live models": 'window-width="16"',
  "Live two heaps": 'figure="algorithm" algorithm="two-heaps"',
};

async function openLiveFigure(attributes) {
  const session = await openFigures(buildTag(`live ${attributes}`));
  await session.page.evaluate(() => {
    const start = Date.UTC(2024, 2, 1);
    const isQuery = figure.figure === "query";
    /** Each tuple is a millisecond of event time after the last. */
    const createItem = (index) => {
      const ms = (index * 7919) % 101;
      return isQuery ? { t: start + index, key: "abc"[index % 3], ms } : ms;
    };
    globalThis.feedUntil = (tupleCount, length = 1) => {
      for (let index = figure.lastStep; index < tupleCount; index += length)
        figure.push(Array.from({ length }, (_, offset) => createItem(index + offset)));
    };
    feedUntil(30_000);
  });
  return session;
}

export async function* measureLiveFrames() {
  for (const [name, attributes] of Object.entries(FIGURES)) {
    const session = await openLiveFigure(attributes);
    await session.page.evaluate(() => {
      const offset = figure.lastStep - performance.now();
      setInterval(() => feedUntil(offset + performance.now()), 4);
    });
    yield* measureFrameTime(`${name}, 1,000 tuples a second`, session, FRAME_MS);
    await session.page.close();
  }
}

export async function* measureLiveMemory() {
  for (const [name, attributes] of Object.entries(FIGURES)) {
    const { page, getMetrics } = await openLiveFigure(attributes);
    const measureBytesAt = async (minuteCount) => {
      await page.evaluate(async (tupleCount) => {
        while (figure.lastStep < tupleCount) {
          feedUntil(figure.lastStep + 30_000, 250);
          await new Promise(requestAnimationFrame);
        }
      }, minuteCount * 60_000);
      await page.requestGC();
      return (await getMetrics()).JSHeapUsedSize + (await page.evaluate(() => SlidingWindowLab.memoryUsage().live));
    };
    const initialBytes = await measureBytesAt(5);
    const growth = (await measureBytesAt(60)) - initialBytes;
    const note = `${(initialBytes / 1e6).toFixed(1)} MB after 5 minutes' tuples`;
    yield [`${name}: memory growth over an hour's 3.6 million tuples`, growth / 1000, "KB", 2000, note];
    await page.close();
  }
}
