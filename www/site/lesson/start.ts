import type { SlidingWindowElement } from "../../element/element.js";
import type { Language } from "../../i18n/language.js";
import { startShell } from "../shell/shell.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { typeset } from "./prose.js";

export function getFigure(name: string): SlidingWindowElement {
  return document.getElementById(`${name}-figure`) as SlidingWindowElement;
}

/** Sets `aria-current` on the table of contents' link to the section in view. */
function highlightCurrentSection(): void {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const link = document.querySelector(`.contents [href="#${target.id}"]`);
        if (isIntersecting) link?.setAttribute("aria-current", "location");
        else link?.removeAttribute("aria-current");
      }
    },
    { rootMargin: "-30% 0px -70%" },
  );
  for (const section of document.querySelectorAll("section")) observer.observe(section);
}

/**
 * Restores the scroll position once the figures have rendered, since they shift the layout after the browser's own
 * restore.
 */
async function restoreScrollPosition(): Promise<void> {
  const scrollPosition: number | undefined = history.state?.place;
  await Promise.all([...document.querySelectorAll("sliding-window")].map(({ ready }) => ready));
  if (scrollPosition === undefined) document.querySelector(":target")?.scrollIntoView();
  else scrollTo(0, scrollPosition);
  let debounceTimer = 0;
  addEventListener("scroll", () => {
    clearTimeout(debounceTimer);
    debounceTimer = window.setTimeout(() => history.replaceState({ place: scrollY }, ""), 150);
  });
}

/** Starts a lesson page with `pageMessages`. Calls `onLanguageChange` now, and after each change of language. */
export function startLesson(
  pageMessages: Record<Language, Record<string, string>>,
  onLanguageChange?: (language: Language) => void,
): void {
  /** The build writes the English into the page. */
  let renderedLanguage: Language = "en";
  startShell("lesson", (language) => {
    const messages: Record<string, string> = { ...{ en, zh }[language], ...pageMessages[language] };
    for (const element of language === renderedLanguage ? [] : document.querySelectorAll<HTMLElement>("[data-text]")) {
      element.innerHTML = typeset(messages[element.dataset.text as string] as string);
    }
    renderedLanguage = language;
    for (const link of document.querySelectorAll<HTMLAnchorElement>('main a[href*=".html"]'))
      link.search = `lang=${language}`;
    onLanguageChange?.(language);
  });
  highlightCurrentSection();
  restoreScrollPosition();
}
