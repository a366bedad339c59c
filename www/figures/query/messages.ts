import { createLocalizedError } from "../../i18n/errors.js";
import type { Language } from "../../i18n/language.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

export type Messages = typeof en;

type ErrorMessages = Messages["errors"];

export function getMessages(language: Language): Messages {
  return { en, zh }[language];
}

/** Creates an error whose localized message is the entry `code` of `errors` in the locales. */
export function createFigureError<Code extends keyof ErrorMessages>(
  ErrorClass: new (message: string) => Error,
  code: Code,
  details: Parameters<ErrorMessages[Code]>[0],
): Error {
  return createLocalizedError(ErrorClass, code, details, (language) =>
    getMessages(language).errors[code](details as never),
  );
}
