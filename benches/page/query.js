import { buildTag } from "../../tests/support/figures.js";
import { FRAME_MS, measureFrameTimes, measureLongestTask, measureSeekTime, openFigures } from "./harness.js";

const QUERIES = {
  "mean of 100 rows": "SELECT avg(value) FROM s [ROWS 100]",
  "periodic max": "SELECT max(value) FROM s [RANGE 5000 SLIDE 500]",
  "partitioned means": "SELECT key, avg(value) FROM s [PARTITION BY key ROWS 16] GROUP BY key",
  "1,000 result rows": "SELECT * FROM s [ROWS 1000]",
};

function createStream(length) {
  const createColumn = (name, getValue) => ({
    name,
    type: "number",
    values: Float64Array.from({ length }, (_, row) => getValue(row)),
  });
  const columns = [
    createColumn("t", (row) => row),
    createColumn("key", (row) => row % 5),
    createColumn("value", (row) => (row * 7919) % 101),
  ];
  globalThis.streams = [{ name: "s", time: "t", table: { length, columns } }];
}

async function loadQuery(text) {
  figure.input = { streams, queries: [{ text }] };
  await figure.ready;
  if (figure.error) throw figure.error;
}

async function openWithStream(length) {
  const session = await openFigures(buildTag('figure="query" step="5"'));
  await session.page.evaluate(createStream, length);
  // What making the stream left behind is not the figure's garbage.
  await session.page.requestGC();
  return session;
}

export async function* measureQueryFrames() {
  const session = await openWithStream(1000);
  const { page } = session;
  await page.evaluate(loadQuery, "SELECT avg(value) FROM s [ROWS 64]");
  await page.evaluate(() => {
    figure.seek(70);
    figure.play();
  });
  yield* measureFrameTimes("Query figure with 64 rows", session);
}

export async function* measureQuerySeek() {
  const { page } = await openWithStream(1e5);
  for (const [name, text] of Object.entries(QUERIES)) {
    await page.evaluate(loadQuery, text);
    yield* measureSeekTime(`Query figure, ${name}: seek in 100,000 steps`, page, FRAME_MS);
  }
}

export async function* measureQueryLoad() {
  const { page, throttleCpu } = await openWithStream(1e6);
  await throttleCpu();
  for (const [name, text] of Object.entries(QUERIES)) {
    const title = `Query figure, ${name}, slowed: longest task over a million rows`;
    yield* measureLongestTask(title, page, () => page.evaluate(loadQuery, text));
  }
}
