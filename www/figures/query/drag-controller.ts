// Dragging, by pointer and by keyboard.

import { type SVGTemplateResult, svg } from "lit";
import { clamp } from "../../draw/motion.js";
import type { Interval, Scale } from "../../draw/scale.js";
import type { FigureHost } from "../../element/figure.js";

export type Box = [x: number, y: number, width: number, height: number];

interface DragHandle {
  kind: "tuple" | "edge" | "clock" | "watermark" | "overview";
  /** Distinguishes handles of the same `kind`. */
  id?: string;
  /** The x of the dragged object. If absent, the object jumps to the pointer, on a click too. */
  x?: number;
  box: Box;
  label: string;
  value: number;
  valueText: string;
  onDragStart?(): void;
  /** Called with the new `x`, in pixels. */
  onDrag(targetX: number): void;
  /** Left is -1 and Right is 1. */
  onNudge(direction: number): void;
  /** Down is -1 and Up is 1. */
  onSelect?(direction: number): void;
  isTabStop?: boolean;
}

/** Pixels that a pointer moves before a drag starts. Touch needs more, since the gesture may be a scroll. */
const DRAG_THRESHOLD_PX = { mouse: 3, touch: 8 };

export class DragController {
  /** The time axis's domain, fixed for the duration of a drag. */
  frozenDomain: Interval | undefined;
  #activeDrag: { id: string; targetX: number } | undefined;
  #listenerController: AbortController | undefined;

  constructor(
    protected readonly host: FigureHost,
    private readonly onDrop: () => void,
  ) {}

  get isDragging(): boolean {
    return !!this.#activeDrag;
  }

  /** Returns the x of the handle with this `id` (by default its `kind`), if it is being dragged. */
  getDragX(id: string): number | undefined {
    return this.#activeDrag?.id === id ? this.#activeDrag.targetX : undefined;
  }

  cancelDrag(): void {
    this.#listenerController?.abort();
    this.frozenDomain = this.#activeDrag = undefined;
  }

  protected renderHandle(scale: Scale, handle: DragHandle): SVGTemplateResult {
    const [x, y, width, height] = handle.box;
    const isLength = handle.kind === "edge" || handle.kind === "watermark";
    const onKeyDown = (event: KeyboardEvent) => {
      const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.host.pause();
      if (event.key === "ArrowLeft" || event.key === "ArrowRight") handle.onNudge(direction);
      else if (handle.onSelect) handle.onSelect(direction);
      // Up increases a length, which moves its handle to the left.
      else handle.onNudge(isLength ? -direction : direction);
    };
    const [min, max] = isLength ? [0, 2 * handle.value + 1] : scale.domain;
    return svg`<rect class="grip ${handle.kind}-grip" x=${x} y=${y} width=${width} height=${height} rx="7" fill="transparent"
      role="slider" tabindex=${handle.isTabStop === false ? -1 : 0} aria-label=${handle.label} aria-valuenow=${handle.value}
      aria-valuemin=${Math.floor(min)} aria-valuemax=${Math.ceil(max)} aria-valuetext=${handle.valueText}
      @keydown=${onKeyDown} @pointerdown=${(event: PointerEvent) => this.#startDrag(event, scale, handle)} />`;
  }

  /** Every move is relative to the render at the start of the drag, so moving back undoes it. */
  #startDrag(downEvent: PointerEvent, scale: Scale, handle: DragHandle): void {
    if (downEvent.button !== 0) return;
    // Slide decks would treat the drag as a swipe.
    downEvent.stopPropagation();
    this.cancelDrag();
    this.#listenerController = new AbortController();
    const startX = this.host.getPointerPosition(downEvent).x;
    const originX = handle.x ?? startX;
    const isTouch = downEvent.pointerType === "touch";
    const dragTo = (targetX: number) => {
      if (!this.#activeDrag) {
        this.host.pause();
        handle.onDragStart?.();
      }
      // The overview has its own axis, and the shared axis keeps following the clock.
      if (!handle.id?.startsWith("overview") && handle.kind !== "overview") this.frozenDomain = scale.domain;
      this.#activeDrag = { id: handle.id ?? handle.kind, targetX: clamp(targetX, ...scale.range) };
      handle.onDrag(handle.kind === "edge" || handle.kind === "watermark" ? targetX : this.#activeDrag.targetX);
      this.host.refresh();
    };
    const onPointerMove = (event: PointerEvent) => {
      const [deltaX, deltaY] = [
        Math.abs(event.clientX - downEvent.clientX),
        Math.abs(event.clientY - downEvent.clientY),
      ];
      const exceedsThreshold = isTouch
        ? deltaX > Math.max(DRAG_THRESHOLD_PX.touch, deltaY)
        : deltaX > DRAG_THRESHOLD_PX.mouse;
      if (this.#activeDrag || exceedsThreshold) dragTo(originX + this.host.getPointerPosition(event).x - startX);
    };
    const onPointerEnd = ({ type }: PointerEvent) => {
      // The browser cancels a pointer that turns out to scroll the page.
      if (
        type === "pointercancel"
          ? this.#activeDrag && handle.x !== undefined
          : !this.#activeDrag && handle.x === undefined
      ) {
        dragTo(originX);
      }
      this.cancelDrag();
      this.onDrop();
    };
    const options = { signal: this.#listenerController.signal, capture: true };
    const onPointerEvent = (event: PointerEvent) =>
      event.pointerId === downEvent.pointerId && (event.type === "pointermove" ? onPointerMove : onPointerEnd)(event);
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const)
      addEventListener(type, onPointerEvent, options);
  }
}
