export const en = {
  spike: `<p>The ring stores an arrival in one step, but the <a href="storing.html#race">race</a> showed that reading the whole
    window afterwards throws the gain away. A good algorithm looks only at what changed.</p>
    <p>For a sum, the way seems obvious: keep a running total, add what <b class="enter">arrives</b> and subtract what
    <b class="leave">leaves</b>. On paper that is exact. But this electricity meter is about to send 10<sup>17</sup> by
    mistake.</p>
    <p class="try">Step forward four times, until the spike has left the window, and compare the two totals. One is the
    running total, and the other comes from the engine that runs this lesson's queries.</p>`,
  spikeAfter: `<p>A computer stores such values as <dfn>floating-point</dfn> numbers, which keep about 16 digits. Near
    10<sup>17</sup> they can count only in steps of 16, so the
    small values are rounded off, and subtracting the spike does not bring them back. The running total says 16 where the
    truth is 11, and it stays wrong long after the cause has gone.</p>`,

  stacks: `<p>The cure is never to subtract, and it takes two <dfn>stacks</dfn>. A stack is a pile: you <dfn>push</dfn> a value
    onto its top, and <dfn>pop</dfn> the top one off.</p>
    <p>Arrivals go on a <dfn>back stack</dfn>, whose running total is only ever
    added to. Values leave from a <dfn>front stack</dfn>, where each is stored with the sum of itself and all those under it. Pop
    one, and the right sum is already waiting. The window's sum is the front's top sum plus the back's total.</p>
    <p class="try">The front is empty, and 3 must leave next. Step forward: the back is <dfn>flipped</dfn> onto the
    front, one value at a time, so that the oldest comes out first. The sum goes from 14 to 12 with no subtraction. The counters set
    these operations beside those of <dfn>rescanning</dfn>, which reads the whole window on each arrival.</p>`,
  stacksAfter: `<h3>One step is expensive, but the amortised cost is constant</h3>
    <p>A flip touches the whole window. But each value is pushed, flipped and popped at most once, so <var>n</var> arrivals take at
    most 3<var>n</var> operations. The total divided by <var>n</var> is the <dfn>amortised cost</dfn> of an arrival: at most 3 at any
    width, which is written O(1). As with the <a href="storing.html#queue">doubling queue</a>, that holds for every input, and owes
    nothing to luck.</p>
    <p>Choose the worst input to see a spike pass through and leave no trace. Our engine never subtracts either, which is why
    it was right above.</p>`,

  deque: `<p>A maximum cannot be subtracted at all: when the hottest reading leaves, which is next? The trick is to forget early.
    A reading with a newer and higher one behind it can never be the maximum again. The rest wait in a <dfn>deque</dfn>, a
    double-ended queue, which can be popped at its front and at its back. They always fall from front to back, so the deque is called
    <dfn>monotonic</dfn>, and its front is the <b class="result">maximum</b>.</p>
    <p class="try">Step forward: 21 arrives, and knocks out 17 and 19. Step again: 24 <b class="leave">leaves</b>, and 22 is
    already at the front.</p>`,
  dequeAfter: `<h3>Each value is pushed once, and popped at most once</h3>
    <p>So the deque's amortised cost is O(1) too, whatever the width. Below is its worst input, a long fall and then a peak. The
    coloured bars are the operations for each arrival, and the grey bars those of rescanning. Each
    peak empties the whole deque, yet the total stays far below that of reading the window again.</p>`,

  heaps: `<p>One phone call of 60 minutes drags the mean of these seven up to almost 13. The <dfn>median</dfn>, the middle value,
    stays at 5. To keep it at hand, split the window in halves, and keep each half as a <dfn>heap</dfn>.</p>
    <p>A heap is a tree. It starts from one value, its <dfn>root</dfn>, and each value has up to two children. In a
    <dfn>max-heap</dfn> no child is larger than its parent, so the root is the largest. In a <dfn>min-heap</dfn> it is the smallest.
    Books draw the root at the top. Here the heaps lie on their sides, with the roots meeting in the middle, where the
    <b class="result">median</b> is.</p>
    <p>A new value may be out of order. To <dfn>sift</dfn> it is to swap it with its parent, or with a child, until the order holds
    again.</p>
    <p class="try">Step forward. A call of 8 minutes takes the place of the oldest, 4, and the median becomes 7.</p>`,
  heapsAfter: `<h3>An arrival travels the height of a heap, not its width</h3>
    <p>Sifting takes one swap for each level, and each level holds twice as many values as the one before. That makes about
    log<sub>2</sub> <var>w</var> levels, so the cost is written O(log <var>w</var>). With a million values in the window, a heap has about 20 levels.</p>`,

  dgim: `<p>A router sends 1 for each packet that it drops and 0 for each that it passes on. How many of the last billion were
    dropped? An exact answer needs every bit. The <dfn>DGIM</dfn> algorithm, of Datar, Gionis, Indyk and Motwani, keeps none of
    them.</p>
    <p>It groups the ones into <dfn>buckets</dfn> of 1, 2, 4, 8 and so on, and remembers only each bucket's size and the time
    of its newest one, shown as t. When three buckets have the same size, the older two merge. The oldest bucket may be partly outside
    the window, so it counts for half.</p>
    <p class="try">This window has 10 ones, and the estimate is 8. Step forward, and watch the buckets merge.</p>`,
  dgimAfter: `<h3>The estimate is never off by more than half</h3>
    <p>Only the oldest bucket is in doubt, and the newer ones together hold at least as many ones as it does, less one. There
    are at most two buckets of each size, so a window of a billion bits needs no more than 60.</p>`,

  results: `<p>However it is computed, there are two ways to hear a result. Subscribe, and every <b class="result">report</b> is
    <dfn>pushed</dfn> to you as it is made, which suits an alarm. Or <dfn>fetch</dfn> the present result when you want it,
    which suits a page that someone opens now and then. The label <code>RSTREAM</code> means that each report has the whole result.</p>
    <p class="try">Fetch the result, then step forward a few times. The reports keep coming, while what you fetched grows
    stale.</p>`,
  changes: `<p><code>RSTREAM</code>, for “relation stream”, sends every row of the result each time, each in its own brackets.
    A report can say less. <code>ISTREAM</code> sends only the rows that were
    <b class="enter">inserted</b> since the last one, and <code>DSTREAM</code> only those that were <b class="leave">deleted</b>.
    Here 19 has just come in, and 23 has gone. Either way the output is a stream again, just like the one we started with.</p>`,

  drills: "<p>Run each algorithm in your head for one step, and then watch it run.</p>",

  writeMaximum: `<p>Now write the <a href="#deque">monotonic deque</a> yourself. Your function is called once for each arrival,
    and whatever it stores in <code>state</code> is still there at the next call. An array can be the deque: <code>push</code> and
    <code>pop</code> work at its back, and <code>shift</code> removes its front.</p>
    <p class="try">First keep the whole window and read it again each time. That is right but slow, and the chart shows how slow.
    Then make your line flat. Every read or write of <code>state</code> counts as an operation, so your line will lie above the
    model's. What matters is that it does not rise.</p>`,
};
