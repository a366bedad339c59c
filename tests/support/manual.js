import { readFileSync } from "node:fs";

export const readManualPage = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");

/** The HTML examples of the element's page, from one heading up to another or the end. */
export function readElementExamples(from, to) {
  const page = readManualPage("element");
  const section = page.slice(page.indexOf(`${from}\n`), to && page.indexOf(`${to}\n`));
  return section.match(/(?<=```html\n).*?(?=```)/gs).join("");
}

/** The code of the recipe whose fence is followed by `tag`. */
export const readRecipe = (tag) => readManualPage("library").split(`\`\`\`${tag}\n`)[1].split("```")[0];
