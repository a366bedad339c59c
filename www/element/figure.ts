// The interface between <sliding-window> and a figure. To add a figure, write a FigureDefinition, name it in
// registry.ts, and add it to index.ts and standalone.ts in www/entries. `create`, `configure`, `getState`, `draw`,
// `getTitle` and `getCaption` must not use the DOM, so that they also run in Node.

import type { CSSResultGroup, TemplateResult } from "lit";
import type { Drawing } from "../draw/drawing.js";
import type { ErrorCatalogue } from "../i18n/errors.js";
import type { Language } from "../i18n/language.js";
import type { Attributes } from "./attributes.js";

export interface FigureDefinition {
  /** The figure's attribute names, which properties.ts lists too. A change to any of them calls `configure`. */
  attributes: readonly string[];
  /** The names that `panels` may list. The element adds `caption`. */
  panels: readonly string[];
  /** The panels shown when there is no `panels` attribute; all by default. */
  defaultPanels?: readonly string[];
  /** Panels and controls that `all` omits, since tags with `all` were stored before these existed. */
  excludedFromAll?: readonly string[];
  /** Panels in order of priority. The Embed dialog's slide preset keeps each visible one that still fits. */
  slidePanels?: readonly string[];
  /** The Embed dialog's labels for the panels that are specific to this figure. */
  panelNames?: Record<Language, Record<string, string>>;
  /** The names that `controls` may list, besides the player's. */
  controls: readonly string[];
  /** The controls shown when there is no `controls` attribute; all by default. */
  defaultControls?: readonly string[];
  /** Whether the figure uses the shared player: its buttons, its keys, `autoplay` and the restore button. */
  hasPlayer: boolean;
  /** Whether the caption is shown whatever `panels` lists, because the figure cannot be used without it. */
  requiresCaption?: boolean;
  /** Adopted only while this figure is shown. Colours are `var(--_ink)` and so on; see draw/palette.ts. */
  styles?: CSSResultGroup;
  /** The WebAssembly binaries that the figure calls. The element starts each before `create`. */
  binaries?: readonly { ready(): Promise<void>; start(): unknown }[];
  /** Translations of the library errors that the figure can raise. */
  errors?: readonly ErrorCatalogue[];
  /** Returns `attributes` without those that an embed must not expose, such as an exercise's answers. */
  filterEmbedAttributes?(attributes: Record<string, string>): Record<string, string>;
  /** A note that the Embed dialog shows for the interactive formats. */
  getEmbedNote?(language: Language): string;
  /** The heading of a step in a filmstrip or a print; "Step 3" by default. */
  getStepName?(step: number, language: Language): string;
  /** Called once `binaries` have started, immediately before the first `configure`. */
  create(host: FigureHost): Figure;
}

export interface Figure {
  /**
   * Reads the attributes and `input`, initially and after each change. If it throws, the error replaces the figure
   * until the next change. While a returned promise is pending, `ready` waits and only `configure` and `dispose` are
   * called.
   */
  configure(settings: Settings): void | Promise<void>;
  /** Steps run from 0 to this. If it changes outside `configure`, call `host.refresh()`. */
  readonly lastStep: number;
  /** The oldest step that a live figure can still draw. */
  readonly firstStep?: number;
  /** Appends `items` to a live figure's `stream`, or throws and changes nothing. */
  push?(items: readonly unknown[], stream: string | undefined): void;
  /** A live picture keeps its height until this changes, as when the user expands a table. */
  readonly layoutKey?: unknown;
  /** Plain data for the element's `state` and its `step` event. */
  getState(step: number): { step: number };
  /**
   * Draws `view` as SVG. It is called on every animation frame and by `toSVG`, for any step in any order. Everything
   * that an export should show belongs here. Classes from `styles` may be used.
   */
  draw(view: View): Drawing;
  /** Under `fit`, a layout width that shows content which a narrower layout would omit. */
  getPreferredWidth?(view: View): number;

