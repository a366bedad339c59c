// A reveal.js plugin. Each step of a figure becomes a hidden fragment, so that any navigation of the deck (a remote, a
// swipe, the speaker view) steps through the figure before it leaves the slide.
//
// reveal.js clones slides to print them, and parses them again when it leaves its scroll view. So the plugin keeps its
// state in the markup, and listens on the deck, never on a figure.

import type { SlidingWindowElement } from "../element/element.js";

/** reveal.js visits every fragment on every move, and a stream may have 100,000 steps. */
const MAX_STEP_FRAGMENTS = 200;
const MIN_FIGURE_HEIGHT = 120;

export interface Deck {
  getSlidesElement(): Element | null;
  getCurrentSlide(): Element | undefined;
  getConfig(): { controls?: unknown; view?: unknown };
  getComputedSlideSize(): { width: number; height: number };
  layout(): void;
  navigateFragment(index: number): void;
  next(): void;
  prev(): void;
  up(): void;
  down(): void;
  on(type: string, listener: () => void): void;
}

const findFigures = (scope: Element | undefined) => [...(scope?.querySelectorAll("sliding-window") ?? [])];
const findFragments = (scope: Element | null) => [...(scope?.querySelectorAll<HTMLElement>(".fragment") ?? [])];
const getFragmentIndex = (fragment: HTMLElement) => Number(fragment.dataset.fragmentIndex);
const getFragmentStep = (stepFragment: HTMLElement) => Number(stepFragment.dataset.figureStep);

function findStepFragments(figure: Element): HTMLElement[] {
  const stepFragments: HTMLElement[] = [];
  for (
    let sibling = figure.nextElementSibling;
    sibling?.matches("[data-figure-step]");
    sibling = sibling.nextElementSibling
  ) {
    stepFragments.push(sibling as HTMLElement);
  }
  return stepFragments;
}

/** Gives `figure` one fragment for each remaining step. A reset or new data changes that range. */
function syncStepFragments(figure: SlidingWindowElement): HTMLElement[] {
  const oldFragments = findStepFragments(figure);
  if (!figure.state || figure.hasAttribute("autoplay")) return oldFragments;
  const { step, lastStep } = figure;
  const oldStart = oldFragments[0] ? getFragmentStep(oldFragments[0]) - 1 : step;
  const start = step >= oldStart && step <= oldStart + MAX_STEP_FRAGMENTS ? oldStart : step;
  const length = Math.min(lastStep - start, MAX_STEP_FRAGMENTS);
  if (start === oldStart && length === oldFragments.length) return oldFragments;

  const stepFragments = Array.from({ length }, (_, index) => {
    const stepFragment = Object.assign(document.createElement("span"), { className: "fragment", hidden: true });
    stepFragment.dataset.figureStep = String(start + index + 1);
    return stepFragment;
  });
  const otherFragments = findFragments(figure.closest("section")).filter(
    (fragment) => !oldFragments.includes(fragment),
  );
  // If reveal.js has already indexed the slide's fragments, the new ones must take the indices of `oldFragments`.
  if (
    otherFragments.every((fragment) => getFragmentIndex(fragment) >= 0) &&
    (oldFragments[0] || figure.closest(".reveal.ready"))
  ) {
    const precedingFragments = otherFragments.filter(
      (otherFragment) => figure.compareDocumentPosition(otherFragment) & Node.DOCUMENT_POSITION_PRECEDING,
    );
    const firstIndex = oldFragments[0]
      ? getFragmentIndex(oldFragments[0])
      : Math.max(-1, ...precedingFragments.map(getFragmentIndex)) + 1;
    for (const otherFragment of otherFragments) {
      if (getFragmentIndex(otherFragment) >= firstIndex)
        otherFragment.dataset.fragmentIndex = String(getFragmentIndex(otherFragment) + length - oldFragments.length);
    }
    for (const [index, stepFragment] of stepFragments.entries())
      stepFragment.dataset.fragmentIndex = String(firstIndex + index);
  }
  for (const stepFragment of oldFragments) stepFragment.remove();
  figure.after(...stepFragments);
  return stepFragments;
}

/** Returns the step that the visible `stepFragments` select. */
function getDeckStep(stepFragments: HTMLElement[]): number | undefined {
  return (
    stepFragments[0] &&
    getFragmentStep(stepFragments[0]) -
      1 +
      stepFragments.filter((stepFragment) => stepFragment.matches(".visible")).length
  );
}

/** Binary-searches the greatest figure height at which `slide` does not overflow `size`. */
function fitSlide(slide: HTMLElement, size: { width: number; height: number }): void {
  // A hidden slide has no layout, and every slide is hidden until the deck starts.
  const boxes = [slide, slide.parentElement?.closest("section")].flatMap((box) => box ?? []);
  const styles = boxes.map(({ style }) => style.cssText);
  for (const { style } of boxes) style.cssText += `;display:block!important;width:${size.width}px!important`;
  const measureSlideHeight = (height: number) => {
    slide.style.setProperty("--sw-height", `${height}px`);
    return slide.scrollHeight;
  };
  const limit = Math.max(size.height, measureSlideHeight(MIN_FIGURE_HEIGHT));
  let [low, high] = [MIN_FIGURE_HEIGHT, size.height + 1];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (measureSlideHeight(middle) <= limit) low = middle;
    else high = middle;
  }
  for (const [index, { style }] of boxes.entries()) style.cssText = styles[index] as string;
  slide.style.setProperty("--sw-height", `${low}px`);
}

