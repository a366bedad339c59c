import type { en } from "./en.js";

export const zh: typeof en = {
  title: "两种模型在本浏览器中的实测",
  vector: "向量模型",
  circular: "循环模型",
  time: "每次到达的耗时（实测）",
  moves: "每次到达的移动次数（计数）",
  logarithmic: "对数坐标：每格相差 10 倍",
  width: "窗口宽度 w（对数坐标）",
  ratio: "向量模型耗时 ÷ 循环模型耗时",
  vectorMoves: "向量移动次数",
  start: "开始",
  stop: "停止",
  resume: "继续",
  again: "再跑一次",
  workload: "每次到达的工作",
  tuple: "元组大小",
  choices: { push: "只写入", scan: "写入后扫描窗口", small: "8 字节元组", large: "64 字节元组" },
  idle: "还没有测量。开始赛跑，就会在本机运行两种模型，只需几秒钟。",
  running: (width) => `正在测量 w = ${width} 时的两种模型…`,
  outcome: (width, vector, circular, ratio, lesson) =>
    `w = ${width} 时，每次到达向量模型耗时 ${vector}，循环模型耗时 ${circular}，前者是后者的 ${ratio} 倍。${lesson}`,
  lessons: {
    push: "只有向量模型的工作量随窗口增大。",
    scan: "两者每次都要读完整个窗口，省下的移动就不明显了。",
  },
  stopped: "已停止。",
  failed: (reason) => `赛跑无法运行：${reason}。`,
  embedNote: "赛跑会在每位读者的机器上重新运行。要保留这次的结果，请选择图片。",
  brief: "在本浏览器中实测。标记点是 7 次采样的中位数，色带从最快一次延伸到最慢一次。",
  how: "测量方法与数据",
  method:
    "两种模型以 WebAssembly 在 Worker 中依次运行，窗口先被填满，至多占用 64 MiB。每次到达都真实执行；扫描是对所有元组的一个字段求和。" +
    "预热之后采样 7 次，每次至少 12 ms。每次采样都在时钟跳变时开始和结束，因此粗糙的计时器不会使结果失真。",
  tick: (tick) => `本浏览器的时钟每 ${tick} 跳变一次。`,
};
