export const en = {
  picturesHelp: "For PowerPoint, Keynote, Beamer and paper.",
  layout: "Layout",
  layouts: { screen: "As on the page", wide: "Wide", medium: "Medium", narrow: "Narrow" },
  grey: "Greyscale",
  oneStep: "This step",
  manySteps: "A range of steps",
  from: "From",
  to: "to",
  exports: {
    svg: "SVG",
    png: "PNG",
    gif: "Animated GIF",
    stripSVG: "Filmstrip SVG",
    stripPNG: "Filmstrip PNG",
    print: "Print or PDF, one step a page",
  },
  step: (step: number) => `Step ${step}`,
  badRange: (firstStep: number, lastStep: number) =>
    `Choose whole steps from ${firstStep} to ${lastStep}, the earlier one first.`,
  tooManySteps: (maxStepCount: number, stepCount: number) =>
    `This export takes at most ${maxStepCount} steps, and the range has ${stepCount}.`,
};
