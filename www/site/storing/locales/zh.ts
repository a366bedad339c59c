import { joinLines } from "../../lesson/prose.js";
import type { en } from "./en.js";

export const zh: typeof en = {
  why: joinLines`<p>下图是西雅图 2015 年每天的最高气温。它起伏太大，单看一天说明不了季节。最近几天的平均值更有用，
    而这几天就是一个<dfn class="window">滑动窗口</dfn>。</p>
    <p>每条记录（这里是一个日期和一个气温）叫作一个<dfn>元组</dfn>，这个窗口里有四个。
    希腊字母 <var>τ</var>（读作 tau）表示最新元组的时刻，也就是图中的<dfn>时钟</dfn>。</p>
    <p class="try">把窗口拖宽。<b class="result">平均值</b>的曲线越来越平滑，也越来越滞后于天气。</p>`,
  stream: joinLines`<p class="aside">气温数据来自 NOAA。</p>
    <p>那一年已经过去，温度计却从不停下，永远等不到最后一个读数。这样源源不断的元组叫作<dfn>数据流</dfn>。
    它有五个难处：</p>
    <ul class="traits">
      <li><b>在线</b>一边处理，一边到达。</li>
      <li><b>量大</b>不可能全部存下。</li>
      <li><b>高速</b>下一个元组不等人。</li>
      <li><b>未知</b>时而密集，时而沉寂。</li>
      <li><b>一遍</b>丢掉就找不回来。</li>
    </ul>
    <p>窗口的对策是只留最新的几个元组。新元组<b class="enter">到达</b>，最旧的<b class="leave">离开</b>，窗口就滑动了一格。</p>`,
  whyAfter: joinLines`<p>无论这条数据流多长，五个<dfn>槽位</dfn>就够了：槽位是数组中的一格，每格存一个元组。剩下的问题是哪个元组放进哪个槽位。这个小小的选择，影响却很大。</p>
    <p class="aside">这里的每幅图都在真实运行，可以一步一步地看：使用图中的按钮，或点击图后按 <kbd>←</kbd> 和 <kbd>→</kbd>。</p>`,

  vector: joinLines`<p>最直接的办法是<dfn class="vector">向量模型</dfn>：把槽位排成一行，从 0 开始编号，<b class="leave">最旧</b>的元组在最前面。
    槽位的个数就是窗口的<dfn>宽度</dfn> <var>w</var>。
    另外记两个数：<code class="window">length</code> 是现有元组的个数，<code class="enter">head</code> 是下一个元组要写入的槽位。</p>
    <p class="try">前进两步，这一行就满了。再前进一步，留意两个计数。
    <dfn>写入</dfn>是存下一个新元组，<dfn class="vector">移动</dfn>是把旧元组复制到另一个槽位。</p>`,
  vectorAfter: joinLines`<p>满了以后，末端没有空位。槽位 0 的元组离开，其余四个各前移一格，只为放进一个新元组。
    此后每次到达都要移动 <var>w</var> − 1 次，只要数据流不停，就一直如此。</p>`,

  circular: joinLines`<p>再看看向量在做什么：有一个槽位空了出来，又有一个元组需要槽位。为什么不直接放在<em>那里</em>？</p>
    <p>这就是<dfn class="circular">可重写循环模型</dfn>，简称环。元组原地不动，走动的是 <code class="enter">head</code>：
    每写一次前进一格，过了最后一格就回到 0。</p>
    <p class="try">这个环已经满了。前进一步，它就重写<b class="leave">最旧</b>的元组。</p>`,
  head: joinLines`<h3>head 是下一次写入的位置</h3>
    <p>许多教材用这个词指最旧的元组，这里指的却是下一个要写入的槽位。下图中 <code class="enter">head</code> 在槽位 3，
    而<b class="leave">最旧</b>的元组在槽位 0。只有环满了，两者才重合。</p>`,
  full: joinLines`<h3>只有 length 能区分满和空</h3>
    <p>这两个环一空一满，<code class="enter">head</code> 却都是 0。再记下最旧元组的槽位也没用，因为两者也都从槽位 0 读起。
    所以才需要 <code class="window">length</code>。</p>`,
  order: joinLines`<h3>环是一维数组，从最旧处读起</h3>
    <p>圆环只是一种画法。这些元组按字母顺序到达，而数组里是 <code>G H C D E F</code>。要按顺序读出窗口，
    得从<b class="leave">最旧</b>的元组，也就是槽位 <code>(head − length) mod w</code> 读起，读到末尾再绕回开头。
    <dfn>mod</dfn> 是除以 <var>w</var> 的余数，在 0 到 <var>w</var> − 1 之间：这个窗口从槽位 (2 − 6) mod 6，即槽位 2 读起。</p>`,

  rules: joinLines`<p>三个数就能说明一个元组的处境：窗口的 <code class="window">length</code>（记作 <var>L</var>）、
    <code class="enter">head</code>（记作 <var>H</var>）和元组所在的槽位 <var>i</var>。
    它们合称这个元组的<dfn>格局</dfn>，写作 <var>P</var>(<var>i</var>) = ⟨<var>L</var>, <var>H</var>, <var>i</var>⟩。</p>
    <p>每次到达，<dfn>格局变换函数</dfn> <var>f</var> 给每个元组一个新格局；如果它离开，则得到 <code class="leave">nil</code>。
    新到的元组此前没有格局，记作 <code class="enter">new</code>。于是整个模型就是 ⟨<var>w</var>, length, head, <var>f</var>⟩，两种模型只有 <var>f</var> 不同。
    在下面的表中，先找到条件成立的那一行，它的右边就是 <var>f</var>(<var>P</var>(<var>i</var>))。带底色的是正在使用的行。</p>
    <p class="try">指向一个槽位，看看 <var>f</var> 会怎样处理它。在已满的<b class="vector">向量</b>里，<var>i</var> 减一，这就是一次移动；
    在<b class="circular">环</b>里，<var>i</var> 从不改变。</p>`,
  reconstructed: joinLines`两种模型依据李俊奎、王元珍的论文<cite>《可重写循环滑动窗口：面向高效的在线数据流处理》</cite>。
    我们只见到论文的开头，因此循环模型和两张 <var>f</var> 表都是根据其文字叙述重构的。`,

  cost: joinLines`<p>两种模型都只把每个元组写入一次，差别全在移动上。前 <var>w</var> 次到达不需要移动。到达 <var>n</var> 次之后，
    <b class="vector">向量</b>共移动了 (<var>n</var> − <var>w</var>)(<var>w</var> − 1) 次，图中是 32 × 7 = 224 次；
    <b class="circular">环</b>一次也没有。</p>
    <p class="try">圆点是模型运行时数出来的，虚线是公式，其中的 max(0, …) 对应最初不需要移动的那几次到达。改变宽度，两者依然吻合。</p>`,

  pointer: joinLines`<p>你的手也能产生数据流。指针移动时，浏览器每秒多次报告它的位置，每个位置就是一个元组。
    下面的画板用细线画出这些位置。圆点是<b class="window">窗口</b>中的元组，粗线是它们的<b class="result">均值</b>。</p>
    <p class="try">在画板上随手画一画。两种模型都把每个位置的横坐标存为 0 到 99 之间的数。
    留意它们的<b class="vector">移动</b>次数，再把窗口加宽。</p>`,
  pointerHint: "在这里移动指针或手指，也可以用方向键。",
  pointerAfter: joinLines`<p>绘图软件就是这样让笔迹平稳的。窗口越宽，线条越平滑，滞后也越多。
    <b class="vector">向量</b>为每个位置付出的移动也随之增加，而<b class="circular">环</b>仍然一次也不移动。</p>`,

  race: joinLines`<p>次数不等于时间，所以下图在你的机器上运行两种模型并计时。它用的是<dfn>对数坐标</dfn>：每条网格线都是下面一条的十倍。</p>
    <h3>窗口越大，环的优势越大</h3>
    <p>处理器能成批复制相邻的槽位，所以窗口小时<b class="vector">向量</b>只慢几倍，窗口大时才望尘莫及。</p>
    <p class="try">赛跑结束后，再选“写入后扫描窗口”。如果每次到达后都要读遍整个窗口，<b class="circular">环</b>的优势就所剩无几了。
    <a href="computing.html">第 3 章</a>讲的就是怎样避免重读。</p>`,

  queue: joinLines`<p>窗口是有意遗忘的。<dfn>队列</dfn>则不同，比如排队等待打印的任务，每个元组都得留到有人取走为止。环同样胜任：
    让<b class="leave">最旧</b>的元组出队（下面的数据流里写作 −），只需把 <code class="window">length</code> 减一。</p>
    <p>队列满了也不能重写。它换用一个两倍长的数组，把元组按顺序复制过去。</p>
    <p class="try">这个队列已满，而且绕回过开头。前进一步：G 到达，4 个槽位变成 8 个。</p>`,
  doubling: joinLines`<h3>倍增的均摊代价是常数</h3>
    <p>一次倍增很贵，但移动了多少元组，就换来多少空位。下图中第 17 次到达刚刚花了 16 次移动，
    而历次倍增总共是 1 + 2 + 4 + 8 + 16 = 31 次。这样的和总小于末项的两倍，
    所以 <var>n</var> 次到达的移动少于 2<var>n</var> 次：圆点永远够不着虚线。</p>
    <p>总代价除以到达次数，叫作每次到达的<dfn>均摊代价</dfn>，这里不到 2 次移动。无论队列多大都不超过某个常数的代价，记作 <dfn>O(1)</dfn>。</p>`,

  swap: joinLines`<p>使用窗口的人很少关心槽位。他们写的是<dfn>连续查询</dfn>：提问一次，不断得到回答。它很像数据库语言 SQL：
    <code>SELECT</code> 说明算什么，<code>AS</code> 给结果起名，<code>FROM</code> 指定数据流，
    <b class="window">窗口</b>写在方括号里。下面的查询求最近四个温度中的最高值，图表画出了至今的每个<b class="result">结果</b>。</p>
    <p class="try">切换模型试试。槽位重新排列，移动次数归零，图表却纹丝不动。查询只看到从最旧到最新的元组，而这在两种模型里完全一样。</p>`,

  exercises: "<p>现在由你来当窗口：先说出会发生什么，再看结果。做完之后总有新的一组题，每组还可以打印成练习卷。</p>",
  workbench: joinLines`<h3>全部放在一起</h3>
    <p>这幅图汇集了本章的各个部分。你可以改变宽度，输入自己的数据流，再用“嵌入”把它放进幻灯片。</p>`,

  writeVector: joinLines`<p>两种模型你已经看过，也预测过了，现在用几行 JavaScript 把它们写出来。你的函数会得到一个 <code>storage</code>，它有四个字段：
    数组 <code>slots</code>、宽度 <code>width</code>、<code class="enter">head</code> 和 <code class="window">length</code>。
    例如 <code>storage.slots[0] = value</code> 就是写入槽位 0。</p>
    <p class="try">先写<b class="vector">向量模型</b>，随时可以按“运行”。如果代码有错，图会停在能暴露错误的最短输入上。
    从那里一步步后退，可以看到每一次读写，以及执行它的那一行。</p>`,
  writeRing: joinLines`<h3>环不需要循环语句</h3>
    <p>三行就够了。<dfn>取余</dfn>运算符 <code>%</code> 就是 JavaScript 的 mod：<code>5 % 5</code> 等于 0。
    代码写对之后，图表会把它的移动次数与两种模型画在一起。</p>`,
  writeGet: joinLines`<h3>从最旧的读起</h3>
    <p>使用窗口的人不关心槽位，只按<dfn>下标</dfn>取值，下标从<b class="leave">最旧</b>的值数起。无论环还在填充，还是已经绕回开头，你的函数都要正确。</p>`,
  writeQueue: joinLines`<h3>让它增长</h3>
    <p>这是四题中最难的。两次调用之间会有元组出队，所以满的环可能从任何槽位开始。倍增时，用 <code>new Array(n)</code> 建一个更长的数组，
    把值复制过去，再存入 <code>storage.slots</code>。</p>`,
};
