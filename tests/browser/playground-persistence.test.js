// Each test navigates away from an imported table in a different way, and asserts that the workspace is restored.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { useBrowser } from "../support/browser.js";
import {
  createPlaygroundOpener,
  getButton,
  getFixturePath,
  getPlaygroundState,
  getStreamNames,
  seek,
  setQuery,
  uploadFile,
  waitForNotice,
  waitForQuery,
} from "../support/playground.js";

const session = useBrowser();
const openPlayground = createPlaygroundOpener(session);
const LINK = readFileSync(getFixturePath("playground/v2.link"), "utf8").trim();
const QUERY = "SELECT max(v) AS top FROM mine [ROWS 7]";

const getStorageKey = (page) => page.evaluate(() => history.state.key);

/** Returns a handle to a second connection to the playground's database. */
const openDatabase = (page) =>
  page.evaluateHandle(
    () =>
      new Promise((resolve) => {
        indexedDB.open("sliding-window-lab/playground").onsuccess = ({ target }) => resolve(target.result);
      }),
  );

/** Waits until storage has the query and the step. */
async function waitForSave(page, query, step) {
  const isSaved = async ([query, step]) => {
    const awaitRequest = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await awaitRequest(indexedDB.open("sliding-window-lab/playground"));
    const records = await awaitRequest(database.transaction("work-1").objectStore("work-1").getAll());
    database.close();
    return records.some((record) => record.work?.queries[0].text === query && record.step === step);
  };
  while (!(await page.evaluate(isSaved, [query, step]))) await setTimeout(50);
}

/** Imports a table, by default too large for a link. Returns a function that asserts that a tab shows it. */
async function importTable(page, rowCount = 4000) {
  await uploadFile(
    page,
    "mine.csv",
    `t,v\n${Array.from({ length: rowCount }, (_, t) => `${t},${Math.sin(t)}`).join("\n")}`,
  );
  await waitForNotice(page, /Read [\d,]+ rows/);
  await seek(page, 9);
  await setQuery(page, QUERY);
  await waitForSave(page, QUERY, 9);
  const expectedState = await getPlaygroundState(page);
  return async (tab = page) => {
    await waitForQuery(tab, QUERY);
    await tab.waitForFunction(() => document.querySelector("sliding-window").state?.step === 9);
    assert.deepEqual(await getPlaygroundState(tab), expectedState);
    assert.deepEqual(await getStreamNames(tab), ["mine"]);
  };
}

test("a reload, the lesson and Back, Back and Forward, and a new visit", async (t) => {
  const page = await session.open(t, "index.html", { reducedMotion: "reduce" });
  await page.goto(new URL("playground.html", session.url).href);
  await waitForQuery(page);
  const assertRestored = await importTable(page);
  assert.equal(new URL(page.url()).hash, "");
  await getButton(page, "Kept in this browser").waitFor();
  await page.reload();
  await assertRestored();
  await page.goBack();
  await page.goForward();
  await assertRestored();
  await page.getByRole("link", { name: "Lesson" }).click();
  await page.waitForURL(/index/);
  await page.goBack();
  await assertRestored();
  await page.goto(new URL("playground.html?lang=en", session.url).href);
  await assertRestored();
});

for (const rowCount of [4000, 20]) {
  test(`someone's link in the same tab, then Back, Forward or Undo: ${rowCount} rows`, async (t) => {
    const page = await openPlayground(t);
    const assertRestored = await importTable(page, rowCount);
    await page.evaluate((link) => location.assign(`#${link}`), LINK);
    await waitForNotice(page, "The link has taken the place of your work");
    await page.goBack();
    await assertRestored();
    await page.goForward();
    await waitForQuery(page, "1 MINUTE");
    await page.goBack();
    await assertRestored();
    await seek(page, 10);
    await waitForSave(page, QUERY, 10);
    await seek(page, 9);
    await waitForSave(page, QUERY, 9);

    // With another query string, the page loads anew.
    await page.goto(new URL(`playground.html?lang=en&from=mail#${LINK}`, session.url).href);
    await waitForQuery(page, "1 MINUTE");
    await page.locator("#undo[aria-disabled=false]").click();
    await assertRestored();
  });
}

