// A standalone HTML page for a figure, and the iframe tag that embeds it.

import { escapeMarkup, serializeTag } from "../element/markup.js";

/** A figure keeps its height up to this width, and is magnified beyond it. */
export const MAX_IFRAME_WIDTH = 1082;

/**
 * Names the file by a hash of `tag`. A browser would rename a second figure.html, and its iframe would show the first.
 */
export function createFileName(tag: string): string {
  let hash = 0;
  for (let index = 0; index < tag.length; index++) hash = (hash * 257 + tag.charCodeAt(index)) % 2_147_483_647;
  return `figure-${hash.toString(36)}.html`;
}

/** A page with a `fit` figure is a slide, so navigation keys step the figure even when it has no focus. */
const KEY_NAVIGATION_SCRIPT = `<script>addEventListener("keydown", ({ key, altKey, metaKey }) => {
  const move = { PageDown: "next", ArrowRight: "next", PageUp: "previous", ArrowLeft: "previous" }[key];
  if (move && !altKey && !metaKey) document.querySelector("sliding-window")[move]();
})</script>`;

/** Creates a self-contained HTML page, with the classic `script` inlined. */
export function createFigurePage(attributes: Record<string, string>, title: string, script: string): string {
  const scheme = /light|dark/i.exec(attributes.theme ?? "") ?? "light dark";
  return `<!doctype html>
<html lang="${attributes.lang}"><meta charset="utf-8"><title>${escapeMarkup(title)}</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="${scheme}">
<body style="margin:auto;${"fit" in attributes ? "height:100vh" : "max-width:1600px"}">
${serializeTag(attributes, title)}
<script>${script}SlidingWindowLab.reportToParent()</script>${"fit" in attributes ? KEY_NAVIGATION_SCRIPT : ""}`;
}

/**
 * Posts the page's height and each exercise's score to the parent window. Neither is secret, so any origin may read.
 */
export function reportToParent(): void {
  const rootElement = document.documentElement;
  const postToParent = (type: string, detail: object) =>
    parent.postMessage({ ...detail, type: `sliding-window:${type}` }, "*");
  new ResizeObserver(() =>
    postToParent("height", { height: Math.ceil(rootElement.getBoundingClientRect().height) }),
  ).observe(rootElement);
  rootElement.addEventListener("score", (event) => postToParent("score", (event as CustomEvent).detail));
}

/**
 * Returns an iframe tag and a script that resizes it to its figure; where a host strips scripts, `height` applies. With
 * a `height` of "fit", the figure takes the iframe's size instead.
 */
export function createIframeTag(url: string, title: string, height: number | "fit"): string {
  // Users also copy `url` out of the tag, so its ampersands stay unescaped. HTML does not decode "&name=" in
  // attributes.
  const escapedUrl = escapeMarkup(url).replaceAll("&#38;", "&");
  const tagPrefix = `<iframe src="${escapedUrl}" title="${escapeMarkup(title)}" allowfullscreen width="100%"`;
  if (height === "fit") return `${tagPrefix} height="540" style="border:0;height:auto;aspect-ratio:16/9"></iframe>`;
  return `${tagPrefix} height="${height}" style="border:0;max-width:${MAX_IFRAME_WIDTH}px"></iframe>
<script>addEventListener("message", ({ source, data }) => {
  for (const frame of document.querySelectorAll("iframe"))
    if (frame.contentWindow === source && data?.type === "sliding-window:height") frame.height = data.height;
})</script>`;
}
