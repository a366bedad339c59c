// The HTML that the lesson's pages share. The build calls this, and then fills each data-text.

/** In reading order. Each is a directory whose main.html holds its sections. */
export const CHAPTERS = ["storing", "choosing", "computing", "timing"];

/** The ids of each chapter's sections. */
export type Outline = Record<string, string[]>;

/** The ring of the site's header. */
const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" r="8.5" pathLength="6" fill="none" stroke="#2f8fdd" stroke-width="5" stroke-dasharray=".82 .18"/></svg>',
)}`;

const createTitleAttribute = (id: string) => `data-text="${id}Title"`;

function renderSectionList(chapter: string, outline: Outline, isCurrentPage = false): string {
  const renderItem = (id: string) =>
    `<li><a href="${isCurrentPage ? "" : `${chapter}.html`}#${id}" ${createTitleAttribute(id)}></a></li>`;
  return `<ol class="sections">${outline[chapter]?.map(renderItem).join("")}</ol>`;
}

function renderTableOfContents(currentChapter: string, outline: Outline): string {
  const renderItem = (chapter: string) =>
    chapter === currentChapter
      ? `<li class="current"><b ${createTitleAttribute(chapter)}></b>${renderSectionList(chapter, outline, true)}</li>`
      : `<li><a href="${chapter}.html" ${createTitleAttribute(chapter)}></a></li>`;
  return `<nav class="contents" aria-labelledby="contents"><h2 id="contents" data-text="contents"></h2>
    <ol>${CHAPTERS.map(renderItem).join("")}</ol></nav>`;
}

export function renderPage(name: string, description: string, mainHtml: string): string {
  // The first screen needs only the small script, so it does not wait for the large one.
  const scripts = name === "index" ? ["standalone-models", name, "standalone"] : ["standalone", name];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title ${createTitleAttribute(name)}></title>
<meta name="description" content="${description}">
<meta property="og:description" content="${description}">
<link rel="icon" href="${ICON}">
<link rel="stylesheet" href="site.css">
<link rel="stylesheet" href="${name}.css">
${scripts.map((script) => `<script defer src="${script}.js"></script>`).join("\n")}
</head>
<body>
<header class="site-header"></header>
<main>
<noscript><p data-text="noScript"></p></noscript>
${mainHtml}
</main>
</body>
</html>
`;
}

/** Appends each chapter's title, lead and section list to its card in `mainHtml`, after the figure. */
export function renderFrontPage(mainHtml: string, outline: Outline): string {
  const renderCardText = (name: string) => `<p class="number" data-text="chapter${CHAPTERS.indexOf(name) + 1}"></p>
    <h3><a href="${name}.html" ${createTitleAttribute(name)}></a></h3><p data-text="${name}Lead"></p>${renderSectionList(name, outline)}`;
  return mainHtml.replace(/data-chapter="(\w+)">.*?<\/sliding-window>/gs, (card, name) => card + renderCardText(name));
}

export function renderChapter(name: string, sections: string, outline: Outline): string {
  const chapterNumber = CHAPTERS.indexOf(name) + 1;
  const nextPage = CHAPTERS[chapterNumber] ?? "playground";
  const sectionsWithHeadings = sections.replace(
    /<section id="(\w+)">/g,
    (tag, id) => `${tag}<h2><a href="#${id}" ${createTitleAttribute(id)}></a></h2>`,
  );
  return `<header class="opening"><p class="number" data-text="chapter${chapterNumber}"></p>
      <h1 ${createTitleAttribute(name)}></h1><p class="lead" data-text="${name}Lead"></p></header>
    ${renderTableOfContents(name, outline)}
    <article style="counter-reset: chapter ${chapterNumber} section">${sectionsWithHeadings}
      <a class="next" href="${nextPage}.html"><small data-text="next"></small><b ${createTitleAttribute(nextPage)}></b><span data-text="${nextPage}Lead"></span></a>
      <p class="aside credits" data-text="credits"></p>
    </article>`;
}
