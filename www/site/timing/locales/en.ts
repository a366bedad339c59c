export const en = {
  tumbling: `<p>A coffee stall wants to know how many cups it sells in each six minutes. A <dfn>tumbling window</dfn>,
    <code class="window">[TUMBLE 6]</code>, cuts time into equal pieces that meet but do not overlap. Each piece includes its
    start and not its end, so every sale is counted exactly once: 6, 7 and 8 cups make the 21 that were sold.</p>
    <p class="try">Drag a sale across a border. One total loses what the other gains.</p>`,

  hopping: `<p>To hear more often without looking at less, let a new window start before the last has ended. A <dfn>hopping
    window</dfn>, <code class="window">[RANGE 6 SLIDE 2]</code>, is six minutes long, and one starts every two.</p>
    <p class="try">Point at a sale, and the 6 ÷ 2 = 3 windows that it is in light up.</p>`,
  slices: `<h3>Overlapping windows can share their slices</h3>
    <p>Nobody needs to add a sale three times. Cut time into <dfn>slices</dfn> of two minutes, and add each sale to its own
    slice. A window's total is then the sum of three slices, and its neighbour uses two of the same ones.</p>`,

  sessions: `<p>Customers come in rushes, and rushes do not keep to a timetable. A <dfn>session window</dfn>,
    <code class="window">[SESSION 2]</code>, has no fixed length. It grows for as long as each sale comes at most 2 after the
    last, and a longer gap closes it. The same sales make four sessions.</p>
    <p class="try">Widen the gap to 3, and they merge into two. Then switch between the three kinds of window.</p>`,

  late: `<p>So far, tuples have arrived in the order that they happened. Real ones do not. A phone goes into a tunnel, and its
    clicks reach the server after newer ones from other phones. The figure counts clicks in windows of 5. From left to right
    it shows each click's <dfn>event time</dfn>, when it happened. From top to bottom it shows the <dfn>order of
    arrival</dfn>. These clicks happened in the order of the alphabet.</p>
    <p>When is a window complete? The engine cannot know, so it estimates. Its <dfn>watermark</dfn> is the time before which
    it expects nothing more. Here that is the newest time seen so far. It never goes back, so it is drawn as a staircase.</p>
    <p>A window is <dfn class="window">open</dfn> until the watermark reaches its end. Then it reports its
    <b class="result">result</b> and <dfn>expires</dfn>: the engine forgets it. A tuple whose window has expired is
    <dfn class="leave">dropped</dfn>. The first window is written [0, 5), because it includes 0 and not 5.</p>
    <p class="try">Step forward. B is a straggler, behind the watermark, but its window is still open and counts it. E takes
    the watermark past 5, and the window reports 3. D comes one step too late. By the end, two of the twelve clicks are lost.</p>`,

  watermark: `<p>One remedy is to keep the watermark a little behind the newest time. That distance is the
    <dfn class="window">slack</dfn>. Each window then stays open for longer, and more stragglers fall into it.</p>
    <p>The price is delay. A click waits from its arrival until its window reports. The <dfn>mean wait</dfn> is the average
    number of arrivals that a click has waited for.</p>
    <p class="try">Drag the slack up, and watch the results move down. At 2, D is counted. At 4, G is too, and the mean wait
    has grown from 2.2 arrivals to 3.8.</p>`,
  watermarkAfter: `<h3>Slack buys completeness with delay</h3>
    <p>Every result comes later, even when no tuple is late. No slack is long enough for every tunnel.</p>`,

  closing: `<p>The other remedy is to report on time, and to correct the result if need be. After its report, a window is
    <dfn class="result">retained</dfn> until the watermark is some way past its end. That distance is the <dfn>allowed
    lateness</dfn>, and the dashed staircase trails the watermark by it. A <dfn>late</dfn> tuple, one that arrives after its
    window's report, joins the retained window, which reports again.</p>
    <p>The price is <dfn>state</dfn>: the memory for the windows that the engine holds, open or retained.</p>
    <p class="try">The first window has reported 3. Step forward: D corrects that to 4, and F makes the window expire. Go to
    the end and drag the allowed lateness to 4, which saves G. Then count the same twelve clicks with slack alone, and
    compare the delay.</p>`,
  closingAfter: `<h3>Allowed lateness buys completeness with state</h3>
    <p>No result is delayed, but whoever reads the results must be able to replace one. A chart can do that, and an invoice
    that has been sent cannot.</p>`,
  early: `<p>A chart that accepts corrections need not wait for the watermark at all. Here each window also reports whenever a
    tuple joins it. Its hollow results are <dfn>early</dfn>, the one at the watermark is <dfn>on time</dfn>, and any after
    that are late.</p>`,

  merging: `<p>A late tuple can change a session's bounds as well as its result. These clicks form sessions with a gap of 2. A
    click that falls between two sessions, within the gap of both, shows that they were one visit all along. They merge, and
    one report replaces the two earlier ones.</p>
    <p class="try">Two sessions have reported 2 clicks each. Step forward: C merges them into one of 5. Then drag the allowed
    lateness down. At 6 the first session has expired, so C joins only the second. At 1, C is dropped.</p>`,

  comparing: `<p>Flink, Beam, Kafka Streams and Spark judge lateness by window, as this chapter has done. There is a stricter rule,
    that of CQL, the language on which our queries are based. A window such as <code class="window">[RANGE 5]</code> reports at every
    arrival, so it needs its tuples in order. The engine holds each tuple back until the watermark reaches it, which the line
    under it shows, and drops every tuple from behind the watermark.</p>
    <p class="try">Both queries count the same clicks under the same watermark. CQL's rule drops four: B and J as well,
    although their windows were open. With a slack of 4 it still drops G, and Flink's rule drops none.</p>`,
  comparingAfter: `<p>The second result also comes a step later under CQL's rule, which waits until the watermark has passed
    the window's end. This engine follows CQL's rule unless a query is given an allowed lateness, which may be 0.</p>`,

  flink: `<p>This engine runs in one process, and keeps nothing across a restart. A stream that needs many machines, or must
    survive a crash, needs a system such as Apache Flink. The ideas are the same there. This is the second query above in
    Flink SQL, as the engine writes it, with times in seconds. Change the slack, and the <code>WATERMARK</code> line follows.
    It has an extra millisecond, because a window in Flink reports a millisecond before its end.</p>`,
  flinkAfter: `<p>Flink calls a hopping window <code>HOP</code>. Its SQL windows have an allowed lateness of 0; a longer one
    needs its DataStream API. The <a href="playground.html">playground</a> writes Flink SQL for queries of your own.</p>`,

  challenge: "<p>Work out where the watermark stands, or where the gap falls, before you answer.</p>",
};
