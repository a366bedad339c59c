// The page inside an iframe: one figure, whose attributes are in the URL fragment.

import type { SlidingWindowElement } from "../../element/element.js";
import { FragmentError, readFragment } from "../../embed/url-fragment.js";
import { LANGUAGE_TAGS, parseLanguage } from "../../i18n/language.js";
import { formatValue } from "../../lib/check.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

const rootElement = document.documentElement;
const { observedAttributes } = customElements.get("sliding-window") as typeof SlidingWindowElement;

function createFigure(attributes: Map<string, string>): Element {
  const figure = document.createElement("sliding-window");
  for (const [name, value] of attributes) figure.setAttribute(name, value);
  rootElement.lang = LANGUAGE_TAGS[parseLanguage(attributes.get("lang") ?? navigator.language)];
  rootElement.style.colorScheme = /light|dark/i.exec(attributes.get("theme") ?? "")?.[0] ?? "";
  return figure;
}

function createErrorMessage({ code, attribute }: FragmentError): Element {
  const language = parseLanguage(/&(?:amp;|#38;)?lang=(\w+)/.exec(location.hash)?.[1] ?? navigator.language);
  const messages = { en, zh }[language];
  rootElement.lang = LANGUAGE_TAGS[language];
  const textContent = code === "refused" ? messages.refused(formatValue(attribute)) : messages[code];
  return Object.assign(document.createElement("p"), { role: "alert", textContent });
}

function renderPage(): void {
  const main = document.querySelector("main") as Element;
  try {
    main.replaceChildren(createFigure(readFragment(location.hash, observedAttributes)));
  } catch (error) {
    if (!(error instanceof FragmentError)) throw error;
    main.replaceChildren(createErrorMessage(error));
  }
}

addEventListener("hashchange", renderPage);
renderPage();
SlidingWindowLab.reportToParent();
