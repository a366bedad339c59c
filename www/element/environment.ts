import type { ReactiveController, ReactiveControllerHost } from "lit";
import { type Language, parseLanguage } from "../i18n/language.js";

type ColorScheme = "light" | "dark";

const DARK_SCHEME_QUERY = "(prefers-color-scheme: dark)";

/** Infers the scheme from the nearest opaque background, since slide and book themes often omit `color-scheme`. */
function getBackgroundScheme(element: Element | null): ColorScheme | undefined {
  if (!element) return undefined;
  const rgbMatch = /^rgb\((\d+), (\d+), (\d+)\)/.exec(getComputedStyle(element).backgroundColor);
  if (!rgbMatch) return getBackgroundScheme(element.parentElement);
  return rgbMatch.slice(1).reduce((sum, channel) => sum + Number(channel), 0) < 3 * 128 ? "dark" : "light";
}

/** Observes the element's size, visibility, language and colour scheme. */
export class EnvironmentController implements ReactiveController {
  /** The frame's width in CSS pixels, before transforms. The initial value applies until it is first measured. */
  width = 720;
  visible = false;
  /** Whether the frame intersects the top 40% of the viewport. */
  isInReadingArea = false;
  /** The scheme that `theme="auto"` resolves to. */
  scheme: ColorScheme = "light";
  /** Whether the page sets `color-scheme`, which the figure then inherits. */
  declaresScheme = false;

  readonly #host: HTMLElement & ReactiveControllerHost;
  readonly #getFrame: () => HTMLElement | null;
  readonly #onChange: () => void;
  #disconnectObservers: (() => void) | undefined;

  constructor(host: HTMLElement & ReactiveControllerHost, frame: () => HTMLElement | null, onChange: () => void) {
    this.#host = host;
    this.#getFrame = frame;
    this.#onChange = onChange;
    host.addController(this);
  }

  get language(): Language {
    let element: Element | undefined = this.#host;
    while (element && !element.closest("[lang]")) element = (element.getRootNode() as ShadowRoot).host;
    return parseLanguage(element?.closest("[lang]")?.getAttribute("lang"));
  }

  /** Starts the observers after the first render, which creates the frame. */
  hostUpdated(): void {
    const frame = this.#getFrame();
    if (this.#disconnectObservers || !frame) return;
    const ownerDocument = frame.ownerDocument;
    let isIntersecting = false;
    let resizeFrameId = 0;
    const updateVisibility = () => {
      this.visible = isIntersecting && !ownerDocument.hidden;
      this.#onChange();
    };
    const updateEnvironment = () => {
      this.#measure(frame);
      updateVisibility();
    };
    const visibilityObserver = new IntersectionObserver((entries) => {
      isIntersecting = entries.at(-1)?.isIntersecting ?? false;
      updateEnvironment();
    });
    const updateReadingArea = (entries: IntersectionObserverEntry[]) => {
      this.isInReadingArea = entries.at(-1)?.isIntersecting ?? false;
      this.#host.requestUpdate();
    };
    const readingAreaObserver = new IntersectionObserver(updateReadingArea, { rootMargin: "0px 0px -60% 0px" });
    // Rendering changes the height, which inside the callback would raise a ResizeObserver loop error.
    const resizeObserver = new ResizeObserver(() => {
      cancelAnimationFrame(resizeFrameId);
      if (frame.offsetWidth !== this.width || frame.matches(".fit"))
        resizeFrameId = requestAnimationFrame(updateEnvironment);
    });
    const themeObserver = new MutationObserver(updateEnvironment);
    const darkSchemeQuery = matchMedia(DARK_SCHEME_QUERY);
    darkSchemeQuery.addEventListener("change", updateEnvironment);
    for (const observer of [visibilityObserver, readingAreaObserver, resizeObserver]) observer.observe(frame);
    for (const root of [ownerDocument.documentElement, ownerDocument.body])
      if (root) themeObserver.observe(root, { attributes: true });
    ownerDocument.addEventListener("visibilitychange", updateVisibility);
    this.#disconnectObservers = () => {
      for (const observer of [visibilityObserver, readingAreaObserver, resizeObserver, themeObserver])
        observer.disconnect();
      cancelAnimationFrame(resizeFrameId);
      ownerDocument.removeEventListener("visibilitychange", updateVisibility);
      darkSchemeQuery.removeEventListener("change", updateEnvironment);
      isIntersecting = false;
      updateVisibility();
    };
    updateEnvironment();
  }

  hostDisconnected(): void {
    this.#disconnectObservers?.();
    this.#disconnectObservers = undefined;
  }

  #measure(frame: HTMLElement): void {
    const host = this.#host;
    this.width = frame.offsetWidth || this.width;
    const inheritedScheme = getComputedStyle(host).colorScheme;
    const meta = host.ownerDocument.querySelector<HTMLMetaElement>("meta[name=color-scheme]");
    const declaredScheme = inheritedScheme === "normal" ? meta?.content : inheritedScheme;
    const preferredScheme = matchMedia(DARK_SCHEME_QUERY).matches ? "dark" : "light";
    this.declaresScheme = declaredScheme !== undefined;
    if (declaredScheme === undefined) this.scheme = getBackgroundScheme(host) ?? preferredScheme;
    else
      this.scheme = declaredScheme.includes(preferredScheme)
        ? preferredScheme
        : declaredScheme.includes("dark")
          ? "dark"
          : "light";
  }
}
