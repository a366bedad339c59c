export const en = {
  option: "As an exercise: students predict what the query does",
  heading: "Heading",
  instructions: "Instructions",
  kinds: "Ask about",
  /** In the order in which the kinds are asked. */
  kindNames: {
    write: "Writing the query",
    range: "What the window holds",
    partition: "What the partitions hold",
    periodic: "The next report",
    join: "What a tuple matches",
    late: "Late tuples",
    session: "Sessions that close",
    trace: "The next three results",
  } as Record<string, string>,
  count: "Questions",
  seed: "Seed",
  writeNote: "The other questions show the query that students are asked to write.",
};
