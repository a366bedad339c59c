import type { SlidingWindowElement } from "../../element/element.js";
import { startShell } from "../shell/shell.js";
import { openFiles, openText } from "./import.js";
import { openCurrentUrl } from "./load.js";
import { Playground } from "./playground.js";
import { renderPage } from "./views/page.js";

let isRendered = true;

function scheduleRender(): void {
  if (!isRendered) return;
  isRendered = false;
  queueMicrotask(() => {
    isRendered = true;
    renderPage(page);
  });
}

const figure = document.querySelector("sliding-window") as SlidingWindowElement;
const page: Playground = new Playground(figure, scheduleRender, (language) => shell.setLanguage(language));
const shell = startShell("playground", (language) => {
  page.language = language;
  page.urlState.scheduleWrite();
  scheduleRender();
});

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  const isDraggingOver = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
  document.body.classList.toggle("dropping", isDraggingOver);
  if (event.type === "drop") openFiles(page, event.dataTransfer.files);
}

for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag);

const fileInput = document.getElementById("file") as HTMLInputElement;
fileInput.addEventListener("change", () => {
  openFiles(page, fileInput.files ?? []);
  // Otherwise picking the same file again would fire no `change` event.
  fileInput.value = "";
});

function isInTextField(event: Event): boolean {
  return (event.composedPath()[0] as Element).matches?.("textarea, input:not([type=range], [type=checkbox])");
}

addEventListener("paste", (event) => {
  const { clipboardData } = event as ClipboardEvent;
  if (!clipboardData || isInTextField(event)) return;
  // Cells copied from a spreadsheet come as text and as a picture; a copied file comes with its name as text.
  const text = clipboardData.getData("text/plain");
  const files = [...clipboardData.files].filter(({ type }) => !type.startsWith("image/"));
  if (files.length > 0) openFiles(page, files);
  else if (text) openText(page, text);
});

// A text field has an undo of its own for these keys.
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y") || isInTextField(event)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) page.redo();
  else page.undo();
});

// The arrow keys step the figure from anywhere on the page, except in elements that handle keys themselves.
addEventListener("keydown", (event) => {
  const methodName = ({ ArrowLeft: "previous", ArrowRight: "next" } as const)[event.key];
  const hasNoModifiers = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
  const isHandledByTarget = (event.target as Element).closest("input, textarea, select, dialog, sliding-window");
  if (!methodName || !hasNoModifiers || isHandledByTarget || figure.hidden) return;
  event.preventDefault();
  figure.pause();
  figure[methodName]();
});

/** The second click of a double click would add an item twice, or remove the item that moved under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest("button:not(.repeats)")) event.stopPropagation();
}

document.querySelector("main")?.addEventListener("click", ignoreSecondClick, { capture: true });
document.addEventListener("visibilitychange", () => page.saveWorkspace());
addEventListener("beforeunload", (event) => page.isUnsaved && event.preventDefault());
// A page that is restored from the back/forward cache may show a workspace that has since been deleted.
addEventListener("pageshow", async ({ persisted }) => {
  if (persisted && (await page.storage.hasTombstone(page.navigationState.key))) location.reload();
});
addEventListener("popstate", () => openCurrentUrl(page));
openCurrentUrl(page);
