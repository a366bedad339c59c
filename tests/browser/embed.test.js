import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { siteDirectory, useBrowser } from "../support/browser.js";
import { buildTag, openFigures, tempDirectory, waitForFigures } from "../support/figures.js";
import { CHAPTERS, getFigureState, openDialog, openOffline, openOnSite, saveDownload } from "../support/hosts.js";

const SITE_PATH = "courses/a b/lab/";
cpSync(siteDirectory, join(tempDirectory, SITE_PATH), { recursive: true });
const session = useBrowser(tempDirectory);
const httpOptions = { address: `${SITE_PATH}index.html` };
const fileUrlOptions = { address: pathToFileURL(join(tempDirectory, SITE_PATH, "index.html")).href, offline: true };
const MODELS_TAG = buildTag('window-width="4" values="3,1,4,1,5,9" step="4"');

const getSnippet = (dialog) => dialog.getByRole("textbox").inputValue();
const locateFigure = (scope) => scope.locator("sliding-window").first();

function writeHostPage(snippet, directory = tempDirectory) {
  const file = join(directory, "host.html");
  writeFileSync(
    file,
    `<!doctype html><meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">${snippet}`,
  );
  return file;
}

/** Waits for the iframe to be exactly as tall as its figure. */
async function waitForIframeResize(page) {
  const frame = page.frames()[1];
  await frame.waitForFunction(() => {
    const figure = document.querySelector("sliding-window");
    return figure?.state && innerHeight === Math.ceil(figure.getBoundingClientRect().height);
  });
  return frame;
}

test("from file://, the tag, the iframe and the file each restore the current state with no network", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG, fileUrlOptions);
  await page.getByRole("button", { name: "Next step" }).click();
  const state = await getFigureState(locateFigure(page));
  const dialog = await openDialog(page, "Tag");
  const scriptPath = await saveDownload(dialog, "Download standalone-models.js");
  const pasted = await openOffline(session, t, writeHostPage(await getSnippet(dialog), dirname(scriptPath)));
  assert.deepEqual(await getFigureState(locateFigure(pasted)), state);

  await dialog.getByRole("radio", { name: "Iframe" }).check();
  const iframeFilePath = await saveDownload(dialog, "Download the HTML file");
  const hostPage = await openOffline(session, t, writeHostPage(await getSnippet(dialog), dirname(iframeFilePath)));
  assert.deepEqual(await getFigureState(locateFigure(await waitForIframeResize(hostPage))), state);

  await dialog.getByRole("radio", { name: "HTML file" }).check();
  await dialog.getByLabel("Theme").selectOption("dark");
  await dialog.getByLabel("Language").selectOption("zh");
  await dialog.getByLabel("Vector", { exact: true }).uncheck();
  const file = await openOffline(session, t, await saveDownload(dialog, "Download the HTML file"));
  assert.deepEqual(await getFigureState(locateFigure(file)), state);
  const readAppearance = (figure) => [
    figure.getAttribute("theme"),
    figure.lang,
    figure.panels.vector,
    figure.panels.ring,
  ];
  assert.deepEqual(await locateFigure(file).evaluate(readAppearance), ["dark", "zh", false, true]);
  assert.deepEqual(await locateFigure(page).evaluate(readAppearance), [null, "", true, true]);
});

test("served from a sub-path, the snippets can point at the site, and the iframe follows its height", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG, {
    ...httpOptions,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const dialog = await openDialog(page, "Tag");
  await dialog.getByLabel("Use a downloaded copy").uncheck();
  const pasted = await getSnippet(dialog);
  await dialog.getByRole("radio", { name: "Iframe" }).check();
  await dialog.getByRole("button", { name: "Copy" }).click();
  await dialog.getByText("Copied.").waitFor();
  writeHostPage(pasted + (await page.evaluate(() => navigator.clipboard.readText())));
  const hostPage = await session.open(t, "host.html");
  const state = await getFigureState(locateFigure(page));
  assert.deepEqual(await getFigureState(locateFigure(hostPage)), state);
  await hostPage.locator("iframe").scrollIntoViewIfNeeded();
  assert.deepEqual(await getFigureState(locateFigure(await waitForIframeResize(hostPage))), state);
  const desktopHeight = await hostPage.locator("iframe").getAttribute("height");
  await hostPage.setViewportSize({ width: 360, height: 800 });
  await hostPage.waitForFunction(
    (desktopHeight) => document.querySelector("iframe").height > desktopHeight * 1.3,
    desktopHeight,
  );
});

for (const chapter of CHAPTERS) {
  test(`every figure of ${chapter} is restored from its iframe URL`, async (t) => {
    const page = await session.open(t, SITE_PATH + chapter, { reducedMotion: "reduce" });
    await waitForFigures(page);
    const frame = await session.open(t, `${SITE_PATH}embed.html#v1&end`, { reducedMotion: "reduce" });
    const figures = await page.locator("sliding-window").all();
    assert.ok(figures.length > 3);
    for (const figure of figures) {
      await figure.evaluate((figure) => figure.embed());
      await page.getByRole("radio", { name: "Iframe" }).dispatchEvent("click");
      const url = await page.locator("dialog a").getAttribute("href");
      await page.keyboard.press("Escape");
      await frame.evaluate(
        (url) => new Promise((onhashchange) => Object.assign(window, { onhashchange, location: url })),
        url,
      );
      assert.deepEqual(await getFigureState(locateFigure(frame)), await getFigureState(figure), url);
    }
  });
}