test("two examples in a row; Undo and Redo cover every change", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page);
  await getButton(page, "Trades").click();
  await getButton(page, "Bursts").click();
  await page.locator("#undo").dblclick();
  await assertRestored();

  const readFieldValues = () =>
    page.evaluate(() =>
      JSON.stringify([...document.querySelectorAll("main :is(input, textarea, select)")].map(({ value }) => value)),
    );
  const changes = [
    () => page.getByLabel("Query 1", { exact: true }).pressSequentially(" -- x"),
    () => getButton(page, "Add query").click(),
    () => page.getByLabel("Rows arrive").selectOption({ index: 1 }),
    () =>
      page
        .getByLabel("Name of the stream")
        .fill("other")
        .then(() => page.keyboard.press("Enter")),
    () => getButton(page, "Remove stream other").click(),
  ];
  const snapshots = [await readFieldValues()];
  for (const change of changes) {
    await change();
    snapshots.push(await readFieldValues());
  }
  assert.equal(new Set(snapshots).size, snapshots.length);
  for (const snapshot of snapshots.toReversed().slice(1, -1)) {
    await page.keyboard.press("Control+z");
    assert.equal(await readFieldValues(), snapshot);
  }
  for (const snapshot of snapshots.slice(2)) {
    await page.keyboard.press("Control+Shift+z");
    assert.equal(await readFieldValues(), snapshot);
  }
});

test("work that has left the screen is listed, and can be opened or forgotten", async (t) => {
  const page = await openPlayground(t);
  // Columns this long are stored in another form.
  const assertRestored = await importTable(page, 60_000);
  await getButton(page, "Trades").click();
  await waitForQuery(page, "quotes");
  await page.reload();
  await waitForQuery(page, "quotes");
  await getButton(page, "Your work (1)").click();
  await page.getByRole("button", { name: "mine 60,000 rows" }).click();
  await assertRestored();
  await getButton(page, "Kept in this browser").click();
  await getButton(page, "Forget all of it").click();
  await getButton(page, "Keep it after all").click();
  await waitForSave(page, QUERY, 9);
  await getButton(page, "Kept in this browser").click();
  await getButton(page, "Forget mine").click();
  await waitForNotice(page, "Forgotten");
  await assertRestored();
  await page.reload();
  await waitForQuery(page, "sensors");
  assert.equal(await page.locator(".kept").count(), 0);
});

test("two tabs that change the same work each keep their own", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page);
  const otherTab = await page.context().newPage();
  await otherTab.goto(new URL("playground.html", session.url).href);
  await assertRestored(otherTab);
  const queries = ["SELECT min(v) FROM mine [ROWS 2]", "SELECT sum(v) FROM mine [ROWS 3]"];
  for (const [index, tab] of [page, otherTab].entries()) {
    await setQuery(tab, queries[index]);
    await waitForSave(tab, queries[index], 9);
  }
  assert.notEqual(await getStorageKey(otherTab), await getStorageKey(page));
  for (const [index, tab] of [page, otherTab].entries()) {
    await tab.reload();
    await waitForQuery(tab, queries[index]);
  }
});

test("a second tab that edits or empties the work leaves the first tab's unchanged", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page);
  const key = await getStorageKey(page);
  // A duplicated tab has a copy of `history.state` and of `sessionStorage`.
  const [otherTab] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open("playground.html"))]);
  await assertRestored(otherTab);
  await otherTab.reload();
  await assertRestored(otherTab);
  await getButton(otherTab, "Remove query 1").click();
  await otherTab.waitForFunction((key) => history.state.key !== key, key);
  await getButton(otherTab, "Remove stream mine").click();
  await getButton(otherTab, "Your work (1)").waitFor();
  await page.reload();
  await assertRestored();
});

