// Each part has English and Chinese catalogues in its `locales` directory, the second typed against the first. An entry
// with parameters is a function, so that each language has its own word order.

export type Language = "en" | "zh";

/** Returns the language for a tag such as `zh-CN`, or English if there is no catalogue for it. */
export function parseLanguage(tag: string | null | undefined): Language {
  return /^zh\b/i.test(tag ?? "") ? "zh" : "en";
}

/** The value for a `lang` attribute. */
export const LANGUAGE_TAGS: Record<Language, string> = { en: "en", zh: "zh-Hans" };
