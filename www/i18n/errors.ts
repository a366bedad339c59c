// Pages store errors, not their messages, and format them on each render, so that a message follows a change of
// language.

import { attachErrorCode, type Coded, type Details } from "../lib/errors.js";
import { commonErrors } from "./errors/common.js";
import type { Language } from "./language.js";

/**
 * Chinese messages by error code. The English messages are written where each error is created. Each part of the
 * library has its own catalogue, so that a bundle includes only those that it needs.
 */
export type ErrorCatalogue = Readonly<Record<string, (details: Details) => string>>;

type MessageFormatter = (language: Language) => string;

const FORMATTER_KEY = Symbol.for("sliding-window-lab.wording");

/** Creates an error of a figure or a page. `formatMessage` returns its message in each language. */
export function createLocalizedError(
  ErrorClass: new (message: string) => Error,
  code: string,
  details: Details,
  formatMessage: MessageFormatter,
): Error & Coded {
  return Object.defineProperty(attachErrorCode(new ErrorClass(formatMessage("en")), code, details), FORMATTER_KEY, {
    value: formatMessage,
  });
}

/** Returns the message of `error` in `language`, or `error.message` if no catalogue has its code. */
export function formatError(error: Error, language: Language, ...catalogues: readonly ErrorCatalogue[]): string {
  const {
    code = "",
    details = {},
    [FORMATTER_KEY]: formatMessage,
  } = error as Partial<Coded> & { [FORMATTER_KEY]?: MessageFormatter };
  if (formatMessage) return formatMessage(language);
  if (language === "en") return error.message;
  const catalogue = [commonErrors, ...catalogues].find((entries) => Object.hasOwn(entries, code));
  return catalogue?.[code]?.(details) ?? error.message;
}