test("data from a src goes into the file, and markup in it stays text", async (t) => {
  const name = "</script><img src=x onerror=alert(1)><!--<script>";
  const rows = Array.from({ length: 25_000 }, (_, index) => `${index},${index % 7}`);
  writeFileSync(join(tempDirectory, SITE_PATH, "data.csv"), [`t,${name}`, ...rows].join("\n"));
  const query = `SELECT sum("${name}") AS total FROM s [ROWS 7]`;
  const page = await openOnSite(
    session,
    t,
    buildTag(`figure="query" src="data.csv" step="24000" query='${query}'`),
    httpOptions,
  );
  const dialog = await openDialog(page, "Iframe");
  assert.match(await getSnippet(dialog), /src="figure-\w+\.html"/);
  const file = await openOffline(session, t, await saveDownload(dialog, "Download the HTML file"));
  const { queries } = await getFigureState(locateFigure(file));
  assert.deepEqual([queries[0].text, queries[0].current.rows], [query, [{ total: 21 }]]);
  assert.equal(await file.locator("img").count(), 0);
});

test("outside the site, Embed gives a file and its iframe, and so does that file", async (t) => {
  let page = await openFigures(session, t, MODELS_TAG);
  const fileNames = new Set();
  for (const step of [5, 6]) {
    await page.getByRole("button", { name: "Next step" }).click();
    const dialog = await openDialog(page, "Iframe");
    const file = await saveDownload(dialog, "Download the HTML file");
    const hostPage = await openOffline(session, t, writeHostPage(await getSnippet(dialog), dirname(file)));
    assert.equal((await getFigureState(locateFigure(await waitForIframeResize(hostPage)))).step, step);
    page = await openOffline(session, t, file);
    fileNames.add(basename(file));
  }
  assert.equal(fileNames.size, 2);
});

test("version 1 URLs still open, however they were copied", async (t) => {
  const fixtures = JSON.parse(readFileSync(new URL("../fixtures/embed/v1.json", import.meta.url), "utf8"));
  const mangledFragments = [`${fixtures[0].fragment}).`, fixtures[0].fragment.replaceAll("&", "&amp;")];
  const page = await session.open(t, "about:blank");
  for (const { fragment, state, shows: expectedText } of [
    ...fixtures,
    ...mangledFragments.map((fragment) => ({ ...fixtures[0], fragment })),
  ]) {
    await page.goto("about:blank");
    await page.goto(`${pathToFileURL(join(tempDirectory, SITE_PATH, "embed.html"))}${fragment}`);
    const actual = await getFigureState(locateFigure(page));
    for (const [path, value] of Object.entries(state)) {
      assert.deepEqual(
        path.split(".").reduce((part, key) => part[key], actual),
        value,
        `${path} of ${fragment}`,
      );
    }
    assert.ok(await page.getByText(expectedText).count(), expectedText);
  }
});

test("an invalid URL shows an error, adds no markup and fetches nothing", async (t) => {
  const page = await session.open(t, `${SITE_PATH}embed.html#v1&end`);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const maxLengthFragment = `#v1&values=${"1".padEnd(100_000 - 15, "+")}&end`;
  for (const [fragment, message] of [
    ["#v2&step=1&end", /newer release/],
    ["#v1&values=3%2C1%2C4", /cut off/],
    ["#v1&lang=zh&values=3", /不完整/],
    ["#", /cut off/],
    [`#v1&figure=query&src=${session.url}data.csv&end`, /sets "src"/],
    ["#v1&figure=query&SRC=data.csv&end", /sets "SRC"/],
    ["#v1&onclick=alert(1)&end", /sets "onclick"/],
    ["#v1&style=background:url(x)&end", /sets "style"/],
    ["#v1&%3Cimg+src%3Dx%3E=1&end", /sets "<img src=x>"/],
    ["#v1&values=%22%3E%3Cimg/src%3Dx%3E&end", /values must be .*<img\/src=x>/],
    [maxLengthFragment.replace("=1", "=12"), /100,000/],
  ]) {
    await page.evaluate((hash) => Object.assign(location, { hash }), fragment);
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
    assert.equal(await page.locator("img").count(), 0);
  }
  await page.evaluate((hash) => Object.assign(location, { hash }), maxLengthFragment);
  await page.waitForFunction(() => document.querySelector("sliding-window")?.lastStep === 1);
  assert.deepEqual(requests, []);
});

