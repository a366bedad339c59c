import { type CSSResultGroup, html, LitElement, nothing, type TemplateResult } from "lit";
import { clamp } from "../draw/motion.js";
import { formatError } from "../i18n/errors.js";
import { LANGUAGE_TAGS } from "../i18n/language.js";
import { attachErrorCode } from "../lib/errors.js";
import { checkStep, checkSVGOptions, readInlineOption, type SVGOptions, type TagOptions } from "./arguments.js";
import { isUnavailableError } from "./browser-support.js";
import { EditTracker } from "./edits.js";
import type { EmbedRequest, EmbedSource } from "./embed-request.js";
import { EnvironmentController } from "./environment.js";
import { exportSVG } from "./export.js";
import { withPageStyle } from "./export-style.js";
import { Feed } from "./feed.js";
import type { AttributeValues, FigureHost, View } from "./figure.js";
import { getPointerPosition, renderFigure } from "./frame.js";
import { FullScreenController } from "./full-screen.js";
import { addKeyboardListeners } from "./keyboard.js";
import { computeFlowWidth, FitLayout, getPadding } from "./layout.js";
import { FigureLoader, type LoadedFigure } from "./loader.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { serializeTag } from "./markup.js";
import { COMMON_ATTRIBUTES } from "./options.js";
import { Player, prefersReducedMotion } from "./player.js";
import { ReflectingElement, type SlidingWindowProperties, writeAttribute } from "./properties.js";
import { registry } from "./registry.js";
import { adoptSheets, styles } from "./styles.js";
import { ValueTooltipController } from "./value-tooltip.js";

/** The fields besides `step` depend on the figure. */
export type FigureState = { step: number } & Record<string, unknown>;

declare global {
  interface HTMLElementTagNameMap {
    "sliding-window": SlidingWindowElement;
  }
}

/** `<sliding-window>`: one figure and its player. */
export class SlidingWindowElement extends ReflectingElement {
  static override readonly name: string = "SlidingWindowElement";
  static override styles: CSSResultGroup = styles;
  static override shadowRootOptions: ShadowRootInit = { ...LitElement.shadowRootOptions, delegatesFocus: true };

