import { getFigure, startLesson } from "../lesson/start.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";
import { startPointerPad } from "./pointer-pad.js";

startLesson({ en, zh });
// The race starts once it is visible. Unlike `autoplay`, `play` also applies under prefers-reduced-motion.
getFigure("race").play();
startPointerPad(document.getElementById("pointer-pad") as HTMLElement, getFigure("pointer"));
