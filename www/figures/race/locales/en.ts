export const en = {
  title: "The two models, timed in this browser",
  vector: "Vector",
  circular: "Circular",
  time: "Time per arrival, measured",
  moves: "Moves per arrival, counted",
  logarithmic: "logarithmic: each line is 10×",
  width: "window width, w (logarithmic)",
  ratio: "Vector's time ÷ circular's",
  vectorMoves: "Vector's moves",
  start: "Start",
  stop: "Stop",
  resume: "Resume",
  again: "Run again",
  workload: "Work for each arrival",
  tuple: "Size of a tuple",
  choices: { push: "Push only", scan: "Push, then scan", small: "8-byte tuples", large: "64-byte tuples" },
  idle: "Nothing is measured yet. Start the race to run both models on this machine; it takes a few seconds.",
  running: (width: string) => `Timing both models at w = ${width}…`,
  outcome: (width: string, vector: string, circular: string, ratio: string, lesson: string) =>
    `At w = ${width} an arrival takes the vector ${vector} and the ring ${circular}: ${ratio} times as long. ${lesson}`,
  lessons: {
    push: "Only the vector's work grows with the window.",
    scan: "Both now read the whole window each time, which hides most of the gain.",
  },
  stopped: "Stopped.",
  failed: (reason: string) => `The race could not run: ${reason}.`,
  embedNote: "A race runs anew on each reader's machine. To keep these results, choose Pictures.",
  brief: "Timed in this browser. A mark is the median of 7 samples; the band runs from the fastest to the slowest.",
  how: "How it is measured, and the numbers",
  method:
    "Both models run as WebAssembly in a Worker, one at a time, in a window of at most 64 MiB that is filled first. " +
    "Every arrival is performed; a scan adds up one field of every tuple. After a warm-up come 7 samples of at least " +
    "12 ms. Each sample starts and ends " +
    "on a tick of the clock, so a coarse timer does not skew it.",
  tick: (tick: string) => `This browser's clock ticks every ${tick}.`,
};
