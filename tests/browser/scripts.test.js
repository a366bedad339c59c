// The two classic scripts, and the browsers that cannot run them.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag, openFigures, tempDirectory } from "../support/figures.js";
import { openOffline } from "../support/hosts.js";

const session = useBrowser();
const [MODELS_SCRIPT, FULL_SCRIPT] = ["standalone-models.js", "standalone.js"];
const createScriptTag = (name) => `<script src="${name}"></script>`;
const FIGURE_TAGS = buildTag('step="2"') + buildTag('figure="query" step="1"');

function openPage(t, name, body) {
  writeFileSync(join(tempDirectory, name), `<!doctype html><html lang="en"><meta charset="utf-8">${body}`);
  return openOffline(session, t, join(tempDirectory, name));
}

const readLoadStatus = () => [
  ...[...document.querySelectorAll("sliding-window")].map(({ state, error }) => state?.step ?? error.code),
  "Engine" in SlidingWindowLab,
];

test("both scripts are pure ASCII, and hold nothing that would end a script tag", () => {
  for (const name of [MODELS_SCRIPT, FULL_SCRIPT]) {
    assert.equal(
      /.{0,40}([^\0-\x7f]|<\/script)/i.exec(readFileSync(join(tempDirectory, name), "utf8"))?.[0],
      undefined,
    );
  }
});

test("both scripts work on one page, in either order, before or after the tags", async (t) => {
  for (const body of [
    createScriptTag(MODELS_SCRIPT) + FIGURE_TAGS + createScriptTag(FULL_SCRIPT),
    createScriptTag(FULL_SCRIPT) + FIGURE_TAGS + createScriptTag(MODELS_SCRIPT),
    FIGURE_TAGS + createScriptTag(MODELS_SCRIPT) + createScriptTag(FULL_SCRIPT),
  ]) {
    const page = await openPage(t, "both.html", body);
    assert.deepEqual(await page.evaluate(readLoadStatus), [2, 1, true]);
    await page.getByRole("button", { name: "Embed" }).last().click();
    await page.getByRole("radio", { name: "Pictures" }).check();
    await page.getByRole("button", { name: "Animated GIF" }).waitFor();
  }
});

test("the smaller script names the one that a figure needs, and shows the figure once that script loads", async (t) => {
  const page = await openPage(t, "small.html", createScriptTag(MODELS_SCRIPT) + FIGURE_TAGS);
  assert.deepEqual(await page.evaluate(readLoadStatus), [2, "figure-not-in-script", false]);
  assert.match(await page.getByRole("alert").innerText(), /needs standalone\.js/);
  await page.addScriptTag({ url: FULL_SCRIPT });
  await page.locator("[figure=query] [part=picture]").waitFor();
  assert.deepEqual(await page.evaluate(readLoadStatus), [2, 1, true]);
});

test("the full script parses a large table in a Worker that runs the script's own text", async (t) => {
  const page = await openPage(t, "worker.html", createScriptTag(FULL_SCRIPT));
  const workerStarted = page.waitForEvent("worker");
  const rowCount = 20_000;
  const csv = `t,value\n${Array.from({ length: rowCount }, (_, index) => `${index},1\n`).join("")}`;
  await page.evaluate(
    (tag) => document.body.insertAdjacentHTML("beforeend", tag),
    `<sliding-window figure="query" query="SELECT sum(value) FROM s [ROWS 2]" data="${csv}"></sliding-window>`,
  );
  await workerStarted;
  await page.locator("[part=picture]").waitFor();
  const lastStep = await page.evaluate(async () => {
    const figure = document.querySelector("sliding-window");
    await figure.ready;
    return figure.lastStep;
  });
  assert.equal(lastStep, rowCount);
});

test("a browser that cannot run a figure shows the cause in the page's current language", async (t) => {
  const unsupportedWasmStub = `WebAssembly.compile = async (bytes) => new WebAssembly.Module(bytes);
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [bytes]) => new Module(bytes.slice(0, 9)) })`;
  const oldSafariStub = `delete Document.prototype.adoptedStyleSheets; delete ShadowRoot.prototype.adoptedStyleSheets;
    RegExp = new Proxy(RegExp, { construct: (Class, [source, flags]) => new Class(/\\(\\?<[=!]/.test(source) ? "(" : source, flags) });
    onerror = () => true`;
  for (const [setupScript, englishPattern, chinesePattern] of [
    ["delete window.WebAssembly", /switched off/, /关闭了/],
    [unsupportedWasmStub, /too old.*Safari 16\.4/, /过旧/],
    [oldSafariStub, /too old/, /过旧/],
  ]) {
    const page = await openPage(
      t,
      "old.html",
      `<script>${setupScript}</script>${createScriptTag(FULL_SCRIPT)}<sliding-window>A still picture</sliding-window>`,
    );
    assert.match(await page.getByRole("alert").innerText(), englishPattern);
    assert.ok(await page.getByText("A still picture").isVisible());
    await page.evaluate(() => document.documentElement.setAttribute("lang", "zh"));
    await page.getByRole("alert").filter({ hasText: chinesePattern }).waitFor();
  }
});

test("without light-dark(), figures and their exports have the same colours", async (t) => {
  const noLightDarkStub = `const { replaceSync } = CSSStyleSheet.prototype;
    CSSStyleSheet.prototype.replaceSync = function (text) { replaceSync.call(this, text.replaceAll("light-dark(", "unknown(")); }`;
  const figures = buildTag('step="7"') + buildTag('step="7" theme="dark"');
  const exportSvgs = () =>
    [...document.querySelectorAll("sliding-window")].flatMap((figure) =>
      [undefined, "light", "dark"].map((theme) => figure.toSVG(7, { theme })),
    );
  const legacyPage = await openPage(
    t,
    "no-light-dark.html",
    `<script>${noLightDarkStub}</script>${createScriptTag(FULL_SCRIPT)}${figures}`,
  );
  const expected = await (await openFigures(session, t, figures)).evaluate(exportSvgs);
  assert.equal(new Set(expected).size, 2);
  assert.ok((await legacyPage.evaluate(exportSvgs)).every((svg, index) => svg === expected[index]));
});
