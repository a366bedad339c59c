import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import {
  copyExample,
  getBackgroundColor,
  getFigureState,
  openDialog,
  openOffline,
  openOnSite,
  runBuildCommand,
  saveDownload,
} from "../support/hosts.js";

const session = useBrowser();

test("a notebook shows the figure, and its picture where scripts are off", async (t) => {
  const exampleDirectory = copyExample("jupyter");
  const { cells } = JSON.parse(readFileSync(join(exampleDirectory, "notes.ipynb"), "utf8"));
  const [tag] = /<sliding-window.*>/.exec(cells[1].source.join(""));
  await saveDownload(await openDialog(await openOnSite(session, t, tag), "Pictures"), "PNG", exampleDirectory);
  // By default, nbconvert's page loads RequireJS and MathJax from the network.
  const offlineFlags = "--HTMLExporter.require_js_url=data:, --HTMLExporter.mathjax_url=data:,";
  runBuildCommand(exampleDirectory, `jupyter nbconvert --execute --to html ${offlineFlags} notes.ipynb`);
  const notebookHtmlPath = join(exampleDirectory, "notes.html");

  const scriptedPage = await openOffline(session, t, notebookHtmlPath, { colorScheme: "dark" });
  await scriptedPage.getByRole("button", { name: "Next step" }).click();
  assert.deepEqual((await getFigureState(scriptedPage.locator("sliding-window"))).vector.slots, [1, 4, 1, 5]);
  assert.equal(await getBackgroundColor(scriptedPage), "rgb(255, 255, 255)");
  assert.equal(await scriptedPage.getByAltText("Two models of a window").isVisible(), false);

  const noScriptPage = await openOffline(session, t, notebookHtmlPath, { javaScriptEnabled: false });
  const { width, height } = await noScriptPage.getByAltText("Two models of a window").boundingBox();
  assert.ok(width > 600 && width < 1280 && height > 300, `the picture is ${width} by ${height}`);
});
