import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { createProject } from "../packaging/project.js";
import { useBrowser } from "../support/browser.js";
import { readRecipe } from "../support/manual.js";

const MAIN_SOURCE = `
  import { StrictMode } from "react";
  import { createRoot } from "react-dom/client";
  import { memoryUsage } from "sliding-window-lab";
  import { RoomMeans } from "./recipe.jsx";

  const listeners = new Set();
  const sensor = { starts: 0, send: (reading) => listeners.forEach((listener) => listener(reading)) };
  function listen(listener) {
    sensor.starts++;
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  const root = createRoot(document.querySelector("main"));
  root.render(<StrictMode><RoomMeans listen={listen} /></StrictMode>);
  Object.assign(globalThis, { sensor, listeners, root, memoryUsage });`;

const projectDirectory = createProject();
for (const name of ["react", "react-dom"]) {
  const packageDirectory = fileURLToPath(new URL(`node_modules/${name}`, import.meta.url));
  symlinkSync(packageDirectory, join(projectDirectory, "node_modules", name), "junction");
}
const session = useBrowser(projectDirectory);

test("the React recipe works under StrictMode, and frees its engine", async (t) => {
  writeFileSync(join(projectDirectory, "recipe.jsx"), readRecipe("jsx"));
  writeFileSync(join(projectDirectory, "main.jsx"), MAIN_SOURCE);
  writeFileSync(
    join(projectDirectory, "index.html"),
    '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><main></main><script src="main.js"></script>',
  );
  await esbuild.build({
    absWorkingDir: projectDirectory,
    entryPoints: ["main.jsx"],
    outfile: "main.js",
    bundle: true,
    jsx: "automatic",
  });

  const page = await session.open(t);
  await page.waitForFunction(() => sensor.starts === 2);
  await page.evaluate(() => {
    for (let celsius = 0; celsius < 20; celsius++) sensor.send({ room: "lab", celsius });
    sensor.send({ room: "hall", celsius: 18 });
  });
  await page.locator("tr").first().waitFor();
  assert.deepEqual(await page.locator("tr").allTextContents(), ["hall18.0 °C", "lab14.5 °C"]);

  const afterUnmount = await page.evaluate(async () => {
    const initialBytes = memoryUsage().live;
    // The animation frame for this reading is still pending at unmount.
    sensor.send({ room: "attic", celsius: 30 });
    root.unmount();
    await new Promise(requestAnimationFrame);
    return { listeners: listeners.size, isFreed: memoryUsage().live < initialBytes };
  });
  assert.deepEqual(afterUnmount, { listeners: 0, isFreed: true });
});
