// The types of `sliding-window-lab/react`, whose code is that of the element's module.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { FigureState, SlidingWindowElement } from "../element/element.js";
import type { EmbedRequest } from "../element/embed-request.js";
import type { SlidingWindowAttributes, SlidingWindowProperties } from "../element/properties.js";

export * from "./index.js";

/** React 19 listens for the event whose name follows `on`, letter for letter. */
interface Listeners {
  onstep?(event: CustomEvent<FigureState>): void;
  onmeasure?(event: CustomEvent<FigureState>): void;
  onrun?(event: CustomEvent<FigureState>): void;
  onscore?(event: CustomEvent<FigureState>): void;
  onedit?(event: CustomEvent<unknown>): void;
  onprogress?(event: CustomEvent<{ done: number }>): void;
  onembed?(event: CustomEvent<EmbedRequest>): void;
  onarrow?(event: CustomEvent<{ key: string }>): void;
  onspace?(event: CustomEvent<{ shiftKey: boolean }>): void;
  onerror?(event: CustomEvent<Error>): void;
}

export type SlidingWindowProps = DetailedHTMLProps<HTMLAttributes<SlidingWindowElement>, SlidingWindowElement> &
  SlidingWindowAttributes &
  Partial<SlidingWindowProperties> &
  Listeners & { input?: unknown };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "sliding-window": SlidingWindowProps;
    }
  }
}
