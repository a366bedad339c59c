// The types that the element passes to `embed` listeners and to the Embed dialog.

import type { LitElement } from "lit";
import type { SVGOptions, TagOptions } from "./arguments.js";
import type { AttributeValues, Figure, FigureDefinition, View } from "./figure.js";

/** The `detail` of an `embed` event. */
export interface EmbedRequest {
  /** The tag for the current state. */
  readonly html: string;
  /** Attribute values that a listener sets to override those of the embed; `null` removes one. */
  readonly overrides: AttributeValues;
  /** The URL of a copy of the site. If a listener sets it, embeds can load their script from there. */
  site?: string;
}

/** The part of the element that the Embed dialog uses. */
interface EmbeddableElement extends LitElement {
  readonly state: object | undefined;
  readonly panels: Record<string, boolean>;
  readonly firstStep: number;
  readonly lastStep: number;
  toAttributes(options?: TagOptions): Record<string, string>;
  toSVG(step: number, options: SVGOptions): string;
}

/** The figure and its view at the time that the dialog was opened. */
export interface EmbedSource extends EmbedRequest {
  element: EmbeddableElement;
  definition: FigureDefinition;
  figure: Figure;
  view: View;
  playing: boolean;
}
