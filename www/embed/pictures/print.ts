import { getSvgSize } from "../../draw/svg.js";
import { escapeMarkup } from "../../element/markup.js";
import type { TaskOptions } from "../../tasks/worker.js";
import { drawSteps, type FrameSequence } from "./picture.js";

/** A document with one step a page. The pictures stay vectors, and their text stays text, in a PDF. */
export async function renderPrintDocument(
  sequence: FrameSequence,
  language: string,
  taskOptions: TaskOptions,
): Promise<string> {
  const pictures = await drawSteps(sequence, taskOptions);
  const { width, height } = getSvgSize(pictures[0] as string);
  const pages = pictures.map(
    (svg, index) =>
      `<section><h2>${escapeMarkup(sequence.getLabel(sequence.steps[index] as number))}</h2>${svg}</section>`,
  );
  return `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>${escapeMarkup(sequence.title)}</title>
<style>
  @page { size: ${width > height ? "landscape" : "portrait"}; margin: 12mm }
  body { margin: 0; font: 16px system-ui, sans-serif }
  section { display: flex; flex-direction: column; height: 100vh; overflow: hidden }
  section + section { break-before: page }
  h2 { margin: 0 0 8px 12px }
  svg { flex: 1; width: 100%; height: 0 }
</style>
${pages.join("\n")}`;
}

let printFrame: HTMLIFrameElement | undefined;

/** Prints from a hidden iframe, which pop-up blockers allow. The iframe is removed by the next call. */
export function printDocument(documentHtml: string): void {
  printFrame?.remove();
  printFrame = Object.assign(document.createElement("iframe"), { srcdoc: documentHtml, name: "print" });
  printFrame.style.cssText = "position:fixed;visibility:hidden";
  printFrame.onload = () => printFrame?.contentWindow?.print();
  document.body.append(printFrame);
}
