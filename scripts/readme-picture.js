// Makes docs/first-screen.gif from the figure on the lesson's first screen, with the Embed dialog's own encoder.
// Build the site first.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium, siteDirectory } from "../tests/support/browser.js";
import { bundle } from "./bundle.js";
import { root } from "./run.js";

/** Records three steps at window width 6, and then one at width 32, where the vector's moves are costly. */
async function recordAnimation() {
  const figure = document.getElementById("models");
  await figure.ready;
  const widthsByStep = new Map([
    [15, 6],
    [16, 6],
    [17, 6],
    [41, 32],
  ]);
  const draw = (step, progress) => {
    figure.setAttribute("window-width", widthsByStep.get(step));
    return figure.toSVG(step, { progress, width: 880, theme: "light" });
  };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await encoder.createGifFile({ steps: [...widthsByStep.keys()], draw }, {}));
  link.download = "first-screen.gif";
  link.click();
}

const script = await bundle({ entryPoints: ["www/embed/pictures/gif.ts"], globalName: "encoder", write: false });
const browser = await launchChromium();
try {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.goto(`${pathToFileURL(join(siteDirectory, "index.html"))}?lang=en`);
  await page.addScriptTag({ content: script.outputFiles[0].text });
  const [download] = await Promise.all([
    page.waitForEvent("download", { timeout: 120_000 }),
    page.evaluate(recordAnimation),
  ]);
  await download.saveAs(join(root, "docs", download.suggestedFilename()));
} finally {
  await browser.close();
}