test("one tab keeps one record across reloads, and asks for persistent storage once", async (t) => {
  const page = await openPlayground(t);
  await page.addInitScript(() => {
    navigator.storage.persist = async () => localStorage.setItem("calls", Number(localStorage.getItem("calls")) + 1);
  });
  await page.reload();
  await waitForQuery(page);
  await uploadFile(page, "a.csv", "t,v\n1,2");
  await waitForNotice(page, "use Save file for a lasting copy");
  await page.reload();
  await waitForQuery(page, "FROM a");
  await uploadFile(page, "b.csv", "t,v\n1,2\n2,3");
  await waitForNotice(page, "Read 2 rows");
  assert.doesNotMatch(await page.locator(".toast").innerText(), /lasting copy/);
  assert.equal(await page.evaluate(() => localStorage.getItem("calls")), "1");
  assert.equal(await page.locator("#kept .entry").count(), 1);
});

test("after Forget all of it, neither a reload nor Back restores a small table from the URL", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page, 20);
  await page.waitForURL(/#v/);
  await page.goto(new URL("playground.html?lang=en", session.url).href);
  await assertRestored();
  await getButton(page, "Kept in this browser").click();
  await getButton(page, "Forget all of it").click();
  await waitForNotice(page, "Forgotten");
  assert.equal(new URL(page.url()).hash, "");
  await page.reload();
  await waitForQuery(page, "sensors");
  await page.goBack();
  await waitForQuery(page, "sensors");
});

test("a conflicting save that commits after the URL update still updates the history entry", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page, 20);
  const otherTab = await page.context().newPage();
  await otherTab.goto(new URL("playground.html", session.url).href);
  await assertRestored(otherTab);
  await otherTab.waitForURL(/#v/);
  const queries = ["SELECT min(v) FROM mine [ROWS 2]", "SELECT sum(v) FROM mine [ROWS 3]"];
  await setQuery(page, queries[0]);
  await waitForSave(page, queries[0], 9);

  // An open transaction blocks the save until the fragment has been rewritten.
  await (await openDatabase(otherTab)).evaluate((database) => {
    const store = database.transaction("work-1", "readwrite").objectStore("work-1");
    const fragment = location.hash;
    const extendTransaction = () => {
      if (location.hash === fragment) store.count().onsuccess = extendTransaction;
    };
    extendTransaction();
  });
  await setQuery(otherTab, queries[1]);
  await waitForSave(otherTab, queries[1], 9);
  assert.notEqual(await getStorageKey(otherTab), await getStorageKey(page));
  await otherTab.reload();
  await waitForQuery(otherTab, queries[1]);
});

test("a write by another tab between the revision check and the save is not lost", async (t) => {
  const page = await openPlayground(t);
  await importTable(page, 20);
  const queries = ["SELECT min(v) FROM mine [ROWS 2]", "SELECT sum(v) FROM mine [ROWS 3]"];
  await (await openDatabase(page)).evaluate(async (database, text) => {
    const key = `work/${history.state.key}`;
    const record = await new Promise((resolve) => {
      database.transaction("work-1").objectStore("work-1").get(key).onsuccess = ({ target }) => resolve(target.result);
    });
    const editedRecord = {
      ...record,
      revision: "other-tab",
      work: { ...record.work, queries: [{ text, closed: "both" }] },
    };
    // Queues the other tab's write directly before the page's next one.
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (name, mode) {
      if (mode === "readwrite") {
        IDBDatabase.prototype.transaction = transaction;
        database.transaction(name, mode).objectStore(name).put(editedRecord, key);
      }
      return transaction.call(this, name, mode);
    };
  }, queries[0]);
  const originalKey = await getStorageKey(page);
  await setQuery(page, queries[1]);
  await page.waitForFunction((key) => history.state.key !== key, originalKey);
  await page.reload();
  await waitForQuery(page, queries[1]);
  await getButton(page, "Kept in this browser").click();
  await page.getByRole("button", { name: queries[0] }).click();
  await waitForQuery(page, queries[0]);
});