async function init(deck: Deck): Promise<void> {
  const slides = deck.getSlidesElement() as HTMLElement;
  const lastSyncedSteps = new WeakMap<Element, number | undefined>();

  function fitSlides(scope: Element | undefined): void {
    for (const slide of new Set(findFigures(scope).map((figure) => figure.closest("section")))) {
      if (slide) fitSlide(slide, deck.getComputedSlideSize());
    }
  }

  /** Seeks each figure to the step that its fragments select. */
  function syncFiguresToDeck(): void {
    for (const figure of findFigures(slides)) {
      const step = getDeckStep(findStepFragments(figure));
      if (step === undefined || step === lastSyncedSteps.get(figure)) continue;
      lastSyncedSteps.set(figure, step);
      figure.seek(step);
    }
  }

  /** Navigates the deck to the step of `figure`, after the figure's own controls have changed it. */
  function syncDeckToFigure(figure: SlidingWindowElement): void {
    const stepFragments = syncStepFragments(figure);
    if (!stepFragments[0] || !figure.state) return;
    const { step } = figure;
    lastSyncedSteps.set(figure, step);
    if (step !== getDeckStep(stepFragments))
      deck.navigateFragment(getFragmentIndex(stepFragments[0]) + step - getFragmentStep(stepFragments[0]));
  }

  // The deck's arrow controls overlap the bottom right corner of the slide.
  if (deck.getConfig().controls) slides.style.setProperty("--sw-corner", "90px");
  for (const figure of findFigures(slides)) figure.toggleAttribute("fit", true);
  // Reading `state` loads most figures at once. On a phone, reveal.js logs an error if the page loads before it starts.
  await Promise.all(findFigures(slides).map((figure) => figure.state ?? figure.ready));
  for (const figure of findFigures(slides)) syncStepFragments(figure);
  // One at a time, since a race is timed. The print layout recreates every figure, and so needs a second pass.
  const prepareForPrint = async () => {
    for (const figure of findFigures(slides)) await figure.prepareForPrint();
  };
  if (/print-pdf/i.test(location.search) || deck.getConfig().view === "print") await prepareForPrint();
  deck.on("pdf-ready", prepareForPrint);
  fitSlides(slides);

  for (const type of ["ready", "pdf-ready", "slidechanged", "fragmentshown", "fragmenthidden"])
    deck.on(type, syncFiguresToDeck);
  new MutationObserver(syncFiguresToDeck).observe(slides, { childList: true });
  const refitCurrentSlide = () => {
    if (slides.closest(".reveal-scroll, .reveal-print")) return;
    fitSlides(deck.getCurrentSlide());
    deck.layout();
  };
  deck.on("ready", () => {
    refitCurrentSlide();
    document.fonts.ready.then(refitCurrentSlide);
  });
  // An image affects the slide's layout only once it has loaded.
  slides.addEventListener("load", refitCurrentSlide, true);
  deck.on("slidechanged", () => {
    for (const figure of findFigures(slides).filter((figure) => !deck.getCurrentSlide()?.contains(figure))) {
      figure.leaveFullScreen();
      (figure.shadowRoot?.activeElement as HTMLElement | null)?.blur();
    }
    refitCurrentSlide();
  });

  const getCurrentFigures = () => findFigures(deck.getCurrentSlide());
  slides.addEventListener("step", ({ target }) => {
    const figure = getCurrentFigures().find((figure) => figure === target);
    if (figure && figure.step !== lastSyncedSteps.get(figure)) syncDeckToFigure(figure);
  });
  // An edit may have added steps without a `step` event.
  addEventListener("keydown", () => getCurrentFigures().forEach(syncDeckToFigure), true);
  slides.addEventListener("arrow", (event) => {
    const methodsByKey = { ArrowRight: "next", ArrowLeft: "prev", ArrowUp: "up", ArrowDown: "down" } as const;
    event.preventDefault();
    (event.target as SlidingWindowElement).pause();
    deck[methodsByKey[(event as CustomEvent).detail.key as keyof typeof methodsByKey]]();
  });
  slides.addEventListener("space", (event) => {
    event.preventDefault();
    (event.target as SlidingWindowElement).pause();
    deck[(event as CustomEvent).detail.shiftKey ? "prev" : "next"]();
  });

  // A drag on a control is not a swipe, but one on the rest of a figure is.
  const preventSwipeOnControls = (event: Event) => {
    const isControl = (event.composedPath()[0] as Element).closest("input, textarea, [role=slider], dialog");
    (event.target as Element).closest("sliding-window")?.toggleAttribute("data-prevent-swipe", !!isControl);
  };
  slides.addEventListener("pointerdown", preventSwipeOnControls, true);
}

export const revealPlugin = { id: "sliding-window", init };
