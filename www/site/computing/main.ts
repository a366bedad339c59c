import { startLesson } from "../lesson/start.js";
import { en } from "./locales/en.js";
import { zh } from "./locales/zh.js";

startLesson({ en, zh });
