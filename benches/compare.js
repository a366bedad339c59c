import { computeMedian } from "./measure.js";
import { getTargetRatio, isMainInput, PEERS } from "./works/index.js";

const SAMPLE_COUNT = 9;
/** Sampling of a contender stops once its samples total this duration, and it has `MIN_SAMPLE_COUNT`. */
const MAX_SAMPLING_MS = 300;
const MIN_SAMPLE_COUNT = 3;
/** A contender that is slower than this gets one sample: its warm-up. */
const MAX_SAMPLE_MS = 1500;
/** Peers keep running totals, which drift. */
const TOLERANCE = 1e-6;

function checkAgreement(libraryRun, peerRun) {
  const { name, task } = peerRun;
  if (peerRun.n === libraryRun.n && peerRun.results.length !== libraryRun.results.length) {
    throw new Error(`${name} gives a different number of results for ${JSON.stringify(task)}`);
  }
  peerRun.results.forEach((result, index) => {
    const expected = libraryRun.results[index];
    // @stdlib gives 0 for the variance of one value.
    if (Number.isNaN(expected) && (Number.isNaN(result) || result === 0)) return;
    // @stdlib cannot skip a missing value.
    if (name === "stdlib" && task.shape === "gappy" && Number.isNaN(result)) return;
    if (Math.abs(result - expected) <= TOLERANCE * Math.max(1, Math.abs(expected))) return;
    throw new Error(`${name} gives ${result} and we give ${expected}, in sample ${index} of ${JSON.stringify(task)}`);
  });
}

/** Interleaves the contenders' samples, so that machine load affects all of them equally. */
async function measureInterleaved(contenders) {
  const runs = [];
  for (const contender of contenders) {
    const warmUpResult = await contender.process.sendCommand("warmUp", contender.task);
    runs.push({ ...contender, ...warmUpResult, samples: warmUpResult.ms > MAX_SAMPLE_MS ? [warmUpResult.ms] : [] });
  }
  for (let round = 0; round < SAMPLE_COUNT; round++) {
    for (const { process, samples, ms } of runs) {
      const hasEnough = samples.length >= MIN_SAMPLE_COUNT && samples.reduce((a, b) => a + b, 0) >= MAX_SAMPLING_MS;
      if (ms <= MAX_SAMPLE_MS && !hasEnough) samples.push(await process.sendCommand("time"));
    }
  }
  return runs.map((run) => ({ ...run, ns: (computeMedian(run.samples) * 1e6) / run.repeats / run.n }));
}

/** Returns the "name job" keys of the two contenders in a comparison. */
const getContenderKeys = ({ job, peer, peerJob = job }) => [`ours ${job}`, `${peer} ${peerJob}`];

/**
 * Yields a result row for each comparison in `allLines` on each input in `cells`. Each job runs in a separate process.
 * `sizeDivisor` divides the input size.
 */
export async function* compareContenders(host, workload, allLines, cells, sizeDivisor) {
  const processes = new Map();
  try {
    for (const cell of cells) {
      const lines = allLines.filter((line) => !line.isReference || isMainInput(cell));
      const n = Math.ceil(Math.min(cell.n, workload.longest?.(cell.w) ?? cell.n) / sizeDivisor);
      const contenders = [];
      for (const contenderKey of new Set(lines.flatMap(getContenderKeys))) {
        const [name, job] = contenderKey.split(" ");
        if (!processes.has(contenderKey)) processes.set(contenderKey, await host.start(name));
        const w = Math.min(cell.w, PEERS[name]?.widest ?? cell.w);
        contenders.push({
          side: contenderKey,
          name,
          process: processes.get(contenderKey),
          task: { ...workload.task, ...cell, job, n, w },
        });
      }
      const runs = await measureInterleaved(contenders);
      const [firstRun] = runs;
      for (const run of runs) {
        const { w } = run.task;
        checkAgreement(
          w === cell.w ? firstRun : await firstRun.process.sendCommand("warmUp", { ...firstRun.task, w }),
          run,
        );
      }
      for (const line of lines) {
        const [ours, peer] = getContenderKeys(line).map((contenderKey) =>
          runs.find((run) => run.side === contenderKey),
        );
        const { title, summary = title, isReference } = line;
        const target = host.name === "Node" ? getTargetRatio(line, cell) : undefined;
        const timings = { ns: ours.ns, peerNs: peer.ns, ratio: peer.ns / ours.ns, isCut: peer.n < cell.n };
        yield {
          host: host.name,
          work: workload.id,
          title,
          summary,
          peer: line.peer,
          isReference,
          ...cell,
          ...timings,
          target,
        };
      }
    }
  } finally {
    for (const process of processes.values()) await process.stop();
  }
}
