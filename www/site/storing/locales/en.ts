export const en = {
  why: `<p>Here is the highest temperature of each day of 2015 in Seattle. It jumps about so much that one day says little
    about the season. The mean of the last few days says more, and those days are a <dfn class="window">window</dfn>.</p>
    <p>Each record, here a date and a temperature, is called a <dfn>tuple</dfn>, and this window holds four. The Greek letter
    <var>τ</var>, tau, stands for the time of the newest one: it is the figure's <dfn>clock</dfn>.</p>
    <p class="try">Drag the window wider. The line of <b class="result">means</b> gets smoother, and it also falls further
    behind the weather.</p>`,
  stream: `<p class="aside">The temperatures are from NOAA.</p>
    <p>That year is over, but a thermometer never stops, so there is no last reading to wait for. Such data is a
    <dfn>stream</dfn> of tuples. Five things make a stream awkward:</p>
    <ul class="traits">
      <li><b>Online</b> It arrives while you work.</li>
      <li><b>Large</b> You cannot keep it all.</li>
      <li><b>Fast</b> The next tuple will not wait.</li>
      <li><b>Erratic</b> It comes in bursts and lulls.</li>
      <li><b>Seen once</b> What you drop is gone.</li>
    </ul>
    <p>A window copes by keeping only the latest tuples. When a new one <b class="enter">arrives</b>, the oldest
    <b class="leave">leaves</b>, and the window has slid by one.</p>`,
  whyAfter: `<p>However long this stream runs, five <dfn>slots</dfn> are enough: five cells of an array, with one tuple in each. What remains is to decide which tuple goes in
    which slot, and that small choice turns out to matter a great deal.</p>
    <p class="aside">Every figure here runs the real thing, and you can step through it. Use its buttons, or click it and
    press <kbd>←</kbd> and <kbd>→</kbd>.</p>`,

  vector: `<p>The obvious way is the <dfn class="vector">vector model</dfn>: a row of slots, numbered from 0, with the
    <b class="leave">oldest</b> tuple first. The number of slots is the window's <dfn>width</dfn>, <var>w</var>. We keep two numbers beside it: <code class="window">length</code>, how many
    tuples it holds, and <code class="enter">head</code>, the slot that the next one is written to.</p>
    <p class="try">Step forward twice, and the row fills. Then step once more, and watch the counters. A <dfn>write</dfn>
    stores a new tuple, and a <dfn class="vector">move</dfn> copies an old one to another slot.</p>`,
  vectorAfter: `<p>A full row has no room at its end. The tuple in slot 0 leaves, and the other four each move down a slot, all
    to let one in. That is <var>w</var> − 1 moves for every arrival, for as long as the stream lasts.</p>`,

  circular: `<p>Look again at what the vector does. One slot comes free and one tuple needs a slot. Why not put it
    <em>there</em>?</p>
    <p>That is the <dfn class="circular">rewritable circular model</dfn>, or ring. The tuples stay where they are, and
    <code class="enter">head</code> does the travelling: on by one after each write, and back to 0 after the last slot.</p>
    <p class="try">This ring is full. Step forward, and it overwrites its <b class="leave">oldest</b> tuple.</p>`,
  head: `<h3>Head is the next write</h3>
    <p>Many textbooks use the word for the oldest tuple, but here it is the slot to write next. Below,
    <code class="enter">head</code> is at slot 3 while the <b class="leave">oldest</b> is in slot 0. They meet only once the
    ring is full.</p>`,
  full: `<h3>Only length tells full from empty</h3>
    <p>One of these rings is empty and one is full, and <code class="enter">head</code> is 0 in both. Storing the slot of the
    oldest would not help, since reading starts at slot 0 in both too. That is why we keep <code class="window">length</code>.</p>`,
  order: `<h3>The ring is a flat array, read from the oldest</h3>
    <p>The circle is only a way to draw it. These tuples came in the order of the alphabet, and the array reads
    <code>G H C D E F</code>. To read the window in order, start at the <b class="leave">oldest</b>, in slot
    <code>(head − length) mod w</code>, and wrap round at the end. Here <dfn>mod</dfn> is the remainder after dividing by
    <var>w</var>, from 0 to <var>w</var> − 1: this window starts in slot (2 − 6) mod 6, which is 2.</p>`,

  rules: `<p>Three numbers say where a tuple stands: the window's <code class="window">length</code> <var>L</var>, its
    <code class="enter">head</code> <var>H</var>, and the tuple's slot <var>i</var>. Together they are the tuple's
    <dfn>configuration</dfn>, written <var>P</var>(<var>i</var>) = ⟨<var>L</var>, <var>H</var>, <var>i</var>⟩.</p>
    <p>On each arrival, the <dfn>transition function</dfn> <var>f</var> gives every tuple its next configuration, or
    <code class="leave">nil</code> if it leaves. The arriving tuple had none before, so it is marked <code class="enter">new</code>.
    A whole model is then ⟨<var>w</var>, length, head, <var>f</var>⟩, and the two differ only in <var>f</var>. In each table below,
    find the row whose condition holds, and read <var>f</var>(<var>P</var>(<var>i</var>)) on its right. The shaded rows are in use.</p>
    <p class="try">Point at a slot to see what <var>f</var> will do to it. In a full <b class="vector">vector</b>,
    <var>i</var> goes down by one, which is a move. In the <b class="circular">ring</b>, <var>i</var> never changes.</p>`,
  reconstructed: `The two models follow Li Junkui and Wang Yuanzhen's paper <cite lang="zh-Hans">可重写循环滑动窗口：面向高效的在线数据流处理</cite>.
    We had only its opening, so the circular model and both tables for <var>f</var> are reconstructed from its prose.`,

  cost: `<p>Both models write each tuple once, so the whole difference is in the moves. The first <var>w</var> arrivals move
    nothing. After <var>n</var> arrivals in all, the <b class="vector">vector</b> has made (<var>n</var> − <var>w</var>)(<var>w</var> − 1)
    moves, which here is 32 × 7 = 224. The <b class="circular">ring</b> has made none.</p>
    <p class="try">The dots are counted as the models run, and the dashes are the formula, in which max(0, …) covers
    those first arrivals. Change the width, and they still
    agree.</p>`,

  pointer: `<p>Your own hand makes a stream too. While the pointer moves, the browser reports its position many times a second,
    and each position is a tuple. The pad below draws them as a thin line. The dots are the tuples in the
    <b class="window">window</b>, and the thick line is their <b class="result">mean</b>.</p>
    <p class="try">Scribble on the pad. Both models store each position's <var>x</var> coordinate, from 0 to 99. Watch
    their <b class="vector">moves</b>, and then widen the window.</p>`,
  pointerHint: "Move your pointer or finger here, or use the arrow keys.",
  pointerAfter: `<p>Drawing programs steady a pen in this way. A wider window gives a smoother line that lags further behind.
    It also costs the <b class="vector">vector</b> more moves for each position, while the <b class="circular">ring</b> still
    makes none.</p>`,

  race: `<p>A count is not a time, so the figure below runs both models on your machine, with a clock. Its axes are
    <dfn>logarithmic</dfn>: each grid line stands for ten times as much as the one under it.</p>
    <h3>The ring's lead grows with the window</h3>
    <p>Processors copy neighbouring slots in bulk, so in a small window the <b class="vector">vector</b> is only a few times
    slower. In a large one it is hopeless.</p>
    <p class="try">When the race ends, choose “Push, then scan”. If both must read the whole window after each arrival, most
    of the <b class="circular">ring</b>'s lead is gone. <a href="computing.html">Chapter 3</a> is about not having to.</p>`,

  queue: `<p>A window forgets on purpose. A <dfn>queue</dfn>, such as the jobs waiting for a printer, must keep each tuple until
    someone removes it. The ring does that too. To remove the <b class="leave">oldest</b>, which the stream below writes as −,
    it only has to make <code class="window">length</code> one less.</p>
    <p>A full queue may not overwrite anything. It gets an array twice as long, and copies its tuples there in order.</p>
    <p class="try">This queue is full, and has wrapped round. Step forward: G arrives, and 4 slots become 8.</p>`,
  doubling: `<h3>Doubling has a constant amortised cost</h3>
    <p>One doubling is expensive, but it buys as many free slots as it moved tuples. The 17th arrival below has just cost 16 moves,
    and all the doublings together have cost 1 + 2 + 4 + 8 + 16 = 31. Such a sum is less than twice its last term, so
    <var>n</var> arrivals cost fewer than 2<var>n</var> moves: the dots never reach the dashes.</p>
    <p>The total cost divided by the number of arrivals is the <dfn>amortised cost</dfn> of one, and here it is under 2 moves. A cost
    that stays under some constant, however large the queue grows, is written <dfn>O(1)</dfn>.</p>`,

  swap: `<p>Whoever uses a window rarely cares about slots. They write a <dfn>continuous query</dfn>, which is asked once and
    answered again and again. It reads like SQL, the language of databases: <code>SELECT</code> says what to compute,
    <code>AS</code> gives it a name, and <code>FROM</code> names the stream, with its <b class="window">window</b> in square brackets.
    This one asks for the highest of the last four temperatures, and the chart shows each <b class="result">result</b> so far.</p>
    <p class="try">Switch between the models. The slots are rearranged and the moves vanish, but the chart does not stir. A
    query sees only the tuples from oldest to newest, and those are the same in both.</p>`,

  exercises: `<p>Now be the window yourself, and say what will happen before you see it. There is always a new set after the
    last question, and a set prints as a worksheet.</p>`,
  workbench: `<h3>Everything at once</h3>
    <p>This is every part of the chapter in one figure. Change the width, type a stream of your own, and use Embed to put
    what you make on a slide.</p>`,

  writeVector: `<p>You have watched both models and predicted them. Now write them, in a few lines of JavaScript. Your function
    gets a <code>storage</code> with four fields: the array <code>slots</code>, its <code>width</code>,
    <code class="enter">head</code> and <code class="window">length</code>. So <code>storage.slots[0] = value</code> writes to
    slot 0.</p>
    <p class="try">Start with the <b class="vector">vector</b>, and press Run whenever you like. If your code is wrong, the figure
    stops on the shortest input that shows it. Step back from there to see each read and write, and the line that made it.</p>`,
  writeRing: `<h3>The ring needs no loop</h3>
    <p>Three lines are enough. The <dfn>remainder</dfn> operator, <code>%</code>, is JavaScript's mod: <code>5 % 5</code> is 0.
    Once your code is right, a chart sets its moves beside those of both models.</p>`,
  writeGet: `<h3>Read it from the oldest</h3>
    <p>Whoever uses the window asks for a value by its <dfn>index</dfn>, counted from the <b class="leave">oldest</b>, and knows
    nothing of slots. Your function must work while the ring is filling, and after it has wrapped round.</p>`,
  writeQueue: `<h3>Let it grow</h3>
    <p>This is the hardest of the four. Removals happen between your calls, so a full ring may start at any slot. To double it,
    make a longer array with <code>new Array(n)</code>, copy the values, and store it in <code>storage.slots</code>.</p>`,
};
