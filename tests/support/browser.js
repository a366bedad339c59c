import assert from "node:assert/strict";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serve } from "../../www/cli/server.ts";
import { findBrowser } from "./find-browser.js";

export const siteDirectory = fileURLToPath(new URL("../../site", import.meta.url));

export function launchChromium() {
  return chromium.launch({ executablePath: findBrowser("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Starts Chromium and a server for one test file. `open(t, url, contextOptions)` returns a page, and fails the test on
 * a console error or a cross-origin request.
 */
export function useBrowser(directory = siteDirectory) {
  const session = {
    async open(t, url = "", contextOptions = {}) {
      const context = await session.browser.newContext({ viewport: { width: 1280, height: 800 }, ...contextOptions });
      const page = await context.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("request", (request) => {
        if (/^https?:/.test(request.url()) && !request.url().startsWith(session.url)) errors.push(request.url());
      });
      t.after(async () => {
        await context.close();
        assert.deepEqual(errors, []);
      });
      await page.goto(new URL(url, session.url).href);
      return page;
    },
  };
  before(async () => Object.assign(session, { browser: await launchChromium() }, await serve(directory)));
  after(async () => {
    await session.browser.close();
    session.server.close();
  });
  return session;
}
