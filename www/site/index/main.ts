import { startLesson } from "../lesson/start.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

/** A link to a section may name this page, which lists them all. */
function redirectToSection(): void {
  const links = [...document.querySelectorAll<HTMLAnchorElement>(".sections a")];
  const link = links.find(({ hash }) => hash === location.hash);
  if (link) location.replace(link.href);
}

startLesson({ en, zh });
redirectToSection();
addEventListener("hashchange", redirectToSection);
