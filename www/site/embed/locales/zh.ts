import type { en } from "./en.js";

export const zh: typeof en = {
  newer: "此图由较新版本的 sliding-window-lab 生成。请更新本站后再查看。",
  damaged: "此图的地址不完整或已损坏。完整的地址以 #v1 开头，以 &end 结尾。",
  tooLong: "此图的地址超过 100,000 个字符。请改用 HTML 文件嵌入。",
  refused: (name) => `此图的地址设置了 ${name}，而地址中不允许设置它。`,
};
