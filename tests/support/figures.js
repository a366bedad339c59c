// A blank page with the standalone script, to put figures on.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { siteDirectory } from "./browser.js";

export const tempDirectory = mkdtempSync(join(tmpdir(), "figures-"));
for (const script of ["standalone.js", "standalone-models.js"]) {
  copyFileSync(join(siteDirectory, "..", "dist", script), join(tempDirectory, script));
}
process.on("exit", () => rmSync(tempDirectory, { recursive: true }));

let pageCount = 0;

/** Writes a page and returns its file:// URL. Its first figure is the global `figure`. */
export function writePage(body, head = "") {
  const file = join(tempDirectory, `${pageCount++}.html`);
  writeFileSync(
    file,
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Figures</title>${head}
    <script src="standalone.js"></script><main><h1>Figures</h1>${body.replace("<sliding-window", '$& id="figure"')}</main>`,
  );
  return pathToFileURL(file).href;
}

export function buildTag(attributes = "") {
  return `<sliding-window ${attributes}></sliding-window>`;
}

export function waitForFigures(page) {
  return page.evaluate(() => Promise.all([...document.querySelectorAll("sliding-window")].map(({ ready }) => ready)));
}

/** Opens a page of figures once they are drawn. Motion is off unless the options turn it on. */
export async function openFigures(session, t, body, options = {}) {
  const page = await session.open(t, writePage(body), { reducedMotion: "reduce", ...options });
  await waitForFigures(page);
  return page;
}

/** No axe violation and no sideways scroll, in either theme or language, wide and narrow. */
export async function assertAccessible(page) {
  for (const [colorScheme, lang, width] of [
    ["light", "en", 1280],
    ["dark", "zh", 360],
    ["dark", "en", 360],
    ["light", "zh", 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.evaluate((lang) => document.documentElement.setAttribute("lang", lang), lang);
    await page.waitForFunction(() => {
      const svg = figure.shadowRoot.querySelector(".picture");
      return svg.viewBox.baseVal.width === Math.min(1040, svg.clientWidth);
    });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
}
