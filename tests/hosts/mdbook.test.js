import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { useBrowser } from "../support/browser.js";
import { copyExample, getBackgroundColor, getFigureState, openOffline, runBuildCommand } from "../support/hosts.js";

const session = useBrowser();
const exampleDirectory = copyExample("mdbook");
runBuildCommand(exampleDirectory, "mdbook build");
const getChapterPath = (name) => join(exampleDirectory, "book", `${name}.html`);

test("arrow keys step a focused figure, and change chapter only outside it", async (t) => {
  const page = await openOffline(session, t, getChapterPath("models"));
  const figure = page.locator("sliding-window");
  await figure.locator("[part=caption]").click();
  for (const [key, step] of [
    ["ArrowRight", 5],
    ["ArrowRight", 6],
    ["ArrowRight", 6],
    ["ArrowLeft", 5],
  ]) {
    await page.keyboard.press(key);
    assert.equal((await getFigureState(figure)).step, step);
  }
  assert.match(page.url(), /models\.html$/);
  await page.getByText("Click the figure").click();
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/time\.html$/);
});

test("typing a query triggers none of the book's shortcuts", async (t) => {
  const page = await openOffline(session, t, getChapterPath("time"));
  const textarea = page.locator("sliding-window textarea");
  await textarea.clear();
  await textarea.pressSequentially("select sum(value)/2 from s [rows 2]");
  await textarea.press("ArrowLeft");
  assert.equal(await textarea.inputValue(), "select sum(value)/2 from s [rows 2]");
  assert.equal(await page.getByPlaceholder(/Search this book/).isVisible(), false);
  assert.match(page.url(), /time\.html$/);
});

test("a figure follows the book's theme, not the user's system", async (t) => {
  const page = await openOffline(session, t, getChapterPath("models"), { colorScheme: "dark" });
  await page.getByRole("button", { name: "Change theme" }).click();
  for (const [theme, backgroundColor] of [
    ["Light", "255, 255, 255"],
    ["Navy", "23, 26, 33"],
    ["Rust", "255, 255, 255"],
    ["Coal", "23, 26, 33"],
  ]) {
    await page.getByRole("menuitem", { name: theme }).click();
    assert.equal(await getBackgroundColor(page), `rgb(${backgroundColor})`, theme);
  }
});
