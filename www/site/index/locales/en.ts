export const en = {
  indexTitle: "How a window slides",
  lead: `To keep a stream's latest values, a <b class="vector">vector</b> moves them all. A <b class="circular">ring</b>
    overwrites one.`,
  chapters: "Learn it in four chapters",
};