test("the dialog is accessible in each form, and restores focus", async (t) => {
  for (const [lang, colorScheme, width] of [
    ["en", "light", 1280],
    ["zh", "dark", 360],
  ]) {
    const options = { address: `${SITE_PATH}index.html?lang=${lang}`, colorScheme, viewport: { width, height: 800 } };
    const page = await openOnSite(session, t, MODELS_TAG, options);
    await page.locator("[part=embed]").press("Enter");
    for (let form = 0; form < 4; form++) {
      assert.equal(await page.getByRole("radio").nth(form).isChecked(), true);
      const { violations } = await new AxeBuilder({ page })
        .include({ fromShadowDom: ["sliding-window", ".embed-holder", "dialog"] })
        .setLegacyMode()
        .analyze();
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
      );
      assert.ok(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
      await page.keyboard.press("ArrowRight");
    }
    await page.keyboard.press("Escape");
    await page.locator("[part=embed]:focus").waitFor();
  }
});

test("a paused figure is embedded paused", async (t) => {
  const page = await openOnSite(session, t, buildTag("autoplay"), httpOptions);
  await locateFigure(page).evaluate((figure) => figure.pause());
  assert.doesNotMatch(await getSnippet(await openDialog(page, "Tag")), /autoplay/);
});

test("an exercise is embedded at its first question, with no way to print the answers", async (t) => {
  const page = await openOnSite(
    session,
    t,
    buildTag('figure="exercise" seed="7" step="2" controls="print"'),
    httpOptions,
  );
  const snippet = await getSnippet(await openDialog(page, "Tag"));
  assert.match(snippet, /seed="7"/);
  assert.doesNotMatch(snippet, /step=|controls=/);
});

test("a double click on Embed leaves the dialog open, and a click beside it closes it", async (t) => {
  const page = await openFigures(session, t, MODELS_TAG);
  await page.getByRole("button", { name: "Embed" }).dblclick({ delay: 60 });
  await page.getByRole("dialog").getByRole("button", { name: "Copy" }).hover();
  assert.equal(await page.getByRole("dialog").count(), 1);
  await page.mouse.click(3, 3);
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("a page can give Embed attributes of its own, and open it from its own button", async (t) => {
  const page = await openFigures(session, t, buildTag('panels="ring" speed="2" no-embed'));
  await page.evaluate(() => {
    figure.addEventListener("embed", ({ detail }) =>
      Object.assign(detail.overrides, { panels: "vector ring", speed: null }),
    );
    return figure.embed();
  });
  const snippet = await getSnippet(page.getByRole("dialog"));
  assert.match(snippet, /panels="vector ring"/);
  assert.doesNotMatch(snippet, /speed/);
});

test("the iframe URL opens when pasted by itself, and its height is enough where scripts are stripped", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG, { ...httpOptions, viewport: { width: 700, height: 800 } });
  const dialog = await openDialog(page, "Iframe");
  await page.waitForFunction(() => !document.querySelector("body > div[style*=hidden]"));
  const [iframe] = (await getSnippet(dialog)).split("\n");
  const standalonePage = await session.open(t, /src="(.*?)"/.exec(iframe)[1]);
  assert.deepEqual(await getFigureState(locateFigure(standalonePage)), await getFigureState(locateFigure(page)));
  writeHostPage(iframe.replace("<iframe", '<iframe sandbox="allow-scripts"'));
  for (const width of [700, 1280, 1920]) {
    const hostPage = await session.open(t, "host.html", { viewport: { width, height: 800 } });
    const frame = hostPage.frames()[1];
    await waitForFigures(frame);
    assert.ok(await frame.evaluate(() => document.documentElement.scrollHeight <= innerHeight), `at ${width} px`);
  }
});

test("an exercise can be checked in a sandboxed iframe", async (t) => {
  writeHostPage(
    `<iframe sandbox="allow-scripts" width="800" height="700" src="${SITE_PATH}embed.html#v1&figure=exercise&kinds=slot&end"></iframe>`,
  );
  const quizFrame = (await session.open(t, "host.html")).frameLocator("iframe");
  await getFigureState(locateFigure(quizFrame));
  for (const field of await quizFrame.locator("input").all()) await field.fill("99");
  await quizFrame.getByRole("button", { name: "Check" }).click();
  assert.equal((await getFigureState(locateFigure(quizFrame))).answered, 1);
});

test("a figure that is moved while its dialog is open can be embedded again", async (t) => {
  const page = await openFigures(session, t, MODELS_TAG);
  await openDialog(page, "Tag");
  await page.evaluate(() => void document.body.append(figure));
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.match(await getSnippet(await openDialog(page, "Tag")), /step="4"/);
});

test("a file made for a slide fills the window, and a clicker steps it at once", async (t) => {
  const dialog = await openDialog(await openFigures(session, t, MODELS_TAG), "HTML file");
  await dialog.getByLabel("For a slide").check();
  const page = await openOffline(session, t, await saveDownload(dialog, "Download the HTML file"));
  for (const key of ["PageDown", "ArrowRight", "PageUp"]) await page.keyboard.press(key);
  await locateFigure(page).click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await locateFigure(page).evaluate(({ step, offsetHeight }) => [step, offsetHeight]), [4, 800]);
});