test("a URL update during a pending reload does not change what the reload opens", async (t) => {
  const page = await openPlayground(t);
  await importTable(page, 20);
  await getButton(page, "Trades").click();
  await page.waitForURL(/#v/);
  // Repeats the debounced write of the fragment after the reload has started.
  await page.evaluate(() => {
    const { href, pathname } = location;
    history.replaceState(history.state, "", pathname);
    addEventListener("beforeunload", () => history.replaceState(history.state, "", href));
  });
  await page.reload();
  await waitForQuery(page);
  assert.deepEqual(await getStreamNames(page), ["quotes", "trades"]);
});

test("a reload does not rewrite a history entry that is already right", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page);
  await page.addInitScript(() => {
    globalThis.replaceCount = 0;
    navigation.addEventListener("navigate", ({ navigationType }) => {
      if (navigationType === "replace") globalThis.replaceCount++;
    });
  });
  await page.reload();
  await assertRestored();
  // The debounced write of the URL finds that the table is too large for a link.
  await page
    .getByText(/too big for a link/)
    .first()
    .waitFor();
  assert.equal(await page.evaluate(() => globalThis.replaceCount), 0);
});

test("a reload directly after restoring deleted work opens it", async (t) => {
  const page = await openPlayground(t);
  const assertRestored = await importTable(page);
  await page.reload();
  await assertRestored();
  await getButton(page, "Kept in this browser").click();
  await getButton(page, "Forget mine").click();
  await getButton(page, "Keep it after all").click();
  await waitForSave(page, QUERY, 9);
  await page.reload();
  await assertRestored();
});

test("work stored in the first browser storage format opens", async (t) => {
  const page = await session.open(t, "index.html", { reducedMotion: "reduce" });
  await page.evaluate(
    async (json) => {
      // JSON has no typed arrays and no `undefined`, so the fixture tags them with `$type`.
      const reviveValue = (_, value) => {
        if (!value?.$type) return value;
        const items = value.items?.split(" ").map(Number);
        return value.$type === "ArrayBuffer" ? Uint8Array.from(items).buffer : globalThis[value.$type]?.from(items);
      };
      const { database, version, store, records, historyState } = JSON.parse(json, reviveValue);
      const request = indexedDB.open(database, version);
      request.onupgradeneeded = () => {
        const objectStore = request.result.createObjectStore(store);
        for (const [key, value] of records) objectStore.put(value, key);
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
      history.replaceState(historyState, "", "playground.html");
    },
    readFileSync(getFixturePath("playground/browser-storage-1.json"), "utf8"),
  );
  await page.reload();
  await waitForQuery(page, "SELECT station, sum(mm) AS total FROM rain [ROWS 3] GROUP BY station");
  const { step, queries } = await getPlaygroundState(page);
  assert.equal(step, 3);
  assert.deepEqual(queries[0].current, {
    time: new Date("2024-03-01T00:02:00Z"),
    rows: [
      { station: "north", total: 5.5 },
      { station: "south", total: null },
    ],
    size: 2,
  });
  await page.getByText("1 line skipped").waitFor();
  await page.getByText("Read it differently").waitFor();
  await getButton(page, "Kept in this browser").click();
  await page.getByRole("button", { name: "rain 4 rows · on screen" }).waitFor();
});

test("where the browser keeps nothing, the page says so, and asks before leaving", async (t) => {
  const page = await openPlayground(t);
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("storage is off", "SecurityError");
    };
  });
  await page.reload();
  await waitForQuery(page);
  const isUnloadBlocked = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await isUnloadBlocked(), false);
  await uploadFile(page, "big.csv", `value\n${Array.from({ length: 4000 }, (_, row) => Math.sin(row)).join("\n")}`);
  await waitForNotice(page, "Read 4,000 rows");
  await page.getByText("This browser would not keep your work").waitFor();
  assert.equal(await isUnloadBlocked(), true);
  await getButton(page, "Trades").click();
  await page.waitForURL(/#v/);
  await page.getByText("This browser would not keep your earlier work").waitFor();
  assert.equal(await isUnloadBlocked(), true);
  await page.locator("#undo").click();
  await Promise.all([page.waitForEvent("download"), getButton(page, "Save file").click()]);
  assert.equal(await isUnloadBlocked(), false);
});
