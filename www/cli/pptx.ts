import { strFromU8, strToU8, unzipSync, type Zippable, zipSync } from "fflate";
import PptxGenJS from "pptxgenjs";
import type { Size } from "../embed/pictures/picture.js";

/** PowerPoint's widescreen slide, in inches. */
const SLIDE_INCHES = { width: 40 / 3, height: 7.5 };
/** A ZIP stores local time, and none before 1980. */
const FIXED_LOCAL_TIME = "1980-01-01T00:00:00";

export interface Slide {
  png: Buffer;
  notes: string;
}

/** PptxGenJS writes the current time into the properties and into each ZIP entry. */
function removeTimestamps(deck: Uint8Array): Uint8Array {
  const entries: Zippable = {};
  for (const [path, bytes] of Object.entries(unzipSync(deck))) {
    const content =
      path === "docProps/core.xml"
        ? strToU8(strFromU8(bytes).replace(/<dcterms:(created|modified)\b.*?<\/dcterms:\1>/g, ""))
        : bytes;
    if (!path.endsWith("/")) entries[path] = [content, { level: path.endsWith(".png") ? 0 : 6 }];
  }
  return zipSync(entries, { mtime: FIXED_LOCAL_TIME });
}

/** Returns a widescreen deck with one centred picture of `size` on each slide. `background` is as `rgb(0, 0, 0)`. */
export async function createDeck(title: string, slides: Slide[], size: Size, background: string): Promise<Uint8Array> {
  // The package's types describe its CommonJS build, where the class is under `default`.
  const deck = new (PptxGenJS as unknown as typeof PptxGenJS.default)();
  const sanitize = (text: string) => text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  Object.assign(deck, { layout: "LAYOUT_WIDE", title: sanitize(title), author: "", company: "", subject: "" });
  const scale = Math.min(SLIDE_INCHES.width / size.width, SLIDE_INCHES.height / size.height);
  const [w, h] = [size.width * scale, size.height * scale];
  const box = { x: (SLIDE_INCHES.width - w) / 2, y: (SLIDE_INCHES.height - h) / 2, w, h };
  const color = Buffer.from(background.match(/\d+/g)?.map(Number) ?? []).toString("hex");
  for (const { png, notes } of slides) {
    const slide = deck.addSlide();
    slide.background = { color };
    slide.addImage({ ...box, data: `image/png;base64,${png.toString("base64")}`, altText: sanitize(notes) });
    slide.addNotes(sanitize(notes));
  }
  return removeTimestamps((await deck.write({ outputType: "uint8array" })) as Uint8Array);
}
