import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../../www/cli/server.ts";
import { siteDirectory } from "../support/browser.js";
import { useWebKit } from "../support/webkit.js";

const page = useWebKit();
const waitForNotice = (text) =>
  page.waitFor((text) => document.querySelector(".toast")?.textContent.includes(text), text);
const waitForStreamName = (name) => page.waitFor((name) => document.querySelector("input.name")?.value === name, name);

async function dropTable() {
  await waitForStreamName("sensors");
  await page.evaluate(() => {
    const files = [new File(["t,v\n1,3\n2,8"], "mine.csv")];
    const dataTransfer = { types: ["Files"], files };
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
  });
  await waitForNotice("Read 2 rows");
}

test("from file://, the playground reads a file", async () => {
  await page.open(pathToFileURL(`${siteDirectory}/playground.html`).href);
  await dropTable();
  assert.deepEqual(await page.evaluate(() => find("sliding-window").state.queries[0].current.rows), [{ mean: 5.5 }]);
});

test("Copy link copies, and the workspace is restored without its link", async (t) => {
  const { url, server } = await serve(siteDirectory);
  t.after(() => server.close().closeAllConnections());
  await page.open(`${url}playground.html`);
  await dropTable();
  await page.click(".actions .primary");
  await waitForNotice("Link copied");
  await page.open(`${url}playground.html?lang=en`);
  await waitForStreamName("mine");
});
