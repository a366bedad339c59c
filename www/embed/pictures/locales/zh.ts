import type { en } from "./en.js";

export const zh: typeof en = {
  picturesHelp: "适用于 PowerPoint、Keynote、Beamer 和纸质材料。",
  layout: "版式",
  layouts: { screen: "与页面一致", wide: "宽", medium: "中", narrow: "窄" },
  grey: "灰度",
  oneStep: "当前这一步",
  manySteps: "连续多步",
  from: "从",
  to: "到",
  exports: {
    svg: "SVG",
    png: "PNG",
    gif: "GIF 动图",
    stripSVG: "分镜图 SVG",
    stripPNG: "分镜图 PNG",
    print: "打印或存为 PDF，每页一步",
  },
  step: (step) => `第 ${step} 步`,
  badRange: (firstStep, lastStep) => `请选择 ${firstStep} 到 ${lastStep} 之间的整数步，较小的在前。`,
  tooManySteps: (maxStepCount, stepCount) => `这种导出最多包含 ${maxStepCount} 步，而所选范围有 ${stepCount} 步。`,
};
