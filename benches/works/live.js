// Workloads that read a result after each small update, as a dashboard does.

const TASK = { keyCount: 100, keyType: "string" };

function createLiveWorkload(id, description, job, target, rowCount) {
  const title = `\`Engine\` live mean by key: ${description}`;
  const lines = [
    { title, job, peer: "rings", target },
    { title, job, peer: "perspective" },
  ];
  return { id, task: TASK, lines, longest: () => rowCount };
}

export const LIVE_WORKLOADS = [
  createLiveWorkload("live-batches", "`pushAll` of 100, then `current()`", "liveBatches", 1 / 5, 300_000),
  createLiveWorkload("live-rows", "`push`, then `get`", "liveRows", 1 / 15, 300_000),
  {
    id: "circular-push-at",
    inChromium: true,
    lines: [{ title: "`CircularWindow.push`, then `at(0)`", job: "ringPushAt", peer: "mnemonist", target: 1 / 1.5 }],
  },
];
