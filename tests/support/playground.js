import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const getFixturePath = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
export const getButton = (page, name) => page.getByRole("button", { name, exact: true });
export const waitForNotice = (page, expectedText) => page.locator(".toast", { hasText: expectedText }).waitFor();
export const seek = (page, step) => page.evaluate((step) => document.querySelector("sliding-window").seek(step), step);
export const getStreamNames = (page) =>
  page.locator("input.name").evaluateAll((inputs) => inputs.map((input) => input.value));

/** Without `stats`, whose bytes depend on how the rows happened to be batched. */
export const getPlaygroundState = (page) =>
  page.evaluate(() => ({ ...document.querySelector("sliding-window").state, stats: undefined }));

export const createCsvFile = (name, content) => ({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
export const uploadFile = (page, name, content) => page.locator("#file").setInputFiles(createCsvFile(name, content));

/** Waits until the figure runs a query that contains `expectedText`. */
export const waitForQuery = (page, expectedText = "") =>
  page.waitForFunction((expectedText) => {
    const figure = document.querySelector("sliding-window");
    return figure && !figure.hidden && figure.state?.queries.some(({ text }) => text.includes(expectedText));
  }, expectedText);

/** A function that opens the playground in `session`, and waits for its figure. */
export const createPlaygroundOpener =
  (session) =>
  async (t, url = "playground.html", options = {}) => {
    const page = await session.open(t, url, { reducedMotion: "reduce", ...options });
    await waitForQuery(page);
    return page;
  };

/** Tab blurs the editor, which runs the query immediately. */
export async function typeQuery(page, text, queryNumber = 1) {
  await page.locator(`#query-${queryNumber}`).fill(text);
  await page.keyboard.press("Tab");
}

export async function setQuery(page, text, queryNumber = 1) {
  await typeQuery(page, text, queryNumber);
  await waitForQuery(page, text);
}

export async function downloadText(page, name) {
  const [downloadEvent] = await Promise.all([page.waitForEvent("download"), getButton(page, name).first().click()]);
  return readFileSync(await downloadEvent.path(), "utf8");
}
