// Each directory of www/site that has HTML files is a page:
//
//   <name>/*.html    goes to site/ under its own name
//   <name>/main.html is instead the content of a page of the lesson, site/<name>.html, which
//                    lesson/markup.ts puts together. An empty element with data-text="key" is filled
//                    from the English catalogues, so that the prose needs no script, and data="@file"
//                    from that file
//   <name>/main.ts   is bundled as site/<name>.js, a classic script, so that it also runs from file://
//   <name>/main.css  is bundled as site/<name>.css
//
// A page links site.css, and loads standalone.js and then its own script. That script reaches the
// library through the global SlidingWindowLab; importing it would bundle the wasm a second time.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { importSource } from "./import-source.js";
import { root } from "./run.js";

const sourceDirectory = join(root, "www", "site");
const outputDirectory = join(root, "site");

/** The oldest browser that the site supports has no nesting in CSS. */
const target = ["es2022", "safari16.4"];

const readSource = (...path) => readFileSync(join(sourceDirectory, ...path), "utf8");

async function renderLessonPage(name) {
  const { CHAPTERS, renderChapter, renderFrontPage, renderPage } = await importSource("www/site/lesson/markup.ts");
  const { typeset } = await importSource("www/site/lesson/prose.ts");
  const catalogues = await Promise.all(
    ["lesson", name].map((directory) => importSource(`www/site/${directory}/locales/en.ts`)),
  );
  const messages = Object.assign({}, ...catalogues.map(({ en }) => en));
  const readSectionIds = (name) =>
    [...readSource(name, "main.html").matchAll(/<section id="(\w+)">/g)].map(([, id]) => id);
  const outline = Object.fromEntries(CHAPTERS.map((name) => [name, readSectionIds(name)]));
  const mainHtml = readSource(name, "main.html")
    .replace(/<!--.*?-->/gs, "")
    .replace(/data="@(.+?)"/g, (_, file) => `data="${readSource(name, file)}"`);
  const description = messages[`${name}Lead`] ?? "An interactive lesson on sliding windows over data streams.";
  const pageHtml = renderPage(
    name,
    description,
    name in outline ? renderChapter(name, mainHtml, outline) : renderFrontPage(mainHtml, outline),
  );
  return pageHtml.replace(/data-text="(\w+)">(?=<\/)/g, (tag, key) => {
    if (!(key in messages)) throw new Error(`www/site/${name}/locales/en.ts has no entry "${key}"`);
    return tag + typeset(messages[key]);
  });
}

async function buildPage(name) {
  const files = readdirSync(join(sourceDirectory, name));
  for (const file of files.filter((file) => file.endsWith(".html"))) {
    if (file === "main.html") writeFileSync(join(outputDirectory, `${name}.html`), await renderLessonPage(name));
    else writeFileSync(join(outputDirectory, file), readSource(name, file));
  }
  const entryPoints = files
    .filter((file) => /^main\.(ts|css)$/.test(file))
    .map((file) => ({ in: join(sourceDirectory, name, file), out: name }));
  const { metafile } = await bundle({ entryPoints, outdir: outputDirectory, format: "iife", target, metafile: true });
  if (Object.keys(metafile.inputs).some((input) => input.endsWith("-packed.ts"))) {
    throw new Error(`www/site/${name} imports the wasm; use the global SlidingWindowLab instead`);
  }
}

export async function buildSite() {
  for (const script of ["standalone.js", "standalone-models.js"])
    cpSync(join(root, "dist", script), join(outputDirectory, script));
  const directories = readdirSync(sourceDirectory, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const pages = directories.filter(({ name }) =>
    readdirSync(join(sourceDirectory, name)).some((file) => file.endsWith(".html")),
  );
  // The figures' colours, so that the prose can use them.
  const banner = { css: (await importSource("www/draw/palette.ts")).buildPagePalette() };
  await Promise.all([
    bundle({ entryPoints: [join(sourceDirectory, "shell", "site.css")], outdir: outputDirectory, target, banner }),
    ...pages.map(({ name }) => buildPage(name)),
  ]);
}
