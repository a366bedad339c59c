// The key that names the marks of the arrival and windows panels.

import { svg } from "lit";
import { type Drawing, translate } from "../../../draw/drawing.js";
import { color } from "../../../draw/palette.js";
import { estimateTextWidth, renderLabel } from "../../../draw/text.js";
import type { Messages } from "../messages.js";
import { renderRoundedRect, WINDOW_STYLES } from "./window-bar.js";

const LINE_HEIGHT = 20;

/** `mark` is 18 pixels wide, and centred vertically on 0. */
export type KeyEntry = [mark: unknown, name: string];

export function createWindowEntry(state: "open" | "reported" | "retained" | "expired", messages: Messages): KeyEntry {
  const { stroke, fill, wash } = WINDOW_STYLES[state];
  return [renderRoundedRect({ left: 0, right: 18, top: -6, bottom: 6 }, fill, wash, stroke, 1), messages[state]];
}

const measureEntry = ([, name]: KeyEntry) => estimateTextWidth(name) + 32;

export function measureKey(entries: KeyEntry[]): number {
  return entries.reduce((total, entry) => total + measureEntry(entry), -8);
}

/** Draws `entries` from left to right, wrapped to `width`. */
export function renderKey(entries: KeyEntry[], width = Infinity): Drawing {
  let [x, y] = [0, 8];
  const items = entries.map((entry) => {
    if (x > 0 && x + measureKey([entry]) > width) [x, y] = [0, y + LINE_HEIGHT];
    const item = translate(x, y, [entry[0], renderLabel(24, 0, entry[1], { fill: color.muted })]);
    x += measureEntry(entry);
    return item;
  });
  return { height: y + 8, body: svg`<g class="key">${items}</g>` };
}
