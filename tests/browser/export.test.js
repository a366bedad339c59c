import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { buildTag } from "../support/figures.js";
import { openDialog, openOnSite, saveDownload } from "../support/hosts.js";

const session = useBrowser();
const MODELS_TAG = buildTag('window-width="4" values="3,1,4,1,5,9" step="4" panels="vector array pointers caption"');
const narrowViewport = { viewport: { width: 480, height: 900 } };

/** Decodes two images in the page. Returns the fraction of channel values that differ by more than `tolerance`. */
function computePixelDifference(page, images) {
  return page.evaluate(async (images) => {
    const decodeImage = async ({ base64, type, frameIndex, inset = 0, unit }, size) => {
      const src = `data:${type};base64,${base64}`;
      let image = Object.assign(new Image(), { src });
      await image.decode();
      size ??= { width: image.width, height: image.height };
      const scale = unit ?? size.width / image.width;
      const [width, height] = [image.width * scale, image.height * scale];
      if (frameIndex !== undefined) {
        const decoder = new ImageDecoder({ type, data: await (await fetch(src)).arrayBuffer() });
        ({ image } = await decoder.decode({ frameIndex }));
      }
      const context = new OffscreenCanvas(size.width, size.height).getContext("2d");
      context.drawImage(image, -inset, -inset, width, height);
      return context.getImageData(0, 0, size.width, size.height);
    };
    const firstImage = await decodeImage(images[0]);
    const secondImage = await decodeImage(images[1], firstImage);
    const tolerance = images[0].tolerance ?? 24;
    const differingChannels = firstImage.data.filter(
      (value, index) => Math.abs(value - secondImage.data[index]) > tolerance,
    );
    return differingChannels.length / firstImage.data.length;
  }, images);
}

const encodeImage = (bytes, type, options) => ({
  base64: Buffer.from(bytes).toString("base64"),
  type: `image/${type}`,
  ...options,
});
const renderStep = (page, ...parameters) =>
  page.locator("sliding-window").evaluate((figure, parameters) => figure.toSVG(...parameters), parameters);

