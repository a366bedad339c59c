// The classic scripts that the Embed dialog offers for download. Each can return its own source text.

import { createLocalizedError } from "../i18n/errors.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

export type ScriptName = "standalone.js" | "standalone-models.js";

const globalScope = globalThis as { [key: symbol]: Partial<Record<ScriptName, () => string>> | undefined };
const SCRIPTS_KEY = Symbol.for("sliding-window-lab.scripts");
globalScope[SCRIPTS_KEY] ??= {};

/** The source text getters of the scripts that this page has run. */
export const loadedScripts = globalScope[SCRIPTS_KEY];

/** Returns the smallest available script that contains `figure`. A page that imports the ES module has none loaded. */
export function selectScript(figure: string, siteUrl: string | undefined): ScriptName | undefined {
  const names: ScriptName[] = /models|race/.test(figure)
    ? ["standalone-models.js", "standalone.js"]
    : ["standalone.js"];
  return names.find((name) => siteUrl ?? loadedScripts[name]);
}

/** Loads script `name` with a script element if needed, since `fetch` fails on a page opened from file://. */
export async function loadScriptText(name: ScriptName, siteUrl: string | undefined): Promise<string> {
  if (!loadedScripts[name]) {
    const script = Object.assign(document.createElement("script"), { src: new URL(name, siteUrl).href });
    await new Promise((resolve) => document.head.append(Object.assign(script, { onload: resolve, onerror: resolve })));
    script.remove();
  }
  const text = loadedScripts[name]?.();
  if (text) return text;
  throw createLocalizedError(Error, "script-missing", { name }, (language) =>
    ({ en, zh })[language].scriptMissing(name),
  );
}
