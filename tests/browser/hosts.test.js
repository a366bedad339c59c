// The hosts that need only npm. The others are in tests/hosts.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { siteDirectory, useBrowser } from "../support/browser.js";
import { copyExample, examplesDirectory, getFigureState, openOffline } from "../support/hosts.js";

const session = useBrowser();

test("plain HTML runs from file://, and shows its fallback without scripts", async (t) => {
  const file = join(copyExample("html"), "index.html");
  const page = await openOffline(session, t, file);
  await page.getByRole("button", { name: "Next step" }).click();
  assert.deepEqual((await getFigureState(page.locator("sliding-window"))).circular.slots, [5, 1, 4, 1]);
  const noScriptPage = await openOffline(session, t, file, { javaScriptEnabled: false });
  assert.equal(await noScriptPage.getByText("Two models of a window").isVisible(), true);
});

test("an iframe reports its height and an exercise's score", async (t) => {
  const example = copyExample("iframe");
  cpSync(siteDirectory, join(example, "site"), { recursive: true });
  const page = await openOffline(session, t, join(example, "index.html"));
  await page.waitForFunction(() => quiz.height > 300);
  const quiz = page.frameLocator("iframe");
  const { total } = await getFigureState(quiz.locator("sliding-window"));
  for (const field of await quiz.getByRole("spinbutton").all()) await field.fill("99");
  await quiz.getByRole("button", { name: "Check" }).click();
  await page.getByText(`0 of ${total}`).waitFor();
});

test("each snippet of docs/teaching.md is part of an example", () => {
  const normalizeWhitespace = (text) => text.replace(/\s+/g, " ").trim();
  const examples = readdirSync(examplesDirectory, { recursive: true })
    .filter((file) => /(\.(html|md|qmd|toml|ipynb|tex|mjs)|Makefile)$/.test(file))
    .map((file) => {
      const text = readFileSync(join(examplesDirectory, file), "utf8");
      return normalizeWhitespace(
        file.endsWith(".ipynb")
          ? JSON.parse(text)
              .cells.flatMap(({ source }) => source)
              .join("")
          : text,
      );
    });
  const page = readFileSync(new URL("../../docs/teaching.md", import.meta.url), "utf8");
  const snippets = [...page.matchAll(/^(`{3,})\w*\n(.*?)^\1$/gms)].map((match) => normalizeWhitespace(match[2]));
  assert.ok(snippets.length >= 6);
  for (const snippet of snippets)
    assert.ok(
      examples.some((example) => example.includes(snippet)),
      snippet,
    );
});