  readonly #player = new Player({
    onStep: () => this.#emit("step", this.state),
    redraw: () => this.requestUpdate(),
    onFrame: () => super.requestUpdate(),
    getDurationFactor: (step) => this.#loader.loadedFigure?.figure.getDurationFactor?.(step) ?? 1,
  });
  readonly #loader: FigureLoader = new FigureLoader(this, this.#createFigureHost(), () => this.#handleLoadResult());
  readonly #environment = new EnvironmentController(
    this,
    () => this.#getPart("frame"),
    () => this.#updateVisibility(),
  );
  readonly #fullScreen = new FullScreenController(this, () => this.#getPart("frame"));
  readonly #layout: FitLayout = new FitLayout(this, () => {
    const { loadedFigure } = this.#loader;
    if (!loadedFigure || !this.#isFitMode || this.#player.frame.progress < 1) return undefined;
    return { frame: this.#getPart("frame"), loadedFigure, view: this.#createView(loadedFigure) };
  });
  readonly #edits = new EditTracker(this);
  readonly #feed = new Feed();
  #input: unknown;
  /** Incremented by every update except animation frames, which render only the picture. */
  #revision = 0;
  /** The seek and play requests to apply once the figure has loaded. */
  #pendingState: { step?: number | "attribute"; play?: boolean | "attribute" } = {};
  #readyResolvers: (() => void)[] = [];

  constructor() {
    super();
    this.addController(new ValueTooltipController(this));
  }

  /** Resolves once the current attributes are applied and rendered, or their error is shown. */
  get ready(): Promise<void> {
    this.#loader.applyWhenCompiled();
    this.requestUpdate();
    return new Promise((resolve) => this.#readyResolvers.push(resolve));
  }

  /** Data too structured or too large for an attribute. Its type depends on the figure. */
  get input(): unknown {
    return this.#input;
  }

  set input(input: unknown) {
    this.#input = input;
    this.#loader.invalidate("input");
  }

  /** The figure's state at the current step; `undefined` while loading or after an error. */
  get state(): FigureState | undefined {
    return this.#loader.apply()?.figure.getState(this.#player.step);
  }

  /** The error that is shown in place of the figure. */
  get error(): Error | undefined {
    this.#loader.apply();
    return this.#loader.error;
  }

  /** Every panel that the figure has, and whether it is shown. */
  get panels(): Record<string, boolean> {
    const loadedFigure = this.#loader.apply();
    const names = loadedFigure ? [...loadedFigure.definition.panels, "caption"] : [];
    return Object.fromEntries(names.map((name) => [name, !!loadedFigure?.options.panels.has(name)]));
  }

  set panels(panels: SlidingWindowProperties["panels"] | Record<string, boolean>) {
    const isRecord = typeof panels === "object" && panels && !Array.isArray(panels);
    const names = isRecord ? Object.entries(panels).flatMap(([name, isVisible]) => (isVisible ? [name] : [])) : panels;
    writeAttribute(this, "panels", names);
  }

  get step(): number {
    return this.#loader.apply() ? this.#player.step : 0;
  }

  set step(step: SlidingWindowProperties["step"]) {
    writeAttribute(this, "step", step);
  }

  get firstStep(): number {
    return this.#loader.apply() ? this.#player.first : 0;
  }

  set firstStep(step: SlidingWindowProperties["step"]) {
    writeAttribute(this, "first-step", step);
  }

  get lastStep(): number {
    return this.#loader.apply() ? this.#player.last : 0;
  }

  set lastStep(step: SlidingWindowProperties["step"]) {
    writeAttribute(this, "last-step", step);
  }

  /** The text in a code figure's editor. Until the figure has loaded, it is the attribute, which is the skeleton. */
  get code(): string | null {
    return this.#loader.apply()?.figure.code ?? this.getAttribute("code");
  }

  set code(code: SlidingWindowProperties["code"]) {
    const figure = this.#loader.loadedFigure && this.#loader.apply()?.figure;
    if (figure?.run && typeof code === "string") figure.code = code;
    else writeAttribute(this, "code", code);
  }

  get playing(): boolean {
    const loadedFigure = this.#loader.apply();
    return !!loadedFigure && (loadedFigure.figure.playing ?? (this.#player.playing || this.#player.isFollowing));
  }

  /** Whether the user has changed the figure's data, window or query. */
  get edited(): boolean {
    const { loadedFigure } = this.#loader;
    return !!loadedFigure?.definition.hasPlayer && (this.#edits.hasEditedAttributes || !!loadedFigure.figure.edited);
  }

  /** Reverts the user's edits, and seeks to the `step` attribute unless the figure is live. */
  restore(): void {
    if (!this.edited) return;
    const initialStep = this.#loader.loadedFigure?.options.step ?? 0;
    // The focused restore button is about to be removed.
    if (this.shadowRoot?.activeElement) this.#getPart("frame").focus({ preventScroll: true });
    const { isLive } = this.#player;
    if (!isLive) this.pause();
    if (this.#loader.loadedFigure?.figure.edited) this.#loader.loadedFigure.figure.restore?.();
    this.#edits.restore();
    if (!isLive) this.seek(initialStep);
    this.requestUpdate();
  }

  /** Seeks one step forward. Returns false at the last step. */
  next(): boolean {
    return !!this.#loader.apply() && this.seek(this.#player.step + 1);
  }

  /** Seeks one step back. Returns false at the first step. */
  previous(): boolean {
    return !!this.#loader.apply() && this.seek(this.#player.step - 1);
  }

  /** Seeks to `step`, clamped to `firstStep` and `lastStep`. Returns whether the step changed. */
  seek(step: number): boolean {
    checkStep(step);
    if (this.#loader.apply()) return this.#player.seek(step);
    this.#pendingState.step = step;
    return false;
  }

  play(): void {
    const loadedFigure = this.#loader.apply();
    if (!loadedFigure) this.#pendingState.play = true;
    else if (loadedFigure.definition.hasPlayer) this.#player.play();
    else loadedFigure.figure.play?.();
  }

  pause(): void {
    const loadedFigure = this.#loader.apply();
    if (!loadedFigure) this.#pendingState.play = false;
    this.#player.pause();
    loadedFigure?.figure.pause?.();
  }

  /** Adds one tuple or value, or an array of them, to a `live` figure. If any is invalid, it throws and adds none. */
  push(data: unknown, stream?: string): void {
    const loadedFigure = this.#loader.apply();
    if (this.#loader.error) throw this.#loader.error;
    this.#feed.push(loadedFigure, this.live, data, stream);
    if (loadedFigure) this.#player.extendRange(...this.#getStepRange(loadedFigure));
  }

  /** Goes to the newest step of a `live` figure and follows it, as the Live button does. */
  follow(): void {
    if (this.#loader.apply()) this.#player.follow();
  }

  /** Tests a code figure's code, as its Run button does. Resolves once `state` has the outcome. */
  async run(): Promise<void> {
    await this.ready;
    await this.#loader.loadedFigure?.figure.run?.();
  }

  /** Opens the Embed dialog, as its button does. */
  async embed(): Promise<void> {
    const loadedFigure = this.#loader.apply();
    const detail: EmbedRequest = { html: this.toHTML(), overrides: {} };
    if (!loadedFigure || !this.#emit("embed", detail, true)) return;
    const embedSource = this.createEmbedSource(detail);
    this.pause();
    if (embedSource) await (await registry.parts.loadEmbedDialog?.())?.(embedSource);
  }

  /** Returns what the Embed dialog needs of this figure; `undefined` while loading or after an error. @internal */
  createEmbedSource(request: EmbedRequest): EmbedSource | undefined {
    const loadedFigure = this.#loader.apply();
    if (!loadedFigure) return undefined;
    const playing = this.playing && !this.#player.isLive;
    return { ...request, ...loadedFigure, element: this, view: this.#createView(loadedFigure), playing };
  }

  /** Returns `step` as a self-contained SVG document, without changing the current step. */
  toSVG(step?: number, options: SVGOptions = {}): string {
    const loadedFigure = this.#loader.apply();
    if (!loadedFigure) {
      throw (
        this.error ??
        attachErrorCode(new Error("the figure is not ready: put it in a page and await its `ready`"), "not-ready")
      );
    }
    checkSVGOptions(options, Object.keys(this.panels));
    this.performUpdate();
    const view = this.#createView(loadedFigure);
    const { width = computeFlowWidth(this.#environment.width), height, progress = 1, theme } = options;
    const exportView = {
      ...view,
      step: clamp(checkStep(step ?? view.step), this.#player.first, this.#player.last),
      width,
      height,
      progress,
      panels: new Set(options.panels ?? view.panels),
      language: options.lang ?? view.language,
      interactive: false,
    };
    return withPageStyle(this.#getPart("frame"), theme, (style) => exportSVG(loadedFigure.figure, exportView, style));
  }

  /** Returns the attributes that reproduce the current state. */
  toAttributes(options: TagOptions = {}): Record<string, string> {
    const loadedFigure = this.#loader.apply();
    const names = loadedFigure
      ? [...COMMON_ATTRIBUTES, ...loadedFigure.definition.attributes]
      : SlidingWindowElement.observedAttributes;
    const values: AttributeValues = {
      ...Object.fromEntries(names.map((name) => [name, this.getAttribute(name)])),
      ...this.#getUserChanges(readInlineOption(options)),
      ...(loadedFigure?.options.live && { live: null, history: null, "first-step": null, "last-step": null }),
      lang: this.#environment.language,
    };
    return Object.fromEntries(Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== null));
  }

  /** Returns the `<sliding-window>` tag that reproduces the current state. */
  toHTML(options?: TagOptions): string {
    return serializeTag(this.toAttributes(options));
  }

  override attributeChangedCallback(name: string, oldValue: string | null, value: string | null): void {
    if (name === "step") this.#pendingState.step = "attribute";
    else if (oldValue === value) return;
    if (name === "figure") this.#pendingState = { step: "attribute", play: "attribute" };
    if (name === "autoplay") this.#pendingState.play = "attribute";
    this.#edits.clearOriginalValue(name);
    this.#loader.invalidate(name);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only moved in the DOM is reconnected before this microtask runs.
    queueMicrotask(() => {
      // A feed cannot be replayed, so a live figure is left to the garbage collector.
      if (this.isConnected || this.#player.isLive) return;
      const { step, ...changes } = this.#getUserChanges();
      const { loadedFigure } = this.#loader;
      const isEdited = loadedFigure?.figure.edited;
      if (loadedFigure) this.#pendingState.step ??= Number(step);
      this.#loader.dispose();
      if (isEdited) this.#edits.writeAttributes(changes);
      else for (const [name, value] of Object.entries(changes)) writeAttribute(this, name, value);
    });
  }

  override requestUpdate(...change: Parameters<LitElement["requestUpdate"]>): void {
    // Lit's constructor calls this before the fields exist.
    if (#revision in this) this.#revision++;
    super.requestUpdate(...change);
  }

  protected override shouldUpdate(): boolean {
    return this.isConnected;
  }

  protected override render(): TemplateResult {
    const { loadedFigure, error } = this.#loader;
    const { language, scheme, declaresScheme, width, isInReadingArea } = this.#environment;
    const messages = { en, zh }[language];
    const content = loadedFigure
      ? renderFigure(this, loadedFigure, this.#createView(loadedFigure), this.#player, this.#fullScreen, this.#revision)
      : error
        ? html`<p part="error" class="problem" role="alert"><b>${messages.failed}</b> ${this.#formatError(error)}</p>`
        : html`<p class="note loading">${messages.loading}</p>`;
    const theme = loadedFigure?.options.theme ?? "auto";
    const { placeholderHeight, isActive } = this.#fullScreen;
    const classes = [
      `frame themed pad${getPadding(width)}`,
      theme === "auto" && declaresScheme && "inherits",
      this.#isFitMode && "fit",
      isInReadingArea && "read",
      isActive && "covering",
      this.#player.isLive && "live",
    ];
    return html`<div part="frame" class=${classes.filter(Boolean).join(" ")} data-scheme=${theme === "auto" ? scheme : theme}
        lang=${LANGUAGE_TAGS[language]} role="group" aria-label=${loadedFigure?.figure.getTitle(language) ?? nothing}
        tabindex=${loadedFigure?.definition.hasPlayer ? 0 : -1}>${content}</div
      >${isActive ? html`<div .style=${`height:${placeholderHeight}px`}></div>` : nothing}${error && isUnavailableError(error) ? html`<slot></slot>` : nothing}`;
  }

  protected override firstUpdated(): void {
    const frame = this.#getPart("frame");
    addKeyboardListeners(frame, this, () =>
      this.#loader.loadedFigure?.definition.hasPlayer ? this.#player : undefined,
    );
    frame.addEventListener("keydown", ({ key }) => key === "Escape" && this.#fullScreen.exit());
  }

  protected override updated(): void {
    if (!this.#loader.isSettled) return;
    if (!this.isUpdatePending) for (const resolve of this.#readyResolvers.splice(0)) resolve();
  }

  /** Called by the reveal.js plugin in its print view. @internal */
  async prepareForPrint(): Promise<void> {
    await this.ready;
    await this.#loader.loadedFigure?.figure.prepareForPrint?.();
  }

  /** Called by the reveal.js plugin when the figure's slide is left. @internal */
  leaveFullScreen(): void {
    this.#fullScreen.exit();
  }

  get #isFitMode(): boolean {
    return this.#fullScreen.isActive || !!this.#loader.loadedFigure?.options.fit;
  }

  #getPart<Part extends Element = HTMLElement>(name: string): Part {
    return this.renderRoot.querySelector(`[part=${name}]`) as Part;
  }

  /** Returns the view of the current step with its animation complete. */
  #createView({ options: { panels, controls } }: LoadedFigure): View {
    const { language, width } = this.#environment;
    const box = this.#isFitMode ? this.#layout.box : { width: computeFlowWidth(width) };
    return { step: this.#player.step, progress: 1, ...box, language, panels, controls, interactive: true };
  }

  #formatError(error: Error): string {
    return formatError(error, this.#environment.language, ...(this.#loader.definition?.errors ?? []));
  }

  #getUserChanges(inline = false): AttributeValues {
    const figure = this.#loader.loadedFigure?.figure;
    return figure
      ? { step: this.#player.step ? String(this.#player.step) : null, ...figure.getAttributes?.(inline) }
      : {};
  }

  #handleLoadResult(): void {
    const { loadedFigure, error } = this.#loader;
    this.#updateVisibility();
    if (!loadedFigure) return void this.dispatchEvent(new CustomEvent("error", { detail: error }));
    const { options, definition } = loadedFigure;
    adoptSheets(this.renderRoot as ShadowRoot, [styles, definition.styles ?? []]);
    const { step, play } = this.#pendingState;
    this.#pendingState = {};
    this.#player.setPlaybackOptions(options.speed, options.loop);
    this.#player.setLive(options.live);
    this.#feed.flush(loadedFigure);
    this.#updateStepRange(
      step !== "attribute" ? step : options.live && !this.hasAttribute("step") ? undefined : options.step,
    );
    if (options.live && play === "attribute") return;
    if (play === "attribute" ? options.autoplay && !prefersReducedMotion() : play) this.play();
    else if (play !== undefined) this.pause();
  }

  #getStepRange({ options, figure }: LoadedFigure): [first: number, last: number] {
    const { firstStep = 0, lastStep } = figure;
    return options.live ? [firstStep, lastStep] : [options.firstStep, Math.min(options.lastStep, lastStep)];
  }

  #updateStepRange(step?: number): void {
    const { loadedFigure } = this.#loader;
    if (loadedFigure) this.#player.setRange(...this.#getStepRange(loadedFigure), step);
    this.requestUpdate();
  }

  #updateVisibility(): void {
    const { visible } = this.#environment;
    this.#player.setVisible(visible && !!this.#loader.loadedFigure);
    this.#loader.loadedFigure?.figure.setVisible?.(visible);
    this.requestUpdate();
  }

  #emit(type: string, detail: unknown, cancelable = false): boolean {
    return this.dispatchEvent(new CustomEvent(type, { detail, cancelable, bubbles: true, composed: true }));
  }

  #createFigureHost(): FigureHost {
    const element = this;
    return {
      get step() {
        return element.#player.step;
      },
      get language() {
        return element.#environment.language;
      },
      get root() {
        return element.renderRoot;
      },
      refresh: () => this.#updateStepRange(),
      seek: (step) => this.seek(step),
      replay: () => this.#player.animate(),
      play: () => this.play(),
      pause: () => this.pause(),
      setAttributes: (values) => {
        this.#edits.writeAttributes(values);
        this.#loader.apply();
      },
      formatError: (error) => this.#formatError(error),
      emit: (type, detail) => this.#emit(type, detail),
      getPointerPosition: (event) => getPointerPosition(this.#getPart("picture"), event),
    };
  }
}
