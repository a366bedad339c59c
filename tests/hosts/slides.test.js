// The Beamer example, built by its Makefile, and its deck in LibreOffice. Poppler reads the PDFs.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createProject, runCommand } from "../packaging/project.js";

const projectDirectory = createProject();
cpSync(new URL("../../www/examples/beamer", import.meta.url), projectDirectory, { recursive: true });

const run = (program, ...args) => runCommand(projectDirectory, program, args);
const readPages = (file) => run("pdftotext", file, "-").split("\f").slice(0, -1);

test("make builds the lecture, with an overlay for each step and the figures' text as text", () => {
  run("make");
  const pages = readPages("lecture.pdf");
  assert.equal(pages.length, 5);
  for (const [index, value] of [4, 1, 5, 9].entries()) assert.match(pages[index], new RegExp(`${value} arrives`));
  assert.match(pages[4], /SELECT avg\(celsius\) AS mean/);
  assert.match(run("make"), /is up to date/);
});

test("Chinese in a PDF is text", () => {
  run("npx", "--no", "--", "sliding-window-lab", "render", "figures.md", "--id=ring", "--lang=zh", "--output=zh.pdf");
  assert.match(readPages("zh.pdf")[0], /向量模型.*循环/s);
});

test("LibreOffice opens the deck, and finds a picture and notes on each slide", () => {
  run("make", "ring.pptx");
  const profile = `-env:UserInstallation=${pathToFileURL(join(projectDirectory, "profile"))}`;
  run("soffice", profile, "--headless", "--convert-to", "fodp", "ring.pptx");
  const slides = readFileSync(join(projectDirectory, "ring.fodp"), "utf8").split("<draw:page ").slice(1);
  assert.equal(slides.length, 7);
  for (const slide of slides) assert.match(slide, /<draw:image /);
  assert.match(slides[6], /<presentation:notes.*9 arrives/s);
});
