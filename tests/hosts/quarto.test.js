import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { tempDirectory } from "../support/figures.js";
import {
  copyExample,
  getBackgroundColor,
  getFigureState,
  openDialog,
  openOffline,
  runBuildCommand,
  saveDownload,
} from "../support/hosts.js";

const session = useBrowser();
const exampleDirectory = copyExample("quarto");
runBuildCommand(exampleDirectory, "quarto render notes.qmd");

test("with embed-resources, the page runs its figure with no other file", async (t) => {
  const isolatedPath = join(tempDirectory, "notes.html");
  copyFileSync(join(exampleDirectory, "notes.html"), isolatedPath);
  const page = await openOffline(session, t, isolatedPath, { colorScheme: "dark" });
  const requests = [];
  page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  await page.reload();
  await page.getByRole("button", { name: "Next step" }).click();
  assert.deepEqual((await getFigureState(page.locator("sliding-window"))).circular.slots, [5, 1, 4, 1]);
  assert.equal(await getBackgroundColor(page), "rgb(255, 255, 255)");
  assert.deepEqual(requests, [page.url()]);

  // Quarto has rewritten how the script is loaded; it must still be able to copy itself.
  await openDialog(page, "HTML file");
  const exportedPage = await openOffline(session, t, await saveDownload(page, "Download the HTML file"));
  assert.equal((await getFigureState(exportedPage.locator("sliding-window"))).step, 5);
});
