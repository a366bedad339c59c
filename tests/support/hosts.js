import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { siteDirectory } from "./browser.js";
import { tempDirectory, waitForFigures } from "./figures.js";

export const CHAPTERS = ["storing.html", "choosing.html", "computing.html", "timing.html"];

export const examplesDirectory = fileURLToPath(new URL("../../www/examples", import.meta.url));

/** Copies an example out of the checkout, and puts standalone.js beside it as a lecturer would. */
export function copyExample(name) {
  const copyDirectory = join(tempDirectory, name);
  cpSync(join(examplesDirectory, name), copyDirectory, { recursive: true });
  cpSync(join(siteDirectory, "standalone.js"), join(copyDirectory, "standalone.js"));
  return copyDirectory;
}

export function runBuildCommand(cwd, commandLine) {
  const [command, ...parameters] = commandLine.split(" ");
  execFileSync(command, parameters, { cwd, stdio: "pipe" });
}

/** Opens a file as a double click does, with no network. */
export async function openOffline(session, t, file, options = {}) {
  const page = await session.open(t, pathToFileURL(file).href, { offline: true, reducedMotion: "reduce", ...options });
  if (options.javaScriptEnabled !== false) await waitForFigures(page);
  return page;
}

export function getFigureState(figure) {
  return figure.evaluate(async (element) => element.ready.then(() => element.state));
}

export function getBackgroundColor(page) {
  return page
    .locator("[part=frame]")
    .first()
    .evaluate((frame) => getComputedStyle(frame).backgroundColor);
}

/** Presses Embed on a page's first figure, and chooses a form in the dialog, whatever its language. */
export async function openDialog(page, format) {
  await page.locator("[part=embed]").first().click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("radio").nth(["Tag", "Iframe", "HTML file", "Pictures"].indexOf(format)).check();
  return dialog;
}

let downloadCount = 0;
let deckCount = 0;

/** Presses a button, and returns the path of what it downloads. */
export async function saveDownload(scope, name, outputDirectory = join(tempDirectory, `download-${downloadCount++}`)) {
  const button = scope.getByRole("button", { name, exact: true });
  const [download] = await Promise.all([button.page().waitForEvent("download", { timeout: 90_000 }), button.click()]);
  const file = join(outputDirectory, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** Opens the lesson with only this tag in it, so that the site's dialog serves it. */
export async function openOnSite(session, t, tag, { address: url = "index.html", ...options } = {}) {
  const page = await session.open(t, url, { reducedMotion: "reduce", ...options });
  await page
    .locator("main")
    .evaluate((main, tag) => main.replaceChildren(document.createRange().createContextualFragment(tag)), tag);
  await waitForFigures(page);
  return page;
}

/** Writes a 1280 by 720 reveal.js deck with one slide for each HTML string in `slides`, and returns its URL. */
export function writeDeck(slides, settings = {}) {
  const reveal = new URL("../../node_modules/reveal.js/dist", import.meta.url);
  const options = JSON.stringify({ width: 1280, height: 720, transition: "none", ...settings });
  const file = join(tempDirectory, `deck-${deckCount++}.html`);
  writeFileSync(
    file,
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Deck</title>
    <link rel="stylesheet" href="${reveal}/reveal.css"><link rel="stylesheet" href="${reveal}/theme/white.css">
    <div class="reveal"><div class="slides">${slides.map((slide) => `<section>${slide}</section>`).join("")}</div></div>
    <script src="${reveal}/reveal.js"></script><script src="standalone.js"></script>
    <script>Reveal.initialize({ ...${options}, plugins: [SlidingWindowLab.revealPlugin] })</script>`,
  );
  return pathToFileURL(file).href;
}
