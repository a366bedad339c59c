// Model-translated.

import type { en } from "./en.js";

export const zh: typeof en = {
  option: "作为练习：让学生预测查询的结果",
  heading: "标题",
  instructions: "作答说明",
  kinds: "题型",
  kindNames: {
    write: "写出查询",
    range: "窗口的内容",
    partition: "各分区的内容",
    periodic: "下一次报告",
    join: "元组的匹配",
    late: "迟到的元组",
    session: "关闭的会话",
    trace: "接下来的三个结果",
  },
  count: "题数",
  seed: "种子",
  writeNote: "其他题目会显示要求学生写出的查询。",
};
