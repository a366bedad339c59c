import { MAX_IFRAME_WIDTH } from "../embed-file.js";

/** A narrow column of a course site, and the iframe's maximum width. */
const SAMPLE_WIDTHS = [640, MAX_IFRAME_WIDTH];

/** Returns the maximum height of hidden copies of the figure, at `SAMPLE_WIDTHS` and at the initial and last steps. */
export async function measureHeight(attributes: Record<string, string>): Promise<number> {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = "position:fixed;visibility:hidden;pointer-events:none";
  // A closed shadow root isolates the copies from the page's styles and listeners.
  const root = container.attachShadow({ mode: "closed" });
  for (const type of ["step", "progress"]) root.addEventListener(type, (event) => event.stopPropagation());
  const measureAtWidth = async (width: number) => {
    const figure = document.createElement("sliding-window");
    for (const [name, value] of Object.entries(attributes)) if (name !== "autoplay") figure.setAttribute(name, value);
    figure.style.width = `${width}px`;
    await root.appendChild(figure).ready;
    const firstStepHeight = figure.offsetHeight;
    figure.seek(figure.lastStep);
    await figure.ready;
    return Math.max(firstStepHeight, figure.offsetHeight) + 1;
  };
  try {
    return Math.max(...(await Promise.all(SAMPLE_WIDTHS.map(measureAtWidth))));
  } finally {
    container.remove();
  }
}
