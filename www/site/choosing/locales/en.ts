export const en = {
  timestamps: `<p>Every tuple has a <dfn>timestamp</dfn>, which gives it its place on the time axis. An <dfn>implicit</dfn> one
    is handed out on arrival, and may be just a count: 1, 2, 3. An <dfn>explicit</dfn> one comes inside the tuple, and says
    when the thing really happened.</p>
    <p>Both figures show the same temperatures, with a <b class="window">window</b> that reaches 3 back from the clock,
    <var>τ</var>. By count it holds four readings. By the thermometer's own times there was a silence, and it holds two. Dashed
    tuples have not arrived yet, and grey ones have left.</p>`,

  rows: `<p>The windows of chapter 1 held the last <var>N</var> tuples. That is a <dfn>tuple window</dfn>, written
    <code class="window">[ROWS 3]</code>. This one holds the last three calls through a telephone exchange.</p>
    <h3>Tied times need a rule</h3>
    <p>The calls to Oslo, Lima and Kyiv all have time 3. When Bern arrives only two of them can stay, and their times cannot
    say which. Without a rule, the same data could give different answers.</p>
    <p class="try">Our rule is order of arrival. Step forward, and Oslo <b class="leave">leaves</b>.</p>`,
  approximate: `<h3>Order of arrival stands for approximate timestamps</h3>
    <p>The textbook cure for ties is an <dfn>approximate timestamp</dfn>: cut time so finely that no two arrivals fall in the
    same interval. Below, the tied calls are nudged to 3, 3.4 and 3.8, and again it is Oslo that has left. Only the order of
    the nudges matters, so our engine keeps the order of arrival and leaves the times alone.</p>`,

  time: `<p>“The last three packets” could cover a millisecond or a week. To watch a network you want “the last three seconds”.
    A <dfn>time window</dfn>, <code class="window">[RANGE 3]</code>, holds every tuple from <var>τ</var> − 3 to
    <var>τ</var>, however many that is.</p>
    <p class="try">This one holds four, after a burst. Step forward: one <b class="enter">arrives</b> and all four
    <b class="leave">leave</b>. You can drag the packets too, and the window's edge.</p>`,
  clock: `<h3>The clock belongs to the data</h3>
    <p>Wait as long as you like: nothing below will expire. The clock is not the one on your wall, so a recording gives the
    same answers as the live stream. When a stream falls silent, someone has to say that time has passed.</p>
    <p class="try">Each step here says so. After four, the window is empty.</p>`,
  edges: `<h3>The edges change the answer</h3>
    <p>A rain gauge reports at round times, so its readings land on edges constantly. Here there is one on each. A
    <dfn>closed</dfn> edge, drawn with a filled dot, includes a tuple that is exactly on it. An <dfn>open</dfn> edge, with a hollow
    dot, leaves it out.</p>
    <p class="try">With both edges closed, as in SQL, the <b class="result">total</b> is 7. Close only the right, as Python's
    pandas library does, and it is 6. Close only the left, and it is 3.</p>`,

  formula: `<p>Textbooks write a window of length <var>T</var> on a stream <var>S</var>, at time <var>t</var>, as
    <var>S</var>[<var>t</var> − <var>T</var> : <var>t</var>]. What it holds when the clock shows <var>τ</var> is a table, the
    <dfn>output relation</dfn> <var>R</var>(<var>τ</var>). The formula under the stream defines it: every tuple
    <var>s</var> whose timestamp <var>τ</var>′ is neither in the future nor more than <var>T</var> old.</p>
    <p>Read the bar as “such that”, and ⟨<var>s</var>, <var>τ</var>′⟩ ∈ <var>S</var> as “<var>s</var> is in the stream, with timestamp
    <var>τ</var>′”. Time starts at 0, so the left edge is max(<var>τ</var> − <var>T</var>, 0), the larger of the two. At
    <var>τ</var> = 2 the window reaches back to 0, and not to −1.</p>
    <p class="try">Here <var>τ</var> is 8 and <var>T</var> is 3, so <var>R</var>(8) has the three packets of times 5 to 8.
    Drag the clock or the window's edge, and the formula follows.</p>`,
  extremes: `<p><var>T</var> has two extremes. <code class="window">[NOW]</code> is <var>T</var> = 0, and holds only the tuples
    of this very instant: two, at time 6. <code class="window">[RANGE UNBOUNDED]</code> is <var>T</var> = ∞, and holds all
    five so far. The figure calls its two queries Q1 and Q2, and <code>count(*)</code> is the number of tuples in a window.</p>`,

  partitions: `<p>Two thermometers share one stream. The one in the hall is chatty and the one in the attic is quiet, and you
    want the latest readings of each. A <dfn>partitioned window</dfn>, <code class="window">[PARTITION BY room ROWS 2]</code>,
    splits the stream by room, and gives each room a tuple window of its own.</p>
    <h3>Splitting first keeps the quiet ones</h3>
    <p>Both queries below hold four tuples, and <code>GROUP BY room</code> asks for one mean, <code>avg</code>, for each room.
    Q1 splits the stream first, so the attic keeps its two however old they get.
    Q2 takes the last four and then groups them. By now the hall has crowded the attic out of that
    <b class="result">result</b>.</p>`,
  twoKeys: `<p>A partition may use several fields of a tuple, and then each combination gets a window. These calls are split by the
    countries at both ends. UK to US and US to UK are different routes, so there are three windows, and the last two calls
    from the UK to the US add up to 13 minutes.</p>`,

  updates: `<p>Our windows have moved with every arrival, which is <dfn>continuous update</dfn>. But nobody wants a dashboard
    redrawn a million times a second. Under <dfn>periodic update</dfn>, <code class="window">[RANGE 4 SLIDE 3]</code> stands
    still and then hops, to report at times 3, 6, 9 and so on. A <dfn>report</dfn> is a result that the query sends out.</p>
    <p>Each diamond on the axis is the time of one of Q2's reports: <b class="result">◆</b> if it has been made, and
    <b class="result">◇</b> if it is still due. Each bar casts a shade over its window, darker where the two overlap, and the dotted box
    is Q2's next window. The chart has both totals, with Q2's as numbers under it.</p>
    <p class="try">Step forward, and compare the two queries. The report for time 9 comes only when the packet at 10 arrives.
    Until then, one with time 9 might still be on its way.</p>`,
  naming: `<h3>Each system means something else by “sliding”</h3>
    <p>Kafka Streams, Flink and Spark are systems that run such queries in industry. Kafka Streams would say that only Q1 is sliding, and Spark would use the word for Q2.
    <a href="timing.html#tumbling">Chapter 4</a> draws the periodic kinds.</p>`,
  names: `<thead><tr><th>Here</th><th>Kafka Streams</th><th>Flink SQL</th><th>Spark</th></tr></thead>
    <tbody>
      <tr><th><code class="window">RANGE</code></th><td><b>sliding</b></td><td>OVER</td><td>–</td></tr>
      <tr><th><code class="window">RANGE SLIDE</code></th><td>hopping</td><td>HOP</td><td><b>sliding</b></td></tr>
      <tr><th><code class="window">TUMBLE</code></th><td>tumbling</td><td>TUMBLE</td><td>tumbling</td></tr>
    </tbody>`,

  variance: `<p>An <dfn>aggregate</dfn> boils the window down to a summary, such as a count or a mean. A mean can hide trouble,
    though. The <dfn>variance</dfn> is the mean of the squared distances from the mean, so it says how unsteady the values
    are.</p>
    <p class="try">This room's thermostat is about to fail. Step forward four times. The mean is back at 20, but every
    reading is 3 away from it, and the variance has gone from 0 to 9.</p>`,
  histogram: `<p>A <dfn>histogram</dfn> keeps the whole shape. This one cuts the range from 0 to 10 minutes into 5 equal
    <dfn>bins</dfn>, and counts how many of the last six calls fall in each. The call that
    <b class="enter">arrives</b> raises one bar, and the one that <b class="leave">leaves</b> lowers one.</p>
    <p class="try">The query is yours to edit. In place of the histogram, try <code>avg(minutes)</code>, <code>median(minutes)</code> or
    <code>frequency(minutes)</code>.</p>`,

  sharing: `<p>One thermometer often has many readers: an alarm that watches the last two values, a chart of the last four, a
    report on the last six.</p>
    <h3>The queries share one copy of the data</h3>
    <p>A copy for each would take 2 + 4 + 6 = 12 tuples, but only 6 are stored. Each <b class="window">window</b> is just a
    bracket over the same storage, and a tuple is dropped when the last bracket has passed it.</p>
    <p class="try">Drag the shortest window a little wider. No more is stored.</p>`,

  joins: `<p>Orders come on one stream and payments on another. A <dfn>join</dfn> pairs them up. To compare each payment with
    every order ever made would take endless memory, so each stream gets a <b class="window">window</b>, and a
    <b class="result">link</b> joins the tuples that match. The query calls the streams <code>o</code> and <code>p</code>, and
    <code>ON</code> says what a match is: the same item.</p>
    <h3>A join sees only what both windows hold</h3>
    <p>The tea was paid for in time. The jam was paid for too, but its order had already <b class="leave">left</b>, so there
    is no match.</p>
    <p class="try">Drag the order for jam into the window, and the link appears.</p>`,

  practice: `<p>Find the window's edges first, and then mind what stands on them. In the last question you write a query, and
    the engine marks it by running it.</p>`,
};
