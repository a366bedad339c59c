// The binary formats of `render`, from the installed package.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import sharp from "sharp";
import { listImportedFiles } from "../support/imported-files.js";
import { createProject, runCommand } from "./project.js";

const projectDirectory = createProject();
writeFileSync(
  join(projectDirectory, "notes.html"),
  '<sliding-window window-width="4" values="3,1,4,1,5,9" panels="ring caption" lang="zh"></sliding-window>',
);

/** Renders twice, in different time zones and once with no system fonts, and checks that the bytes are the same. */
function renderTwice(output, steps = "3-5") {
  const [first, second] = [{ TZ: "UTC" }, { TZ: "Asia/Shanghai", FONTCONFIG_FILE: "/dev/null" }].map((environment) => {
    const args = ["render", "notes.html", "--steps", steps, "--output", output];
    runCommand(projectDirectory, "npx", ["--offline", "--no", "--", "sliding-window-lab", ...args], environment);
    return readFileSync(join(projectDirectory, output));
  });
  assert.ok(first.equals(second), `${output} differs between runs`);
  return first;
}

test("a PNG is twice the size of the SVG", async () => {
  const { format, width } = await sharp(renderTwice("ring.png", "4")).metadata();
  assert.deepEqual([format, width], ["png", 1984]);
});

test("a GIF animates each step, and loops", async () => {
  const { pages, loop } = await sharp(renderTwice("ring.gif")).metadata();
  assert.deepEqual([pages, loop], [31, 0]);
});

test("a PDF has a page for each step, and embeds a subset of the Chinese font", () => {
  const pdf = renderTwice("ring.pdf").toString("latin1");
  assert.equal(pdf.match(/\/Type \/Page\n/g).length, 3);
  assert.match(pdf, /\/BaseFont \/[A-Z]{6}\+NotoSansSC/);
  assert.ok(pdf.length < 200_000);
});

test("a deck has a slide for each step, with its caption as the notes", () => {
  const entries = unzipSync(renderTwice("ring.pptx"));
  assert.equal(Object.keys(entries).filter((path) => /^ppt\/slides\/slide\d+\.xml$/.test(path)).length, 3);
  assert.match(strFromU8(entries["ppt/notesSlides/notesSlide3.xml"]), /<a:t>[^<]*5[^<]*到达/);
});

test("no importable entry loads a library of the command line", async () => {
  for (const entry of ["", "/table", "/element", "/render"]) {
    const files = await listImportedFiles(projectDirectory, `sliding-window-lab${entry}`);
    assert.deepEqual(
      files.filter((file) => /dist\/cli|sharp/.test(file)),
      [],
    );
  }
});
