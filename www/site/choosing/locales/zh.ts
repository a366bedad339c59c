import { joinLines } from "../../lesson/prose.js";
import type { en } from "./en.js";

export const zh: typeof en = {
  timestamps: joinLines`<p>每个元组都有<dfn>时间戳</dfn>，它决定元组在时间轴上的位置。<dfn>隐式时间戳</dfn>（implicit）是到达时才给的，可以只是序号 1、2、3。
    <dfn>显式时间戳</dfn>（explicit）由元组自己带来，表示事情真正发生的时刻。</p>
    <p>两幅图是同样的温度读数，<b class="window">窗口</b>都从时钟 <var>τ</var> 往回取 3。按序号算，窗口里有四个读数；
    按温度计自己的时间算，中间有过一段沉寂，窗口里只有两个。虚线框是尚未到达的元组，灰色的是已经离开的。</p>`,

  rows: joinLines`<p>第 1 章的窗口都是最近的 <var>N</var> 个元组。这叫<dfn>基于元组的滑动窗口</dfn>，写作 <code class="window">[ROWS 3]</code>。
    下面的窗口保存一个电话局最近的三次通话。</p>
    <h3>时间戳相同时，需要一条规则</h3>
    <p>打往 Oslo、Lima 和 Kyiv 的电话时间都是 3。Bern 到达时，它们只能留下两个，而时间戳说不出该留谁。没有规则，同样的数据就可能得出不同的答案。</p>
    <p class="try">我们的规则是按到达先后。前进一步，<b class="leave">离开</b>的是 Oslo。</p>`,
  approximate: joinLines`<h3>到达顺序起到了近似时间戳的作用</h3>
    <p>教科书上的解决办法是<dfn>近似时间戳</dfn>：把时间分得足够细，使任何两次到达都落在不同的时间间隔内。
    下图把并列的三次通话错开到 3、3.4 和 3.8，离开的仍然是 Oslo。要紧的只是错开的先后，所以我们的引擎记住到达顺序，而不改动时间。</p>`,

  time: joinLines`<p>“最近三个数据包”可能跨越一毫秒，也可能跨越一周。监测网络流量时，你要的是“最近三秒”。
    <dfn>基于时间的滑动窗口</dfn> <code class="window">[RANGE 3]</code> 包含从 <var>τ</var> − 3 到 <var>τ</var> 的所有元组，有多少算多少。</p>
    <p class="try">一阵突发流量之后，这个窗口里有四个元组。前进一步：一个<b class="enter">到达</b>，四个全部<b class="leave">离开</b>。
    数据包和窗口的边界都可以拖动。</p>`,
  clock: joinLines`<h3>时钟跟着数据走</h3>
    <p>无论等多久，下图中都不会有元组过期。它不是墙上的钟，所以回放记录和实时处理的答案相同。数据流沉寂时，必须有人宣告时间已经过去。</p>
    <p class="try">这里的每一步就是一次宣告。四步之后，窗口就空了。</p>`,
  edges: joinLines`<h3>边界会改变答案</h3>
    <p>雨量计总在整点报告，所以读数经常正好落在边界上。这里两条边界上就各有一个。
    <dfn>闭</dfn>的边界画成实心圆点，包含正好落在上面的元组；<dfn>开</dfn>的边界画成空心圆点，不包含它。</p>
    <p class="try">像 SQL 那样两端都闭，<b class="result">总和</b>是 7；像 Python 的 pandas 库那样只闭右端，是 6；只闭左端，是 3。</p>`,

  formula: joinLines`<p>教科书把数据流 <var>S</var> 在 <var>t</var> 时刻、时间间隔为 <var>T</var> 的滑动窗口写作&#32;
     <var>S</var>[<var>t</var> − <var>T</var> : <var>t</var>]。时钟指向 <var>τ</var> 时，窗口的内容是一张表，
    叫作<dfn>输出关系</dfn> <var>R</var>(<var>τ</var>)。数据流下方的公式就是它的定义：
    时间戳 <var>τ</var>′ 不在未来、距今也不超过 <var>T</var> 的所有元组 <var>s</var>。</p>
    <p>竖线读作“满足”，⟨<var>s</var>, <var>τ</var>′⟩ ∈ <var>S</var> 读作“<var>s</var> 在数据流中，时间戳为 <var>τ</var>′”。
    时间从 0 开始，所以左边界是 max(<var>τ</var> − <var>T</var>, 0)，即两者中较大的一个：<var>τ</var> = 2 时，窗口只回溯到 0，而不是 −1。</p>
    <p class="try">图中 <var>τ</var> 是 8，<var>T</var> 是 3，所以 <var>R</var>(8) 是时刻 5 到 8 的三个数据包。拖动时钟或窗口的边界，公式会随之改变。</p>`,
  extremes: joinLines`<p><var>T</var> 有两种特殊情况。<code class="window">[NOW]</code> 即 <var>T</var> = 0，只包含此刻的元组：时刻 6 有两个。
    <code class="window">[RANGE UNBOUNDED]</code> 即 <var>T</var> = ∞，包含至今的全部五个。
    图中把两个查询叫作 Q1 和 Q2，<code>count(*)</code> 是窗口中元组的个数。</p>`,

  partitions: joinLines`<p>两支温度计共用一条数据流。门厅（hall）的很活跃，阁楼（attic）的很安静，而你想要它们各自最新的读数。
    <dfn>分区滑动窗口</dfn> <code class="window">[PARTITION BY room ROWS 2]</code> 按房间把数据流分成子数据流，给每个房间一个自己的元组窗口。</p>
    <h3>先分区，安静的一方才留得住</h3>
    <p>下面两个查询都持有四个元组，<code>GROUP BY room</code> 表示每个房间各求一个平均值（<code>avg</code>）。Q1 先分区，所以阁楼的两个元组再旧也留着。Q2 先取最近四个再分组，
    此时门厅已经把阁楼挤出了<b class="result">结果</b>。</p>`,
  twoKeys: joinLines`<p>分区也可以依据元组的多个字段，这时每种取值组合各有一个窗口。下面的通话按主叫和被叫所在的国家分区。
    UK 打往 US 与 US 打往 UK 是不同的线路，所以共有三个窗口；UK 打往 US 的最近两次通话合计 13 分钟。</p>`,

  updates: joinLines`<p>前面的窗口每次到达都会移动，这叫<dfn>连续更新</dfn>。可是没人需要每秒重画一百万次的仪表盘。
    在<dfn>周期更新</dfn>下，<code class="window">[RANGE 4 SLIDE 3]</code> 平时不动，到点才跳一下，在时刻 3、6、9 等处报告。
    <dfn>报告</dfn>就是查询发出的一份结果。</p>
    <p>时间轴上的菱形是 Q2 的报告时刻：<b class="result">◆</b> 已经发出，<b class="result">◇</b> 尚未发出。
    每根横条下方的阴影是它的窗口，重叠处颜色更深；点线框是 Q2 的下一个窗口。图表画出两个总和，下方的数字是 Q2 的。</p>
    <p class="try">前进一步，比较两个查询。时刻 9 的报告要等时刻 10 的数据包到达才发出，因为在那之前，可能还有时刻 9 的数据包在路上。</p>`,
  naming: joinLines`<h3>各个系统所说的“滑动”并不相同</h3>
    <p>Kafka Streams、Flink 和 Spark 是业界运行这类查询的系统。在 Kafka Streams 里，只有 Q1 才叫滑动窗口；Spark 却用这个词指 Q2。<a href="timing.html#tumbling">第 4 章</a>会把各种周期窗口画出来比较。</p>`,
  names: joinLines`<thead><tr><th>本课程</th><th>Kafka Streams</th><th>Flink SQL</th><th>Spark</th></tr></thead>
    <tbody>
      <tr><th><code class="window">RANGE</code></th><td><b>滑动 sliding</b></td><td>OVER</td><td>–</td></tr>
      <tr><th><code class="window">RANGE SLIDE</code></th><td>跳跃 hopping</td><td>HOP</td><td><b>滑动 sliding</b></td></tr>
      <tr><th><code class="window">TUMBLE</code></th><td>滚动 tumbling</td><td>TUMBLE</td><td>滚动 tumbling</td></tr>
    </tbody>`,

  variance: joinLines`<p><dfn>聚合</dfn>把窗口浓缩成一个统计值，比如计数或平均值。不过平均值可能掩盖问题。
    <dfn>方差</dfn>是各个值与平均值之差的平方的平均，它反映数值有多不稳定。</p>
    <p class="try">这个房间的温控器马上要失灵。前进四步：平均值回到了 20，可每个读数都与它相差 3，方差从 0 变成了 9。</p>`,
  histogram: joinLines`<p><dfn>直方图</dfn>保留了整个分布的形状。下图把 0 到 10 分钟等分成 5 个<dfn>区间</dfn>，统计最近六次通话各落在哪里。<b class="enter">到达</b>的通话让一根柱子升高，
    <b class="leave">离开</b>的通话让一根柱子降低。</p>
    <p class="try">查询可以修改，试着把直方图换成 <code>avg(minutes)</code>、<code>median(minutes)</code> 或 <code>frequency(minutes)</code>。</p>`,

  sharing: joinLines`<p>一支温度计常有许多读者：警报盯着最近两个值，图表要最近四个，报表要最近六个。</p>
    <h3>各个查询共用一份数据</h3>
    <p>各存一份需要 2 + 4 + 6 = 12 个元组，实际却只存了 6 个。每个<b class="window">窗口</b>只是同一份存储上的一个括号，
    最后一个括号滑过之后，元组才被丢弃。</p>
    <p class="try">把最短的窗口稍稍拖宽，存储并不会增加。</p>`,

  joins: joinLines`<p>订单来自一条数据流，付款来自另一条，<dfn>连接</dfn>把它们配成对。拿每笔付款去比对有史以来的所有订单，需要无穷的内存，
    所以每条数据流各有一个<b class="window">窗口</b>，匹配的元组之间画一条<b class="result">连线</b>。
    查询把两条数据流简称为 <code>o</code> 和 <code>p</code>，<code>ON</code> 说明怎样才算匹配：商品（item）相同。</p>
    <h3>连接只看得到两个窗口此刻的内容</h3>
    <p>茶（tea）的付款及时到了。果酱（jam）也付了款，但它的订单已经<b class="leave">离开</b>，所以没有匹配。</p>
    <p class="try">把果酱的订单拖进窗口，连线就出现了。</p>`,

  practice: "<p>先找出窗口的边界，再留意正好落在边界上的元组。最后一题要你写一个查询，引擎会运行它来判分。</p>",
};
