// The header and the language that the pages share. The language lives in <html lang>, which every
// figure follows, and in ?lang=, which carries it from page to page and into links. Session storage carries
// it back through the tab's history.

import { html, render } from "lit";
import { provideSiteUrl } from "../../embed/site.js";
import { LANGUAGE_TAGS, type Language, parseLanguage } from "../../i18n/language.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

const PAGES = { lesson: "index.html", playground: "playground.html" };

const STORAGE_KEY = "sliding-window-lab/language";

/** Stores `language` if it is given, and returns this tab's latest language, or null if storage is blocked. */
function syncStoredLanguage(language?: Language): string | null {
  try {
    if (language) sessionStorage.setItem(STORAGE_KEY, language);
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

export interface Shell {
  readonly language: Language;
  setLanguage(language: Language): void;
}

/**
 * Renders the page's `<header class="site-header">`. Calls `onLanguageChange` now, and after each change of language.
 */
export function startShell(currentPage: keyof typeof PAGES, onLanguageChange: (language: Language) => void): Shell {
  const header = document.querySelector(".site-header") as HTMLElement;
  const urlLanguage = new URLSearchParams(location.search).get("lang");
  // After Back, Forward or a reload, the URL may be older than the user's choice.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const linkLanguage = navigation?.type === "navigate" ? urlLanguage : null;
  let language = parseLanguage(linkLanguage ?? syncStoredLanguage() ?? urlLanguage ?? navigator.language);

  function writeUrlLanguage(): void {
    const url = new URL(location.href);
    url.searchParams.set("lang", language);
    history.replaceState(history.state, "", url);
  }

  function setLanguage(newLanguage: Language): void {
    language = newLanguage;
    writeUrlLanguage();
    renderHeader();
  }

  function skipToContent(): void {
    const main = document.querySelector("main") as HTMLElement;
    main.tabIndex = -1;
    main.focus();
  }

  function renderHeader(): void {
    const messages = { en, zh }[language];
    const otherLanguage = language === "en" ? "zh" : "en";
    const renderLink = (page: keyof typeof PAGES) =>
      html`<a href="${PAGES[page]}?lang=${language}" aria-current=${page === currentPage ? "page" : "false"}>${messages[page]}</a>`;
    syncStoredLanguage(language);
    document.documentElement.lang = LANGUAGE_TAGS[language];
    render(
      html`<button class="skip" @click=${skipToContent}>${messages.skip}</button>
        <a class="brand" href="${PAGES.lesson}?lang=${language}">
          <svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="12" r="8.5" pathLength="6" /></svg>
          <span>sliding-window-lab</span></a>
        <nav aria-label=${messages.pages}>${renderLink("lesson")}${renderLink("playground")}</nav>
        <button class="language" lang=${LANGUAGE_TAGS[otherLanguage]} @click=${() => setLanguage(otherLanguage)}>
          ${otherLanguage === "zh" ? "中文" : "English"}</button>`,
      header,
    );
    onLanguageChange(language);
  }

  provideSiteUrl();
  if (urlLanguage && parseLanguage(urlLanguage) !== language) writeUrlLanguage();
  renderHeader();
  addEventListener(
    "pageshow",
    ({ persisted }) => persisted && setLanguage(parseLanguage(syncStoredLanguage() ?? language)),
  );
  return {
    get language() {
      return language;
    },
    setLanguage,
  };
}
