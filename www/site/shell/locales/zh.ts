import type { en } from "./en.js";

export const zh: typeof en = { pages: "页面", lesson: "课程", playground: "实验台", skip: "跳到正文" };
