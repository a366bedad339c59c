import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../../www/cli/server.ts";
import { useBrowser } from "../support/browser.js";
import { waitForFigures } from "../support/figures.js";
import { createProject, runCommand } from "./project.js";

const projectDirectory = createProject();
const session = useBrowser(projectDirectory);
const NPX_ARGUMENTS = ["--offline", "--no", "--", "sliding-window-lab"];

async function startCommand(t) {
  // Its own process group, so that npx and the server end together.
  const childProcess = spawn("npx", [...NPX_ARGUMENTS, "--port", "0"], {
    cwd: projectDirectory,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => process.kill(-childProcess.pid));
  const [stdoutChunk] = await once(childProcess.stdout, "data");
  return new URL(/http:\S+/.exec(stdoutChunk)[0]);
}

async function assertFiguresDrawn(page) {
  await page.locator("sliding-window").first().waitFor();
  await waitForFigures(page);
  const steps = await page.$$eval("sliding-window", (figures) => figures.map(({ state }) => state?.step));
  assert.ok(steps.every(Number.isInteger), String(steps));
}

test("npx serves the installed lesson, and nothing above its directory", async (t) => {
  const url = await startCommand(t);
  assert.equal(url.hostname, "localhost");
  const page = await session.browser.newPage();
  t.after(() => page.close());
  await page.goto(url.href);
  await assertFiguresDrawn(page);
  for (const path of ["package.json", "..%2fpackage.json", "%", "%00"]) {
    assert.equal((await fetch(url + path)).status, 404, path);
  }
  assert.equal((await fetch(`${url}playground.html`)).status, 200);
  assert.throws(
    () => runCommand(projectDirectory, "npx", [...NPX_ARGUMENTS, "--port", url.port]),
    new RegExp(`port ${url.port} is already in use.*--port`, "s"),
  );
});

test("npx rejects an invalid option by name", () => {
  assert.throws(
    () => runCommand(projectDirectory, "npx", [...NPX_ARGUMENTS, "--port", "65536"]),
    /--port must be .* got "65536"/,
  );
  assert.throws(() => runCommand(projectDirectory, "npx", [...NPX_ARGUMENTS, "--host"]), /Unknown option '--host'/);
});

test("the server listens on the loopback address only", async () => {
  const { server } = await serve(join(projectDirectory, "node_modules", "sliding-window-lab", "site"));
  const { address } = server.address();
  server.close();
  assert.equal(address, "127.0.0.1");
});

test("every page works from a sub-path, and links within it", async (t) => {
  const siteUrl = `${session.url}node_modules/sliding-window-lab/site/`;
  for (const path of ["", "playground.html", "embed.html#v1&values=3,1,4&step=2&end"]) {
    const page = await session.open(t, siteUrl + path, { reducedMotion: "reduce" });
    await assertFiguresDrawn(page);
    const targets = await page.$$eval("a[href], link[href], script[src]", (elements) =>
      elements.map(({ href, src }) => href ?? src),
    );
    for (const target of new Set(targets.map((target) => target.split("#")[0]))) {
      if (!target.startsWith(session.url)) continue;
      assert.ok(target.startsWith(siteUrl), target);
      assert.equal((await fetch(target)).status, 200, target);
    }
  }
});
