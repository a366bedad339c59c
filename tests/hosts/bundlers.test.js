import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { createProject, EXPECTED_USAGE_RESULT } from "../packaging/project.js";
import { useBrowser } from "../support/browser.js";

const projectDirectory = createProject();
const session = useBrowser(projectDirectory);
const EXPECTED_SLOTS = [5, 1, 4, 1];
const viteOptions = { root: projectDirectory, configFile: false, logLevel: "error" };

async function assertBundleRuns(page) {
  const outcome = await page.evaluate(() => globalThis.outcome);
  assert.deepEqual(outcome, {
    slots: EXPECTED_SLOTS,
    isOneInstance: true,
    page: EXPECTED_USAGE_RESULT,
    worker: EXPECTED_USAGE_RESULT,
  });
}

function openBundle(t, outputDirectory) {
  copyFileSync(join(projectDirectory, "index.html"), join(projectDirectory, outputDirectory, "index.html"));
  return session.open(t, `${outputDirectory}/`);
}

test("Vite's dev server runs it in a page, a Worker and server rendering", async (t) => {
  const server = await vite.createServer({ ...viteOptions, server: { host: "127.0.0.1" } });
  t.after(() => server.close());
  await server.listen();
  const page = await session.browser.newPage();
  t.after(() => page.close());
  await page.goto(server.resolvedUrls.local[0]);
  await assertBundleRuns(page);
  const { render } = await server.ssrLoadModule("/server.js");
  assert.match(render(), /values="9,1,4"/);
});

test("Vite's build runs in a page and a Worker", async (t) => {
  await vite.build({ ...viteOptions, base: "./", build: { outDir: "vite" } });
  await assertBundleRuns(await session.open(t, "vite/"));
});

test("webpack's build runs in a page and a Worker", async (t) => {
  const output = { path: join(projectDirectory, "webpack") };
  const options = { mode: "production", context: projectDirectory, entry: "./main.js", output, performance: false };
  const { errors, warnings } = (await promisify(webpack)(options)).toJson();
  assert.deepEqual([...errors, ...warnings], []);
  await assertBundleRuns(await openBundle(t, "webpack"));
});

test("esbuild's build runs in a page and a Worker", async (t) => {
  const entryPoints = ["main.js", "worker.js"];
  const options = {
    absWorkingDir: projectDirectory,
    entryPoints,
    outdir: "esbuild",
    bundle: true,
    minify: true,
    format: "esm",
  };
  assert.deepEqual((await esbuild.build(options)).warnings, []);
  await assertBundleRuns(await openBundle(t, "esbuild"));
});

test("a script tag runs from file://", async (t) => {
  const page = await session.open(t, pathToFileURL(join(projectDirectory, "script-tag.html")).href);
  const actual = await page.evaluate(async () => {
    const figure = document.querySelector("sliding-window");
    await figure.ready;
    const vectorWindow = new SlidingWindowLab.VectorWindow(3);
    vectorWindow.pushAll([7, 1, 4, 9]);
    return [figure.state.circular.slots, vectorWindow.slots(), vectorWindow.constructor.name];
  });
  assert.deepEqual(actual, [EXPECTED_SLOTS, [1, 4, 9], "VectorWindow"]);
});
