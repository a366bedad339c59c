import { clamp } from "../../draw/motion.js";
import type { SVGOptions } from "../../element/arguments.js";
import type { EmbedSource } from "../../element/embed-request.js";
import { SLIDE_SIZE } from "../../element/fit.js";
import { serializeTag } from "../../element/markup.js";
import { type Language, parseLanguage } from "../../i18n/language.js";
import { createFigurePage, createFileName } from "../embed-file.js";
import { loadScriptText, type ScriptName, selectScript } from "../scripts.js";

type Theme = "auto" | "light" | "dark";
type AttributeRecord = Record<string, string>;

/** Controls that the slide preset keeps: `drag` takes no space, and `fetch` and `run` affect the result shown. */
const SLIDE_CONTROLS = ["drag", "fetch", "run"];
/** Each step takes one key press, so the slide preset truncates a long stream to this many steps. */
const SLIDE_STEP_COUNT = 24;

function omitNulls(values: Record<string, string | null>): AttributeRecord {
  return Object.fromEntries(Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== null));
}

/** The export settings that the user chooses in the dialog. They do not affect the figure on the page. */
export class EmbedDraft {
  readonly script: ScriptName | undefined;
  readonly panels: Record<string, boolean>;
  theme: Theme;
  language: Language;
  autoplay: boolean;
  /** The steps that a slide goes through. */
  readonly slideRange: { from: number; to: number };

  /** The attributes without inlining: large data is referenced by `src`. */
  readonly #attributes: AttributeRecord;
  readonly #initialPanels: string;
  /** The value of `panels` before the slide preset was enabled; `undefined` while it is disabled. */
  #panelsBeforePreset: Record<string, boolean> | undefined;

  constructor(readonly embedSource: EmbedSource) {
    const { element, overrides, playing, site } = embedSource;
    this.#attributes = omitNulls({ ...element.toAttributes(), ...overrides });
    this.script = selectScript(this.#attributes.figure?.toLowerCase() ?? "models", site);
    this.panels = element.panels;
    this.#initialPanels = this.#visiblePanels.join(" ");
    const overriddenPanels = overrides.panels?.split(/[\s,]+/);
    if (overriddenPanels) for (const name in this.panels) this.panels[name] = overriddenPanels.includes(name);
    this.theme = (this.#attributes.theme?.trim().toLowerCase() ?? "auto") as Theme;
    this.language = parseLanguage(this.#attributes.lang);
    this.autoplay = playing;
    const { firstStep, lastStep } = element;
    // A figure at its last step would give a slide with no steps.
    const from = embedSource.view.step < lastStep ? embedSource.view.step : firstStep;
    this.slideRange = { from, to: lastStep - from > 2 * SLIDE_STEP_COUNT ? from + SLIDE_STEP_COUNT : lastStep };
  }

  /** Sets one `end` of `slideRange` to the nearest valid `step`, and moves the other end if the two would cross. */
  setSlideStep(end: "from" | "to", step: number): void {
    const { slideRange: range, embedSource } = this;
    if (!Number.isNaN(step))
      range[end] = clamp(Math.round(step), embedSource.element.firstStep, embedSource.element.lastStep);
    if (range.from > range.to) range.from = range.to = range[end];
  }

  /** The slide preset: `fit`, only the panels that fit at presentation size, no control rows and no autoplay. */
  get slide(): boolean {
    return !!this.#panelsBeforePreset;
  }

  set slide(isEnabled: boolean) {
    const previousPanels = this.#panelsBeforePreset;
    this.#panelsBeforePreset = isEnabled ? { ...this.panels } : undefined;
    const selectedPanels = this.#selectFittingPanels();
    for (const name in this.panels) this.panels[name] = isEnabled ? selectedPanels.has(name) : !!previousPanels?.[name];
  }

  get title(): string {
    return this.embedSource.figure.getTitle(this.language);
  }

  /** Whether the data is referenced by `src`, and so is serialized only on request. */
  get hasLargeData(): boolean {
    return "src" in this.#attributes;
  }

  get fileName(): string {
    return createFileName(serializeTag(this.getAttributes(false)));
  }

  /** The `toSVG` options for these settings. */
  get svgOptions(): SVGOptions {
    const { theme, slide } = this;
    return {
      panels: this.#visiblePanels,
      lang: this.language,
      ...(theme !== "auto" && { theme }),
      ...(slide && SLIDE_SIZE.pixels),
    };
  }

  getAttributes(inline = this.hasLargeData): AttributeRecord {
    const { element, overrides, definition, figure, view } = this.embedSource;
    const { from, to } = this.slideRange;
    const panels = this.#visiblePanels.join(" ");
    const selectedAttributes = omitNulls({
      ...(inline ? { ...element.toAttributes({ inline }), ...overrides } : this.#attributes),
      ...((panels !== this.#initialPanels || overrides.panels) && { panels: panels || "none" }),
      ...(this.slide && { fit: "", "no-embed": "" }),
      // A figure without the player cannot be used without its own controls.
      ...(this.slide &&
        definition.hasPlayer && {
          controls: SLIDE_CONTROLS.filter((name) => view.controls.has(name)).join(" ") || "none",
          step: from ? String(from) : null,
          ...(to < element.lastStep && { "last-step": String(to) }),
        }),
      // The race figure has no steps to navigate, so on a slide it autoplays.
      autoplay: (this.slide ? !definition.hasPlayer && figure.play : this.autoplay) ? "" : null,
      theme: this.theme === "auto" ? null : this.theme,
      lang: this.language,
    });
    return definition.filterEmbedAttributes?.(selectedAttributes) ?? selectedAttributes;
  }

  loadScriptText(): Promise<string> {
    return loadScriptText(this.script ?? "standalone.js", this.embedSource.site);
  }

  async createFile(): Promise<Blob> {
    const page = createFigurePage(this.getAttributes(), this.title, await this.loadScriptText());
    return new Blob([page], { type: "text/html" });
  }

  get #visiblePanels(): string[] {
    return Object.keys(this.panels).filter((name) => this.panels[name]);
  }

  #selectFittingPanels(): Set<string> {
    const { definition, figure, view } = this.embedSource;
    const { panels: allPanels, defaultPanels = allPanels, slidePanels = [] } = definition;
    const filterVisible = (names: readonly string[]) => names.filter((name) => name !== "caption" && this.panels[name]);
    // If exactly one non-default panel is visible, it gets the highest priority.
    const nonDefaultPanels = filterVisible(allPanels).filter(
      (name) => !(slidePanels.includes(name) && defaultPanels.includes(name)),
    );
    const rankedPanels = new Set(
      filterVisible([...(nonDefaultPanels.length === 1 ? nonDefaultPanels : []), ...slidePanels, ...allPanels]),
    );
    const { width, caption: captionHeight } = SLIDE_SIZE.units;
    const height = SLIDE_SIZE.units.height - (this.panels.caption ? captionHeight : 0);
    const selectedPanels = new Set<string>();
    for (const name of rankedPanels) {
      const panels = new Set([...selectedPanels, name]);
      const drawing = figure.draw({ ...view, width, height, panels, language: this.language, interactive: false });
      if (selectedPanels.size === 0 || drawing.height <= height + 0.5) selectedPanels.add(name);
    }
    return this.panels.caption ? selectedPanels.add("caption") : selectedPanels;
  }
}
