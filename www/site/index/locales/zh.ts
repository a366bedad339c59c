import type { en } from "./en.js";

export const zh: typeof en = {
  indexTitle: "窗口是怎样滑动的",
  lead: `要留住数据流最新的值，<b class="vector">向量</b>每次全部移动，<b class="circular">环</b>只重写一格。`,
  chapters: "四章学会滑动窗口",
};
