import type { SVGTemplateResult } from "lit";
import type { Box, RenderContext } from "./context.js";
import type { StreamLayout } from "./stream.js";

/** The renderer of one algorithm's data structure. */
export interface StructureView {
  /** The height difference between the stream's tiles for the largest and the smallest value. */
  heightRange: number;
  /** The minimum height of the structure. */
  height: number;
  /** Optional layers below and above the stream's values. */
  renderStreamBackground?(context: RenderContext, streamLayout: StreamLayout): unknown;
  renderStreamOverlay?(context: RenderContext, streamLayout: StreamLayout): unknown;
  /** `streamLayout` is undefined when the stream panel is hidden. */
  draw(context: RenderContext, box: Box, streamLayout: StreamLayout | undefined): SVGTemplateResult;
}
