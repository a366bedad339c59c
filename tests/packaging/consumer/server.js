import "sliding-window-lab/element";
import { use } from "./use.js";

export const render = () => `<sliding-window values="${use().slots}"></sliding-window>`;
