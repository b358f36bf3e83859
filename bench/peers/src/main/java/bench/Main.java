package bench;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/** Times one job on one peer. Its arguments are the engine's name and the job; the trades come on standard input. */
public final class Main {
  private record Result(double[] seconds, long outputs, double checksum) {}

  public static void main(String[] args) throws Exception {
    Gson json = new Gson();
    Job job = json.fromJson(args[1], Job.class);
    String[] symbols = new String[job.symbols()];
    Arrays.setAll(symbols, index -> "S" + index);
    Engine engine =
        switch (args[0]) {
          case "siddhi" -> new Siddhi(job, readTrades(job, symbols));
          case "esper" -> new Esper(job, readTrades(job, symbols));
          default -> throw new IllegalArgumentException("No engine is called " + args[0]);
        };

    // The first pass only warms the JIT compiler.
    runPass(engine, job, symbols);
    System.out.println(json.toJson(runPass(engine, job, symbols)));
  }

  private static Trade[] readTrades(Job job, String[] symbols) throws IOException {
    DoubleBuffer packed = ByteBuffer.wrap(System.in.readAllBytes()).order(ByteOrder.nativeOrder()).asDoubleBuffer();
    Trade[] trades = new Trade[job.events()];
    for (int ts = 0; ts < trades.length; ts++) {
      trades[ts] = new Trade(symbols[(int) packed.get()], packed.get(), (long) packed.get(), ts);
    }
    return trades;
  }

  private static Result runPass(Engine engine, Job job, String[] symbols) throws Exception {
    Totals totals = new Totals();
    engine.start(totals);
    try {
      if (job.fillsTable()) {
        for (int index = 0; index < symbols.length; index++) engine.sendLimit(symbols[index], index);
      }
      // Moves the trades to the old generation, so that no timed slice pays for copying them.
      System.gc();
      int length = job.events() / job.slices();
      double[] seconds = new double[job.slices()];
      for (int slice = 0; slice < seconds.length; slice++) {
        seconds[slice] = timeSlice(engine, slice * length, (slice + 1) * length);
      }
      return new Result(seconds, totals.outputs, totals.checksum);
    } finally {
      engine.stop();
    }
  }

  private static double timeSlice(Engine engine, int from, int to) throws Exception {
    long started = System.nanoTime();
    for (int ts = from; ts < to; ts++) engine.sendTrade(ts);
    return (System.nanoTime() - started) / 1e9;
  }
}