/** Asserts that `svg` uses only features that PowerPoint, Inkscape and PDF converters all support. */
async function assertPlainSVG(page, svg) {
  const tags = await page.evaluate((svg) => {
    const file = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...new Set([...file.querySelectorAll("*")].map(({ tagName }) => tagName))];
  }, svg);
  assert.deepEqual(
    tags.filter((name) => !/^(svg|title|g|rect|circle|line|path|polyline|text|tspan)$/.test(name)),
    [],
  );
  assert.doesNotMatch(svg, /var\(|url\(|light-dark|color\(|rgba\(|currentcolor| (class|style|href|paint-order)=/i);
}

for (const [attributes, lang, colorScheme] of [
  ['step="8" panels="stream vector ring array pointers counters"', "en", "light"],
  ['figure="query" step="7" panels="query stream chart result" controls="step"', "zh", "dark"],
]) {
  test(`SVG and PNG match the screen: ${attributes}, ${lang}, ${colorScheme}`, async (t) => {
    const page = await openOnSite(session, t, buildTag(`${attributes} lang="${lang}"`), {
      ...narrowViewport,
      colorScheme,
    });
    const screenshot = encodeImage(await page.locator("[part=picture]").screenshot(), "png", { tolerance: 96 });
    const dialog = await openDialog(page, "Pictures");
    const svg = readFileSync(await saveDownload(dialog, "SVG"), "utf8");
    const png = readFileSync(await saveDownload(dialog, "PNG"));
    await assertPlainSVG(page, svg);
    assert.equal(/\p{Script=Han}/u.test(svg), lang === "zh");
    const insetOptions = { inset: 16, unit: 1 };
    const sameStepDifference = await computePixelDifference(page, [
      screenshot,
      encodeImage(svg, "svg+xml", insetOptions),
    ]);
    const otherStepDifference = await computePixelDifference(page, [
      screenshot,
      encodeImage(await renderStep(page, 3), "svg+xml", insetOptions),
    ]);
    assert.ok(
      sameStepDifference < 0.01 && sameStepDifference < otherStepDifference / 2,
      `${sameStepDifference} differs, against ${otherStepDifference} for another step`,
    );
    assert.equal(png.readUInt32BE(16), 3 * Number(/width="(\d+)"/.exec(svg)[1]));
    assert.ok((await computePixelDifference(page, [encodeImage(png, "png"), encodeImage(svg, "svg+xml")])) < 0.001);
  });
}

test("the race and an exercise export too, and users' text stays text", async (t) => {
  const data = "t,<b>&amp;\u0007</b>\n1,<script>\n2,]]>";
  const figures = ['figure="race"', 'figure="exercise"', `figure="query" step="2" query="SELECT * FROM s [ROWS 2]"`];
  const page = await openOnSite(session, t, figures.map(buildTag).join(""));
  const svgs = await page.locator("sliding-window").evaluateAll(async (figures, data) => {
    figures[2].setAttribute("data", data);
    await figures[2].ready;
    return figures.map((figure) => figure.toSVG());
  }, data);
  for (const svg of svgs) await assertPlainSVG(page, svg);
  assert.match(svgs[2], /&lt;script&gt;/);
});

test("a filmstrip numbers its frames, and can be all grey", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG, { ...narrowViewport, colorScheme: "dark" });
  const dialog = await openDialog(page, "Pictures");
  await dialog.getByLabel("From").fill("4");
  await dialog.getByLabel("Greyscale").check();
  await dialog.getByLabel("Language").selectOption("zh");
  const file = await saveDownload(dialog, "Filmstrip SVG");
  const svg = readFileSync(file, "utf8");
  assert.equal(basename(file), "steps-4-6.svg");
  await assertPlainSVG(page, svg);
  assert.deepEqual(svg.match(/第 \d+ 步/g), ["第 4 步", "第 5 步", "第 6 步"]);
  assert.match(svg, /<\/title>\s*<rect [^>]*rgb\(255, 255, 255\)/);
  for (const colour of svg.match(/rgb\(.*?\)/g)) assert.match(colour, /^rgb\((\d+), \1, \1\)$/);
  const png = readFileSync(await saveDownload(dialog, "Filmstrip PNG"));
  assert.ok((await computePixelDifference(page, [encodeImage(png, "png"), encodeImage(svg, "svg+xml")])) < 0.002);
});

test("a GIF moves from step to step, and leaves no artefacts", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG, narrowViewport);
  const dialog = await openDialog(page, "Pictures");
  await dialog.getByLabel("From").fill("4");
  await dialog.getByLabel("to", { exact: true }).fill("5");
  const gif = readFileSync(await saveDownload(dialog, "Animated GIF"));
  assert.ok(gif.includes("NETSCAPE2.0"), "it loops");
  for (const [frameIndex, step, progress] of [
    [0, 4, 1],
    [6, 5, 0.4],
    [15, 5, 1],
  ]) {
    const frame = encodeImage(gif, "gif", { frameIndex, tolerance: 0 });
    assert.ok(
      (await computePixelDifference(page, [
        frame,
        encodeImage(await renderStep(page, step, { progress }), "svg+xml"),
      ])) < 0.03,
    );
    assert.ok((await computePixelDifference(page, [frame, encodeImage(await renderStep(page, 6), "svg+xml")])) > 0.03);
  }
});

test("the print layout has one step a page", async (t) => {
  const page = await openOnSite(session, t, MODELS_TAG);
  const dialog = await openDialog(page, "Pictures");
  await dialog.getByLabel("From").fill("3");
  await dialog.getByRole("button", { name: /Print/ }).click();
  const printPage = await session.open(t, "about:blank");
  await printPage.setContent(await page.locator("iframe[name=print]").getAttribute("srcdoc"));
  assert.deepEqual(await printPage.locator("h2").allTextContents(), ["Step 3", "Step 4", "Step 5", "Step 6"]);
  assert.match(await printPage.locator("section").last().textContent(), /9 arrives and 1 leaves/);
  for (const format of ["A4", "Letter"]) {
    const pdf = await printPage.pdf({ format, preferCSSPageSize: true });
    assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g).length, 4);
  }
});

test("an invalid or long range is rejected, and a long job can be cancelled", async (t) => {
  const page = await openOnSite(session, t, buildTag('count="300" panels="array"'), narrowViewport);
  const dialog = await openDialog(page, "Pictures");
  page.on("download", () => assert.fail("nothing should be downloaded"));
  const startExport = async (lastStep, name) => {
    await dialog.getByLabel("to", { exact: true }).fill(lastStep);
    await dialog.getByRole("button", { name }).click();
  };
  for (const [lastStep, name, message] of [
    ["301", "GIF", "from 0 to 300"],
    ["24", "Filmstrip SVG", "at most 24 steps, and the range has 25"],
    ["2.5", "GIF", "whole steps"],
    ["60", "GIF", "at most 60 steps"],
    ["", "GIF", "whole steps"],
    ["200", "Print", "at most 200 steps"],
  ]) {
    await startExport(lastStep, name);
    await dialog.getByRole("status").getByText(message).waitFor();
  }
  await startExport("59", "GIF");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await dialog.getByRole("progressbar").waitFor({ state: "detached" });
});
