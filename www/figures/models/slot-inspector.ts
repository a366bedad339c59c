import { type SVGTemplateResult, svg } from "lit";
import { clamp } from "../../draw/motion.js";
import type { FigureHost } from "../../element/figure.js";
import type { Model } from "../../lib/windows.js";
import { describeHoveredSlot } from "./views/overlay.js";
import type { HoverTarget, RenderContext, SlotLayout } from "./views/render-context.js";

/** Tracks the hovered or focused slot. A row or a ring is one tab stop, and the arrow keys change the slot. */
export class SlotInspector {
  target: HoverTarget | undefined;
  readonly #host: FigureHost;

  constructor(host: FigureHost) {
    this.#host = host;
  }

  renderHitArea(
    context: RenderContext,
    model: Model,
    shape: HoverTarget["shape"],
    slots: SlotLayout,
  ): SVGTemplateResult {
    const { messages } = context;
    const lastSlot = context.snapshot.slotCount - 1;
    const getSelectedSlot = () =>
      this.target?.model === model && this.target.shape === shape ? this.target.slot : undefined;
    const selectSlot = (slot: number | undefined) => {
      if (slot === getSelectedSlot()) return;
      this.target = slot === undefined ? undefined : { model, shape, slot: clamp(slot, 0, lastSlot) };
      this.#host.refresh();
    };
    const handlePointerMove = (event: PointerEvent) => selectSlot(slots.findSlot(this.#host.getPointerPosition(event)));
    // After a touch, the tooltip stays open.
    const handlePointerLeave = (event: PointerEvent) => event.pointerType === "touch" || selectSlot(undefined);
    const handleKeyDown = (event: KeyboardEvent) => {
      const slot = getSelectedSlot() ?? 0;
      const [previousSlot, nextSlot] = [slot - 1, slot + 1];
      const targetSlot = {
        ArrowLeft: previousSlot,
        ArrowDown: previousSlot,
        ArrowRight: nextSlot,
        ArrowUp: nextSlot,
        Home: 0,
        End: lastSlot,
      }[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (targetSlot !== undefined) event.preventDefault();
      if (targetSlot !== undefined || event.key === "Escape") selectSlot(targetSlot);
    };
    return svg`<path class="probe" d=${slots.outline} fill="transparent" tabindex="0" role="slider"
      aria-label=${messages.slotsOf(messages[model], shape === "ring")} aria-valuemin="0" aria-valuemax=${lastSlot}
      aria-valuenow=${getSelectedSlot() ?? 0} aria-valuetext=${getSelectedSlot() === undefined ? messages.slot(0) : describeHoveredSlot(context).join("; ")}
      @pointermove=${handlePointerMove} @pointerdown=${handlePointerMove} @pointerleave=${handlePointerLeave} @keydown=${handleKeyDown}
      @focus=${() => selectSlot(getSelectedSlot() ?? 0)} @blur=${() => selectSlot(undefined)} />`;
  }
}
