// The answer to each kind of question, worked out from the attributes of its figure with no use of the library.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const sortNumbers = (values) => [...values].sort((a, b) => a - b);
const AGGREGATES = {
  sum,
  max: (values) => Math.max(...values),
  avg: (values) => sum(values) / values.length,
  count: (values) => values.length,
  median: (values) => (sortNumbers(values)[(values.length - 1) >> 1] + sortNumbers(values)[values.length >> 1]) / 2,
};

/** The rows of all streams, in order of arrival. */
function parseTuples({ data, order }) {
  const tuples = [];
  let [stream, header] = ["s"];
  for (const line of data.trim().split(/\r?\n/).filter(Boolean)) {
    const cells = line.split(",").map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell)));
    if (line.startsWith("[")) [stream, header] = [line.slice(1, -1)];
    else if (!header) header = cells;
    else
      tuples.push({
        stream,
        t: tuples.length + 1,
        ...Object.fromEntries(header.map((name, index) => [name, cells[index]])),
      });
  }
  return order === "arrival" ? tuples : tuples.sort((a, b) => a.t - b.t);
}

function isInRange(t, now, size, closed = "both") {
  return (t > now - size || (t === now - size && closed !== "right")) && (t < now || (t === now && closed !== "left"));
}

/** Returns the tuples in the first window, or in its last report, after all of `tuples` have arrived. */
function getWindowContents({ query, closed }, tuples) {
  const [, key, kind, size, slide] = query.match(/\[(?:PARTITION BY (\w+) )?(\w+) (\d+)(?: SLIDE (\d+))?\]/);
  const isRetained = (tuple, index) => tuples.slice(index).filter((later) => later[key] === tuple[key]).length <= size;
  if (kind === "ROWS") return tuples.filter(isRetained);
  const period = kind === "TUMBLE" ? size : slide;
  const now = period ? Math.ceil(tuples.at(-1).t / period - 1) * period : tuples.at(-1).t;
  return tuples.filter(({ t }) => isInRange(t, now, Number(size), kind === "TUMBLE" ? "left" : closed));
}

function computeResult(attributes, tuples) {
  const [, aggregate, column] = attributes.query.match(/SELECT (\w+)\((.+?)\)/);
  const [, filterColumn, threshold] = attributes.query.match(/WHERE (\w+) > (\d+)/) ?? [];
  const matchingTuples = getWindowContents(attributes, tuples).filter(
    (tuple) => !filterColumn || tuple[filterColumn] > threshold,
  );
  return AGGREGATES[aggregate](matchingTuples.map((tuple) => tuple[column]));
}

/** Bucket sizes, newest first. */
function computeBucketSizes(bits, width) {
  let bucketList = [];
  bits.forEach((bit, time) => {
    bucketList = [...(bit ? [{ size: 1, time }] : []), ...bucketList.filter((bucket) => bucket.time > time - width)];
    for (let index = 0; index + 2 < bucketList.length; index++) {
      if (bucketList[index].size === bucketList[index + 2].size)
        bucketList.splice(index + 1, 2, { size: 2 * bucketList[index].size, time: bucketList[index + 1].time });
    }
  });
  return bucketList.map(({ size }) => size);
}

function computeAlgorithmState(algorithm, values, width) {
  const window = values.slice(-width);
  if (algorithm === "deque")
    return window.filter((value, index) => window.slice(index + 1).every((later) => later < value));
  if (algorithm === "two-stacks") {
    const backSize = ((values.length - 1) % width) + 1;
    return [sum(window.slice(0, -backSize)), sum(window.slice(-backSize))];
  }
  if (algorithm === "two-heaps")
    return sortNumbers(window)
      .slice((window.length - 1) >> 1)
      .slice(0, 2);
  const sizes = computeBucketSizes(values, width);
  return [sizes.length, sum(sizes) - ((sizes.at(-1) ?? 0) >> 1)];
}

