// `sliding-window-lab/render`: figures as SVG in Node, with no browser.

import { parseLanguage } from "../i18n/language.js";
import { checkOptions, createTypeError } from "../lib/check.js";
import { loadFigure } from "./load.js";
import { createRenderer, type PictureOptions } from "./renderer.js";

export interface RenderOptions extends PictureOptions {
  /** By default the `step` attribute. */
  step?: number | undefined;
}

/** A tag's attributes by name. `true` is an attribute with no value, and `false` and `null` are absent ones. */
export type RenderAttributes = Readonly<
  Record<string, string | number | boolean | readonly (string | number)[] | null | undefined>
>;

function normalizeAttributes(attributes: RenderAttributes): Record<string, string> {
  if (typeof attributes !== "object" || !attributes || Array.isArray(attributes))
    throw createTypeError("attributes", "an object", attributes);
  return Object.fromEntries(
    Object.entries(attributes)
      .filter(([, value]) => value != null && value !== false)
      .map(([name, value]) => [
        // The element's property names, such as `windowWidth`, work too.
        name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
        value === true ? "" : Array.isArray(value) ? value.join(" ") : String(value),
      ]),
  );
}

/** Returns one step of the figure that `attributes` describe as an SVG document. `src` is relative to the working directory. */
export async function renderSVG(attributes: RenderAttributes, options: RenderOptions = {}): Promise<string> {
  const values = normalizeAttributes(attributes);
  checkOptions(options, ["step", "width", "height", "theme", "lang"]);
  const { step, lang = parseLanguage(values.lang), ...pictureOptions } = options;
  const loadedFigure = await loadFigure(values, ".", lang);
  try {
    const renderer = createRenderer(loadedFigure, { ...pictureOptions, lang });
    return renderer.draw(step ?? renderer.initialStep);
  } finally {
    loadedFigure.figure.dispose();
  }
}
