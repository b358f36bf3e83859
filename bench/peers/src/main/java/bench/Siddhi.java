package bench;

import io.siddhi.core.SiddhiAppRuntime;
import io.siddhi.core.SiddhiManager;
import io.siddhi.core.event.Event;
import io.siddhi.core.stream.input.InputHandler;
import io.siddhi.core.stream.output.StreamCallback;
import java.util.Arrays;

/** Siddhi, with its values boxed beforehand. */
final class Siddhi implements Engine {
  private final SiddhiManager manager = new SiddhiManager();
  private final Job job;
  private final Object[][] rows;
  private SiddhiAppRuntime app;
  private InputHandler[] inputs;

  Siddhi(Job job, Trade[] trades) {
    this.job = job;
    rows =
        Arrays.stream(trades)
            .map(trade -> new Object[] {trade.getSymbol(), trade.getPrice(), trade.getVolume(), trade.getTs()})
            .toArray(Object[][]::new);
    manager.setExtension("trade:fee", SiddhiFee.class);
    manager.setExtension("trade:vwap", SiddhiVwap.class);
  }

  @Override
  public void start(Totals totals) {
    app = manager.createSiddhiAppRuntime(job.siddhiql());
    int checked = app.getStreamDefinitionMap().get("Out").getAttributePosition(job.checked());
    app.addCallback(
        "Out",
        new StreamCallback() {
          @Override
          public void receive(Event[] events) {
            for (Event event : events) totals.add(event, event.getData(checked));
          }
        });
    inputs = Arrays.stream(job.streams()).map(app::getInputHandler).toArray(InputHandler[]::new);
    app.start();
  }

  @Override
  public void sendLimit(String symbol, double cap) throws InterruptedException {
    app.getInputHandler("L").send(new Object[] {symbol, cap});
  }

  @Override
  public void sendTrade(int ts) throws InterruptedException {
    inputs[ts & 1].send(ts, rows[ts]);
  }

  @Override
  public void stop() {
    app.shutdown();
  }
}
