// Detects why a figure cannot run in this browser or on this page.

import { createLocalizedError } from "../i18n/errors.js";
import type { FigureDefinition } from "./figure.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

type UnavailableCause = keyof typeof en.causes;

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

export function createUnavailableError(cause: UnavailableCause): Error {
  return createLocalizedError(Error, cause, {}, (language) => ({ en, zh })[language].causes[cause]);
}

/** Whether `error` is caused by the page or the browser, in which case the tag's fallback content is shown. */
export function isUnavailableError(error: Error): boolean {
  return Object.hasOwn(en.causes, (error as { code?: string }).code ?? "");
}

function diagnoseWasmError(error: unknown): UnavailableCause {
  if (typeof WebAssembly === "undefined") return "wasm-off";
  try {
    new WebAssembly.Module(EMPTY_MODULE);
  } catch {
    return "wasm-forbidden";
  }
  return error instanceof WebAssembly.CompileError ? "old-browser" : "wasm-failed";
}

/** These are the newest features that figures need: Safari 16.4, Chrome 110 and Firefox 121 each added one. */
export function checkBrowser(): void {
  const isSupported = "adoptedStyleSheets" in document && "toSorted" in [] && CSS.supports("selector(:has(a))");
  if (!isSupported) throw createUnavailableError("old-browser");
}

/** Instantiates the figure's `binaries`, or throws an error whose code names the cause. */
export function startBinaries({ binaries = [] }: FigureDefinition): void {
  try {
    for (const binary of binaries) binary.start();
  } catch (error) {
    throw Object.assign(createUnavailableError(diagnoseWasmError(error)), { cause: error });
  }
}
