function streamInto(out, push, values) {
  for (let row = 0; row < values.length; row++) out[row] = push(values[row]);
  return out;
}

/** Creates the jobs for a library whose accumulator is a function from the next value to the current result. */
export function createIncrementalJobs(createAccumulator) {
  return {
    stream: (task) => () => streamInto(task.out, createAccumulator(task), task.values),
    batch: (task) => () => streamInto(new Float64Array(task.values.length), createAccumulator(task), task.values),
  };
}
