import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Sums CSV lines of time, key and value by window and key, and prints each row and each dropped line.
 *
 * <p>The first argument is a list of options, as key=value. Each other one is a job:
 * path,slack,allowedLateness,kind,length[,slide], in milliseconds. The output of a job ends with "end".
 */
public class Lateness {
  /** Emits the watermark of forBoundedOutOfOrderness after every event, so that no timer affects the result. */
  static class EventWatermarks implements WatermarkGenerator<String> {
    private final long slack;

    EventWatermarks(long slack) {
      this.slack = slack;
    }

    public void onEvent(String line, long time, WatermarkOutput output) {
      output.emitWatermark(new Watermark(time - slack - 1));
    }

    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  static WindowAssigner<Object, TimeWindow> createAssigner(String[] job) {
    Duration length = Duration.ofMillis(Long.parseLong(job[4]));
    if (job[3].equals("tumble")) return TumblingEventTimeWindows.of(length);
    if (job[3].equals("session")) return EventTimeSessionWindows.withGap(length);
    return SlidingEventTimeWindows.of(length, Duration.ofMillis(Long.parseLong(job[5])));
  }

  static void sumWindow(String key, TimeWindow window, Iterable<String> lines, Collector<String> output) {
    long sum = 0;
    for (String line : lines) sum += Long.parseLong(line.split(",")[2]);
    output.collect("row " + window.getStart() + " " + window.getEnd() + " " + key + " " + sum);
  }

  static void runJob(Configuration configuration, String[] job) throws Exception {
    var environment = StreamExecutionEnvironment.createLocalEnvironment(1, configuration);
    long slack = Long.parseLong(job[1]);
    WatermarkStrategy<String> watermarks = context -> new EventWatermarks(slack);
    var dropped = new OutputTag<>("dropped", Types.STRING);
    List<String> lines = Files.readAllLines(Path.of(job[0]));
    var rows = environment.fromData(lines)
        .assignTimestampsAndWatermarks(watermarks.withTimestampAssigner((line, time) -> Long.parseLong(line.split(",")[0])))
        .keyBy(line -> line.split(",")[1], Types.STRING)
        .window(createAssigner(job))
        .allowedLateness(Duration.ofMillis(Long.parseLong(job[2])))
        .sideOutputLateData(dropped)
        .apply(Lateness::sumWindow, Types.STRING);
    rows.print();
    rows.getSideOutput(dropped).map(line -> "dropped " + line.replace(',', ' ')).print();
    environment.execute();
    System.out.println("end");
  }

  public static void main(String[] arguments) throws Exception {
    var configuration = new Configuration();
    for (String option : arguments[0].split(",")) configuration.setString(option.split("=")[0], option.split("=")[1]);
    for (int index = 1; index < arguments.length; index++) runJob(configuration, arguments[index].split(","));
  }
}
