import assert from "node:assert/strict";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { root } from "../../scripts/run.js";
import { createProject, runCommand } from "../packaging/project.js";
import { useBrowser } from "../support/browser.js";

const resolveLocalPath = (path) => fileURLToPath(new URL(path, import.meta.url));
const projectDirectory = createProject();
cpSync(resolveLocalPath("frameworks"), projectDirectory, { recursive: true });
cpSync(resolveLocalPath("node_modules/@types/react"), join(projectDirectory, "node_modules/@types/react"), {
  recursive: true,
});
for (const name of ["react", "react-dom", "vue", "csstype", "@types/react-dom"]) {
  symlinkSync(resolveLocalPath(`node_modules/${name}`), join(projectDirectory, "node_modules", name), "junction");
}
const session = useBrowser(projectDirectory);

for (const [name, entry] of [
  ["React", "react.tsx"],
  ["Vue", "vue.js"],
]) {
  test(`${name} sets attributes as properties, receives events, and fetches only the figure in use`, async (t) => {
    const options = { bundle: true, splitting: true, format: "esm", jsx: "automatic", logLevel: "error" };
    await esbuild.build({ ...options, absWorkingDir: projectDirectory, entryPoints: { main: entry }, outdir: name });
    const markup =
      '<!doctype html><link rel="icon" href="data:,"><main></main><script type="module" src="main.js"></script>';
    writeFileSync(join(projectDirectory, name, "index.html"), markup);
    const page = await session.open(t, `${name}/`);
    const readProperties = () =>
      page.locator("sliding-window").evaluate(async (figure) => {
        await figure.ready;
        const { state, panels, lastStep, loop, noEmbed } = figure;
        return { slots: state.vector.slots, ring: panels.ring, lastStep, loop, noEmbed };
      });
    assert.deepEqual(await readProperties(), { slots: [4, 1], ring: false, lastStep: 5, loop: false, noEmbed: true });
    await page.getByRole("button", { name: "Next step" }).click();
    await page.locator("output", { hasText: "5" }).waitFor();
    await page.getByRole("button", { name: "Widen" }).click();
    assert.deepEqual(await readProperties(), {
      slots: [1, 4, 1, 5],
      ring: true,
      lastStep: 5,
      loop: true,
      noEmbed: false,
    });

    const getDownloadedBytes = () =>
      performance.getEntriesByType("resource").reduce((sum, file) => sum + file.decodedBodySize, 0);
    const initialBytes = await page.evaluate(getDownloadedBytes);
    const rows = await page.evaluate(async () => {
      const figure = Object.assign(document.createElement("sliding-window"), { figure: "query", step: 1 });
      await document.body.appendChild(figure).ready;
      return figure.state.queries[0].current.rows;
    });
    assert.deepEqual(rows, [{ mean: 3 }]);
    assert.ok(
      (await page.evaluate(getDownloadedBytes)) - initialBytes > 100_000,
      "the engine comes with the first query figure",
    );
  });
}

test("strict TypeScript knows the tag in JSX", () => {
  const flags = "--strict --noEmit --target es2022 --module preserve --jsx react-jsx react.tsx".split(" ");
  assert.equal(runCommand(projectDirectory, join(root, "node_modules", ".bin", "tsc"), flags), "");
});
