import type { ReactiveController, ReactiveControllerHost } from "lit";
import { Attributes } from "./attributes.js";
import { checkBrowser, createUnavailableError, startBinaries } from "./browser-support.js";
import type { Figure, FigureDefinition, FigureHost } from "./figure.js";
import { type Options, readOptions } from "./options.js";
import { FIGURE_NAMES, type FigureName, registry } from "./registry.js";

export interface LoadedFigure {
  definition: FigureDefinition;
  figure: Figure;
  options: Options;
}

type Host = HTMLElement & ReactiveControllerHost & { input: unknown };

function readAttributes(element: Element): Attributes {
  return new Attributes(Object.fromEntries(Array.from(element.attributes, ({ name, value }) => [name, value])));
}

function readFigureName(attributes: Attributes): FigureName {
  return attributes.readChoice("figure", FIGURE_NAMES) ?? "models";
}

/** Returns the definition of figure `name`, or a promise that resolves when the lookup should be retried. */
function resolveDefinition(name: FigureName): FigureDefinition | Promise<void> {
  checkBrowser();
  const source = registry.parts[name];
  if (typeof source === "object") return source;
  if (source) {
    const rejectWithCause = (cause: unknown) =>
      Promise.reject(Object.assign(createUnavailableError("figure-not-fetched"), { cause }));
    return source().then((definition) => void Object.assign(registry.parts, { [name]: definition }), rejectWithCause);
  }
  if (document.readyState === "complete") throw createUnavailableError("figure-not-in-script");
  // A script later in the page may still register the figure.
  return new Promise((resolve) => {
    registry.addEventListener("change", () => resolve(), { once: true });
    addEventListener("load", () => resolve(), { once: true });
  });
}

/** Turns an element's attributes into a configured figure, or into an error. */
export class FigureLoader implements ReactiveController {
  /** `loadedFigure` and `error` are both `undefined` while loading. */
  loadedFigure: LoadedFigure | undefined;
  error: Error | undefined;

  readonly #host: Host;
  readonly #figureHost: FigureHost;
  readonly #onSettled: () => void;
  /** The attribute names, or `"input"`, that changed since the last successful `configure`. */
  readonly #changedNames = new Set<string>();
  /** The figure instance survives a configuration error, so that the user's edits do too. */
  #instance: Omit<LoadedFigure, "options"> | undefined;
  /** Belongs to the latest `apply`. `invalidate` aborts and clears it. */
  #abortController: AbortController | undefined;

  constructor(host: Host, figureHost: FigureHost, onSettled: () => void) {
    this.#host = host;
    this.#figureHost = figureHost;
    this.#onSettled = onSettled;
    host.addController(this);
  }

  get definition(): FigureDefinition | undefined {
    return this.#instance?.definition;
  }

  /** Whether `loadedFigure` or `error` is the result of the current attributes. */
  get isSettled(): boolean {
    return !!this.#abortController && !!(this.loadedFigure ?? this.error);
  }

  hostConnected(): void {
    registry.addEventListener("change", this.#retry);
    this.invalidate();
  }

  hostDisconnected(): void {
    registry.removeEventListener("change", this.#retry);
  }

  /** Marks `name` as changed. Changes are batched, and applied asynchronously or on the next call of `apply`. */
  invalidate(name?: string): void {
    if (name) this.#changedNames.add(name);
    this.#abortController?.abort();
    this.#abortController = undefined;
    // A figure starts in a task of its own, so that a page with dozens can paint the first one early.
    if (this.loadedFigure) this.applyWhenCompiled();
    else setTimeout(() => this.applyWhenCompiled());
  }

  /** Applies the changes once the figure's WebAssembly has been compiled, off the main thread. */
  async applyWhenCompiled(): Promise<void> {
    if (this.#abortController || !this.#host.isConnected) return;
    try {
      const name = readFigureName(readAttributes(this.#host));
      await resolveDefinition(name);
      await Promise.all((registry.parts[name] as FigureDefinition).binaries?.map((binary) => binary.ready()) ?? []);
    } catch {
      // `apply` raises the same error, and reports it.
    }
    this.apply();
  }

  /** Applies pending changes synchronously. Returns `undefined` while loading or after an error. */
  apply(): LoadedFigure | undefined {
    if (this.#abortController || !this.#host.isConnected) return this.loadedFigure;
    this.#abortController = new AbortController();
    const { signal } = this.#abortController;
    this.loadedFigure = this.error = undefined;
    this.#host.requestUpdate();
    const settle = (loadedFigure: LoadedFigure | undefined, error?: unknown) => {
      if (signal.aborted) return;
      this.loadedFigure = loadedFigure;
      if (loadedFigure) this.#changedNames.clear();
      else this.error = error instanceof Error ? error : new Error(String(error));
      this.#onSettled();
    };
    const settleWithError = (error: unknown) => settle(undefined, error);
    try {
      const attributes = readAttributes(this.#host);
      const definition = resolveDefinition(readFigureName(attributes));
      if (definition instanceof Promise) {
        definition.then(() => signal.aborted || this.invalidate(), settleWithError);
        return undefined;
      }
      const loadedFigure = {
        definition,
        options: readOptions(attributes, definition),
        figure: this.#getOrCreateFigure(definition),
      };
      const changedNames = new Set([...definition.attributes, "input"].filter((name) => this.#changedNames.has(name)));
      const configurePromise =
        changedNames.size > 0 &&
        loadedFigure.figure.configure({ attributes, input: this.#host.input, changedNames, signal });
      if (configurePromise) configurePromise.then(() => settle(loadedFigure)).catch(settleWithError);
      else settle(loadedFigure);
    } catch (error) {
      settleWithError(error);
    }
    return this.loadedFigure;
  }

  dispose(): void {
    this.#abortController?.abort();
    this.#instance?.figure.dispose();
    this.#instance = this.loadedFigure = this.#abortController = undefined;
  }

  /** Called when the registry changes, since a later script may have added the missing figure. */
  #retry = (): void => {
    if (!this.#instance) this.invalidate();
  };

  #getOrCreateFigure(definition: FigureDefinition): Figure {
    if (this.#instance?.definition !== definition) {
      this.#instance?.figure.dispose();
      this.#instance = undefined;
      startBinaries(definition);
      this.#instance = { definition, figure: definition.create(this.#figureHost) };
      for (const name of [...definition.attributes, "input"]) this.#changedNames.add(name);
    }
    return this.#instance.figure;
  }
}
