// The code figure in Safari's engine, from file://.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { siteDirectory } from "../support/browser.js";
import { buildIsolationProbe, ISOLATED_MESSAGE, startRecordingServer } from "../support/code-isolation.js";
import { MISTAKES, SOLUTIONS } from "../support/code-solutions.js";
import { buildTag, writePage } from "../support/figures.js";
import { useWebKit } from "../support/webkit.js";

const page = useWebKit();

const runCode = (code) =>
  page.evaluate(async (code) => {
    const figure = find("sliding-window");
    figure.code = code;
    await figure.run();
    return figure.state;
  }, code);

test("typed code is indented and runs, and each operation and error has its line", async () => {
  await page.open(writePage(buildTag('figure="code" code=""')));
  await page.click("textarea");
  for (const key of [..."{", "\ue007", ..."x", "Tab", ..."y"]) await page.press(key);
  assert.equal(await page.evaluate(() => figure.code), "{\n  x y\n}");
  await page.click(".execute");
  const failure = await page.waitFor(() => figure.state.failure);
  assert.deepEqual([failure.code, failure.line], ["exception", 2]);
  assert.equal((await runCode("function push(s) {\n\n  s.slot[0] = 1;\n}")).failure.line, 3);
  assert.equal((await runCode(MISTAKES["no-wrap"][1])).failure.hint, "no-wrap");
  assert.match(await page.waitFor(() => find("[data-marker]").textContent), /head\+\+/);
  assert.equal((await runCode("for (;;);")).failure.code, "timeout");
  assert.equal((await runCode(SOLUTIONS["ring-push"])).passed, true);
});

test("the code reaches neither the page, its storage nor the network", async (t) => {
  const server = await startRecordingServer(t);
  await page.open(writePage(buildTag('figure="code"')));
  assert.equal((await runCode(buildIsolationProbe(server.url))).failure.message, ISOLATED_MESSAGE);
  assert.deepEqual(server.paths, []);
});

test("it runs under the Content Security Policy of embed.html", async () => {
  await page.open(`${pathToFileURL(join(siteDirectory, "embed.html"))}#v1&figure=code&challenge=window-max&end`);
  assert.equal((await runCode(SOLUTIONS["window-max"])).passed, true);
});
