import type { FigureState } from "sliding-window-lab/element";
import "sliding-window-lab/standalone";

const figure = document.createElement("sliding-window");
export const state: FigureState | undefined = figure.state;
export const values: number[] = new SlidingWindowLab.CircularWindow(3).toArray();
// @ts-expect-error a step is a number
figure.seek("3");
