// The embed tag, the iframe and the HTML file must each reproduce the playground's state.

import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { siteDirectory, useBrowser } from "../support/browser.js";
import { tempDirectory } from "../support/figures.js";
import { openDialog, openOffline, saveDownload } from "../support/hosts.js";
import {
  createPlaygroundOpener,
  getButton,
  getPlaygroundState,
  setQuery,
  uploadFile,
  waitForNotice,
  waitForQuery,
} from "../support/playground.js";

cpSync(siteDirectory, join(tempDirectory, "site"), { recursive: true });
const session = useBrowser(tempDirectory);
const openPlayground = (t) => createPlaygroundOpener(session)(t, "site/playground.html");

async function assertEmbedStatesMatch(t, page) {
  const expectedState = await getPlaygroundState(page);
  const dialog = await openDialog(page, "Tag");
  const getSnippet = () => dialog.getByRole("textbox").inputValue();
  const tagSnippet = await getSnippet();
  await dialog.getByRole("radio", { name: "Iframe" }).check();
  // One page hosts both, since a new page is the slowest part of a test.
  writeFileSync(
    join(tempDirectory, "site", "host.html"),
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${await getSnippet()}${tagSnippet}`,
  );
  const tag = await session.open(t, "site/host.html", { reducedMotion: "reduce" });
  const iframe = tag.frames()[1];
  await dialog.getByRole("radio", { name: "HTML file" }).check();
  const file = await openOffline(session, t, await saveDownload(dialog, "Download the HTML file"));
  for (const [form, embed] of Object.entries({ tag, iframe, file })) {
    await waitForQuery(embed);
    assert.deepEqual(await getPlaygroundState(embed), expectedState, form);
    assert.ok(await embed.evaluate(() => document.querySelector("sliding-window").panels.query), form);
  }
}

test("tables that would be read differently a second time", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "rooms.csv", "room,zip\n101,007\n102,1.500\nlab,NA");
  await getButton(page, "Keep the column as text").first().click();
  await waitForNotice(page, "Read 3 rows");
  await uploadFile(page, "years.csv", "country,2021,2022\nNorway,5.1,1.234\nChile,,7.9");
  await getButton(page, "It names the columns").click();
  await waitForNotice(page, "Read 2 rows");
  await uploadFile(page, "lines.csv", 'line\n[laughs]\n""\n"a <b> & ""c""\n  [two]"\n# Total\n---x');
  await waitForNotice(page, "Read 5 rows");
  for (const [index, name] of ["rooms", "years", "lines"].entries()) {
    await setQuery(page, `SELECT * FROM ${name} [ROWS 9]`, index + 1);
  }
  await page.evaluate(() => document.querySelector("sliding-window").seek(9));
  const [rooms, years, lines] = (await getPlaygroundState(page)).queries.map(({ current }) => current.rows);
  assert.deepEqual([rooms[0].room, years[0][2022], lines[0].line], ["101", 1.234, "[laughs]"]);
  await assertEmbedStatesMatch(t, page);
});

test("a joined time, arrival order, slack and the storage model", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(
    page,
    "kw.csv",
    "Date;Time;kw\n16/12/2006;17:24;4,2\n16/12/2006;17:29;5\n16/12/2006;17:27;1\n16/12/2006;17:20;9",
  );
  await waitForNotice(page, "Read 4 rows");
  await page.getByLabel("Rows arrive").selectOption("In the file’s order");
  await page.locator("#slack").fill("3");
  await page.keyboard.press("Enter");
  await page.locator("button[value=vector]").click();
  await setQuery(page, "SELECT sum(kw) AS kw FROM kw [TUMBLE 5 MINUTES]");
  assert.equal((await getPlaygroundState(page)).refused, 1);
  await assertEmbedStatesMatch(t, page);
});

test("times that count seconds", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(page, "a.csv", "time (s),v\n0,1\n60,2\n120,4");
  await waitForNotice(page, "Read 3 rows");
  await page.getByLabel("Times are").selectOption("Seconds");
  await setQuery(page, "SELECT sum(v) FROM a [RANGE 1 MINUTE]");
  await assertEmbedStatesMatch(t, page);
});

test("a table that is too long for a URL is embedded in the file in full", async (t) => {
  const page = await openPlayground(t);
  await uploadFile(
    page,
    "long.csv",
    `t,room\n${Array.from({ length: 20_001 }, (_, t) => `${t},${t ? t % 7 : "lab"}`).join("\n")}`,
  );
  await getButton(page, "Keep the column as text").click();
  await waitForNotice(page, "Read 20,001 rows");
  await setQuery(page, "SELECT room FROM long [ROWS 2]");
  await page.evaluate(() => document.querySelector("sliding-window").seek(20_001));
  await page.waitForFunction(() => document.querySelector("sliding-window").state.step === 20_001);
  const expectedState = await getPlaygroundState(page);
  const file = await openOffline(
    session,
    t,
    await saveDownload(await openDialog(page, "HTML file"), "Download the HTML file"),
  );
  await waitForQuery(file);
  assert.deepEqual(await getPlaygroundState(file), expectedState);
});
