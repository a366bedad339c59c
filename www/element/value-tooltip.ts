import type { LitElement, ReactiveController } from "lit";
import { clamp } from "../draw/motion.js";

/** The distance in pixels by which the pointer may miss a label. */
const POINTER_TOLERANCE = 8;

/**
 * Shows the exact values of rounded labels; see draw/value.ts. The tooltip has the one under the pointer. It is also a
 * single tab stop, and lists them all while it has the focus.
 */
export class ValueTooltipController implements ReactiveController {
  readonly #host: LitElement;
  #pointerEvent: PointerEvent | undefined;

  constructor(host: LitElement) {
    this.#host = host;
    for (const type of ["pointermove", "pointerdown", "pointerleave", "focusin", "keyup"]) {
      host.addEventListener(type, (event) => {
        const { pointerType } = event as PointerEvent;
        // After a touch, the tooltip stays open.
        if (type === "focusin" ? this.#pointerEvent : type === "pointerleave" && pointerType === "touch") return;
        this.#pointerEvent = pointerType && type !== "pointerleave" ? (event as PointerEvent) : undefined;
        this.hostUpdated();
      });
    }
  }

  hostUpdated(): void {
    const tooltip = this.#host.renderRoot.querySelector<HTMLElement>(".exact");
    const frame = tooltip?.parentElement;
    if (!tooltip || !frame) return;
    const labels = [...frame.querySelectorAll<SVGElement>("[data-exact]")];
    if (tooltip.hidden && labels.length === 0) return;
    // The models figure's slot inspector has the exact value already.
    const pointerEvent = frame.querySelector(".inspector") ? undefined : this.#pointerEvent;
    const pointedLabel =
      pointerEvent &&
      labels.findLast((label) => {
        const [{ clientX, clientY }, { left, right, top, bottom }] = [pointerEvent, label.getBoundingClientRect()];
        return (
          Math.hypot(clientX - clamp(clientX, left, right), clientY - clamp(clientY, top, bottom)) < POINTER_TOLERANCE
        );
      });
    const text =
      pointedLabel?.dataset.exact ??
      [...new Set(labels.map((label) => `${label.textContent}: ${label.dataset.exact}`))].join("\n");
    if (tooltip.textContent !== text) tooltip.textContent = text;
    tooltip.hidden = labels.length === 0;
    tooltip.classList.toggle("pointed", !!pointedLabel);
    tooltip.style.cssText = "";
    if (!pointedLabel) return;
    // Client coordinates include a slide's transform, and offsets do not.
    const [box, frameBox] = [pointedLabel.getBoundingClientRect(), frame.getBoundingClientRect()];
    const scale = frame.offsetWidth / frameBox.width;
    const left = (box.x + box.width / 2 - frameBox.x) * scale - tooltip.offsetWidth / 2;
    tooltip.style.left = `${clamp(left, 0, frame.clientWidth - tooltip.offsetWidth)}px`;
    tooltip.style.top = `${(box.y - frameBox.y) * scale - tooltip.offsetHeight - POINTER_TOLERANCE}px`;
  }
}