  /** A multiplier for the duration of the animation into `step`, and for the delay after it. */
  getDurationFactor?(step: number): number;
  /** The accessible name, which is also the title of an export. */
  getTitle(language: Language): string;
  /** A sentence on `view.step`. It is shown under the picture, announced and exported. */
  getCaption(view: View): string;
  /** HTML above the picture. */
  renderHeader?(view: View): TemplateResult;
  /** HTML under the player. `.fields`, `label`, `button`, `.primary`, `.note` and `.problem` are styled. */
  renderControls?(view: View): TemplateResult;
  /** HTML under the controls, drawn on every frame. */
  renderFooter?(view: View): TemplateResult | undefined;
  /**
   * Returns the attributes that reproduce the user's edits; `null` removes one. They go into `toHTML`, and onto the
   * element when it is disconnected. Edits made by `host.setAttributes` need not be included. With `inline`, they
   * contain the data itself and no `src`. A live figure gives its retained data, and the `step` within that data.
   */
  getAttributes?(inline: boolean): AttributeValues;
  /** Whether the figure holds user edits. The element itself tracks those made by `host.setAttributes`. */
  readonly edited?: boolean;
  /** Reverts the edits that `edited` reports. */
  restore?(): void;
  /** Replace the element's `playing`, `play` and `pause` in a figure without the player. */
  readonly playing?: boolean;
  play?(): void;
  pause?(): void;
  /** Back the element's `code` and `run`. */
  code?: string;
  run?(): Promise<void>;

  /** Computes what the figure would otherwise compute only on request or on screen. */
  prepareForPrint?(): Promise<void>;

  /** Called when the figure enters or leaves the viewport. While `visible` is false, it should do no work. */
  setVisible?(visible: boolean): void;
  /** Frees its wasm memory and workers. Nothing is called afterwards. */
  dispose(): void;
}

export type AttributeValues = Record<string, string | null>;

export interface Settings {
  attributes: Attributes;
  /** The element's `input` property: data too structured or too large for an attribute. */
  input: unknown;
  /** The attribute names, or `"input"`, that changed since the last call; all of them on the first call. */
  changedNames: ReadonlySet<string>;
  /** Aborted by the next `configure`, and by `dispose`. */
  signal: AbortSignal;
}

export interface View {
  step: number;
  /** How much of the change from `step - 1` to `step` to show: linear in time, and 1 at rest. */
  progress: number;
  /** The width to lay out for, in the picture's units: 260 or more. Above 1,040, a figure is magnified. */
  width: number;
  /**
   * Under `fit`, the available height; the figure then uses the presentation font sizes of draw/text.ts. The element
   * tries several sizes, and takes the smallest at which the drawing is no taller than `height`.
   */
  height?: number | undefined;
  language: Language;
  panels: ReadonlySet<string>;
  controls: ReadonlySet<string>;
  /** False in an export, which has no handles, hover or focus. */
  interactive: boolean;
}

/** The element's services to a figure. */
export interface FigureHost {
  readonly step: number;
  readonly language: Language;
  /** The shadow root, for moving focus. */
  readonly root: ParentNode;
  /** Requests a render, and clamps the step to `lastStep`. */
  refresh(): void;
  /** A move of one step is animated. Returns whether the step changed. */
  seek(step: number): boolean;
  /** Replays the current step's animation. */
  replay(): void;
  play(): void;
  pause(): void;
  /** Sets attributes on the element and applies them synchronously, through `configure`. `restore` reverts them. */
  setAttributes(values: AttributeValues): void;
  /** Returns the message of `error` in the current language. Store the error, and call this while rendering. */
  formatError(error: Error): string;
  /** Dispatches a bubbling, composed event from the element. */
  emit(type: string, detail: unknown): void;
  /** Returns the position of `event` in the picture's units, accounting for CSS transforms. */
  getPointerPosition(event: MouseEvent): { x: number; y: number };
}
