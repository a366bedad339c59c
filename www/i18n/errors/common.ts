// Model-translated.

import type { Details } from "../../lib/errors.js";

export const commonErrors: Readonly<Record<string, (details: Details) => string>> = {
  "whole-number": ({ name, low, high, value }) => `${name} 必须是 ${low} 到 ${high} 之间的整数，实际为 ${value}`,
  "wrong-type": ({ name, value }) => `${name} 的类型不对：${value}`,
  "unread-input": ({ name, value, fix }) => `${name} 不能是 ${value}；请改写为 ${fix}`,
  "extra-argument": ({ method, fix }) => `传给 ${method} 的参数过多，多余的数据会丢失；请改写为 ${fix}`,
  "unknown-option": ({ name, known }) => `没有名为 ${name} 的选项；可用的选项有 ${known}`,
  disposed: ({ name }) => `这个 ${name} 已被释放`,
  "out-of-memory": () => "内存不足：请释放不再需要的窗口、引擎或查询",
  "worker-refused": () => "这项工作要在 Worker 中进行；本页必须允许 worker-src blob:",
};
