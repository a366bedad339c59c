import type { ReactiveController, ReactiveControllerHost } from "lit";

/** Shows a figure's frame in full screen. An iPhone allows that only for videos, so there it covers the viewport. */
export class FullScreenController implements ReactiveController {
  /** While in full screen, the element's former height, which a placeholder reserves in the page. */
  placeholderHeight: number | undefined;

  readonly #host: HTMLElement & ReactiveControllerHost;
  readonly #getFrame: () => HTMLElement;

  constructor(host: HTMLElement & ReactiveControllerHost, getFrame: () => HTMLElement) {
    this.#host = host;
    this.#getFrame = getFrame;
    host.addController(this);
    host.addEventListener(
      "fullscreenchange",
      () => this.#getFrame().matches(":fullscreen") || this.#setPlaceholderHeight(undefined),
    );
  }

  /** False in an iframe without `allowfullscreen`, where covering the viewport would gain nothing. */
  get isAvailable(): boolean {
    return document.fullscreenEnabled || window === top;
  }

  get isActive(): boolean {
    return this.placeholderHeight !== undefined;
  }

  hostDisconnected(): void {
    this.placeholderHeight = undefined;
  }

  toggle(): void {
    if (this.isActive) {
      this.exit();
      return;
    }
    this.#setPlaceholderHeight(this.#host.offsetHeight);
    // If the request is rejected, the frame still covers the viewport.
    if (document.fullscreenEnabled)
      this.#getFrame()
        .requestFullscreen()
        .catch(() => {});
  }

  exit(): void {
    if (!this.isActive) return;
    if (this.#host.shadowRoot?.fullscreenElement) document.exitFullscreen();
    this.#setPlaceholderHeight(undefined);
  }

  #setPlaceholderHeight(placeholderHeight: number | undefined): void {
    this.placeholderHeight = placeholderHeight;
    this.#host.requestUpdate();
  }
}
