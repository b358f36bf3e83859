package bench;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventBean;
import com.espertech.esper.common.client.EventPropertyGetter;
import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPEventService;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import java.util.Arrays;
import java.util.Map;

/** Esper, set up for one thread: bean events through an EventSender, and no timer, locks or ordered dispatch. */
final class Esper implements Engine {
  private final Configuration configuration = configuration();
  private final Job job;
  private final Trade[] trades;
  private final EPCompiled module;
  private EPRuntime runtime;
  private EPEventService events;
  private EventSender[] senders;

  Esper(Job job, Trade[] trades) throws EPCompileException {
    this.job = job;
    this.trades = trades;
    module = EPCompilerProvider.getCompiler().compile(job.epl(), new CompilerArguments(configuration));
  }

  private static Configuration configuration() {
    Configuration configuration = new Configuration();
    configuration.getCommon().addEventType("T", Trade.class);
    configuration.getCommon().addEventType("Q", Trade.class);
    configuration.getCommon().addEventType("L", Map.<String, Object>of("symbol", String.class, "cap", Double.class));
    configuration.getCompiler().addPlugInSingleRowFunction("fee", Fee.class.getName(), "of");
    configuration.getCompiler().addPlugInAggregationFunctionForge("vwap", EsperVwap.class.getName());
    configuration.getRuntime().getExecution().setDisableLocking(true);
    var threading = configuration.getRuntime().getThreading();
    threading.setInternalTimerEnabled(false);
    threading.setListenerDispatchPreserveOrder(false);
    threading.setInsertIntoDispatchPreserveOrder(false);
    return configuration;
  }

  @Override
  public void start(Totals totals) throws EPDeployException {
    runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
    events = runtime.getEventService();
    events.advanceTime(0);
    String deployment = runtime.getDeploymentService().deploy(module).getDeploymentId();
    EPStatement out = runtime.getDeploymentService().getStatement(deployment, "Out");
    EventPropertyGetter checked = out.getEventType().getGetter(job.checked());
    out.addListener(
        (rows, expiredRows, statement, source) -> {
          for (EventBean row : rows) totals.add(row, checked.get(row));
        });
    senders = Arrays.stream(job.streams()).map(events::getEventSender).toArray(EventSender[]::new);
  }

  @Override
  public void sendLimit(String symbol, double cap) {
    events.sendEventMap(Map.of("symbol", symbol, "cap", cap), "L");
  }

  @Override
  public void sendTrade(int ts) {
    if (job.playback()) events.advanceTime(ts);
    senders[ts & 1].sendEvent(trades[ts]);
  }

  @Override
  public void stop() {
    runtime.destroy();
  }
}