function computeSeriesAnswer({ kind, attributes, panels, step }) {
  const [values, width] = [attributes.values.split(/[ ,]/).map(Number), Number(attributes["window-width"])];
  const [count, isVector] = [step + 1, panels.includes("vector")];
  if (kind === "pointers") return [isVector ? Math.min(count, width - 1) : count % width, Math.min(count, width)];
  if (kind === "slot") return [step % width];
  if (kind === "moves") return [isVector && count > width ? width - 1 : 0];
  if (kind === "algorithm") return computeAlgorithmState(attributes.algorithm, values.slice(0, count), width);
  const aggregate = AGGREGATES[{ deque: "max", "two-stacks": "sum", "two-heaps": "median" }[attributes.algorithm]];
  return [1, 2, 3].map((offset) => aggregate(values.slice(0, step + offset).slice(-width)));
}

/** A number for each field, or for each right choice its time, its letter or, in a deque, its value. */
export function computeNaiveAnswer(question) {
  const { kind, figure, attributes, step, arrivals } = question;
  if (figure !== "query") return computeSeriesAnswer(question);
  const allTuples = parseTuples(attributes);
  const arrivedTuples = allTuples.slice(0, step + 1);
  if (kind === "range" || kind === "partition") {
    return getWindowContents(attributes, arrivedTuples).map(({ t, name }) => (kind === "partition" && name) || t);
  }
  if (kind === "periodic") return [computeResult(attributes, arrivedTuples)];
  if (kind === "trace") return [1, 2, 3].map((offset) => computeResult(attributes, allTuples.slice(0, step + offset)));
  if (kind === "join") {
    const { stream, item, t: now } = arrivedTuples.at(-1);
    const joinCandidates = arrivedTuples.filter((other) => other.stream !== stream && other.item === item);
    const size = (name) => Number(attributes.query.match(new RegExp(`${name} \\[RANGE (\\d+)`))?.[1] ?? 0);
    return joinCandidates.filter((other) => isInRange(other.t, now, size(other.stream))).map(({ t }) => t);
  }
  const nextTuples = allTuples.slice(step, step + arrivals);
  const getEarlierTuples = (tuple) => allTuples.slice(0, allTuples.indexOf(tuple));
  if (kind === "late") {
    return nextTuples
      .map(({ t }) => t)
      .filter((t, index) => getEarlierTuples(nextTuples[index]).some((other) => other.t - (attributes.slack ?? 0) > t));
  }
  if (kind === "dropped") {
    const [, size, slide = size] = attributes.query.match(/\[\w+ (\d+)(?: SLIDE (\d+))?\]/);
    const getExpiry = (t) => Math.floor((t + Number(size)) / slide) * slide + Number(attributes["allowed-lateness"]);
    const isDropped = (tuple) =>
      getEarlierTuples(tuple).some((other) => other.t - (attributes.slack ?? 0) >= getExpiry(tuple.t));
    return nextTuples.filter(isDropped).map(({ t }) => t);
  }
  const [, key, gap] = attributes.query.match(/\[(?:PARTITION BY (\w+) )?SESSION (\d+)/);
  const sessions = [];
  for (const tuple of allTuples.slice(0, step + arrivals)) {
    const openSession = sessions.find((session) => session.key === tuple[key] && tuple.t <= session.end);
    if (openSession) Object.assign(openSession, { end: tuple.t + Number(gap), size: openSession.size + 1 });
    else sessions.push({ key: tuple[key], end: tuple.t + Number(gap), size: 1 });
  }
  const closed = sessions.filter(({ end }) => end >= allTuples[step - 1].t && end < nextTuples.at(-1).t);
  return [closed.length, Math.max(...closed.map(({ size }) => size))];
}

/** The question's own answer, in the same form. */
export function getQuestionAnswer({ choices, answer }, messages) {
  if (!choices) return answer;
  return answer.map((index) => {
    const choice = choices[index].call?.(null, messages).replace("the new ", "") ?? choices[index];
    return /^[A-Z]$/.test(choice)
      ? choice
      : Number.parseFloat(choice.match(/t=(\d+)/)?.[1] ?? choice.replace("−", "-"));
  });
}
