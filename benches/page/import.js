import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { siteDirectory } from "../../tests/support/browser.js";
import { tempDirectory } from "../../tests/support/figures.js";
import { createRandom } from "../../tests/support/random.js";
import { measureLongestTask, measureSeekTime, openPage } from "./harness.js";

function writeTable(rowCount) {
  const [file, random] = [join(tempDirectory, "readings.csv"), createRandom(1)];
  const lines = Array.from({ length: rowCount }, (_, row) => {
    const delayMs = random.chance(0.01) ? 5000 : 0;
    return `${new Date(1.7e12 + row * 1000 - delayMs).toISOString()},k${random.int(1, 20)},${random.int(0, 9999) / 100}`;
  });
  writeFileSync(file, `time,key,value\n${lines.join("\n")}`);
  return file;
}

export async function* measureImport() {
  const file = writeTable(1e6);
  const { page, throttleCpu } = await openPage(pathToFileURL(join(siteDirectory, "playground.html")).href);
  // A locator would run its own search on the main thread that is being measured.
  const waitUntil = (condition) => page.waitForFunction(condition, undefined, { polling: 250, timeout: 600_000 });
  await waitUntil(() => document.querySelector("sliding-window").state);
  const fileInput = await page.$("#file");
  await throttleCpu();
  let seconds;
  yield* measureLongestTask("Playground, slowed: longest task while importing a million rows", page, async () => {
    const start = performance.now();
    await fileInput.setInputFiles(file);
    await waitUntil(() => document.querySelector(".sorted") && !document.querySelector("progress"));
    seconds = (performance.now() - start) / 1000;
  });
  yield ["Playground, slowed: that whole import", seconds, "s"];
  await throttleCpu(1);
  yield* measureSeekTime("Playground: seek in those million rows", page);
}
