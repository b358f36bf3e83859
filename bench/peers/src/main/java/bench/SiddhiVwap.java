package bench;

import io.siddhi.core.config.SiddhiQueryContext;
import io.siddhi.core.executor.ExpressionExecutor;
import io.siddhi.core.query.processor.ProcessingMode;
import io.siddhi.core.query.selector.attribute.aggregator.AttributeAggregatorExecutor;
import io.siddhi.core.util.config.ConfigReader;
import io.siddhi.core.util.snapshot.state.State;
import io.siddhi.core.util.snapshot.state.StateFactory;
import io.siddhi.query.api.definition.Attribute;
import java.util.Map;

/** {@link Vwap} as a Siddhi extension. */
public final class SiddhiVwap extends AttributeAggregatorExecutor<SiddhiVwap.Group> {
  static final class Group extends State {
    private Vwap vwap = new Vwap();

    @Override
    public boolean canDestroy() {
      return vwap.isEmpty();
    }

    @Override
    public Map<String, Object> snapshot() {
      return Map.of("vwap", vwap);
    }

    @Override
    public void restore(Map<String, Object> saved) {
      vwap = (Vwap) saved.get("vwap");
    }
  }

  @Override
  protected StateFactory<Group> init(
      ExpressionExecutor[] arguments,
      ProcessingMode mode,
      boolean outputsExpiredEvents,
      ConfigReader config,
      SiddhiQueryContext query) {
    return Group::new;
  }

  @Override
  public Object processAdd(Object[] arguments, Group group) {
    group.vwap.add(arguments);
    return group.vwap.result();
  }

  @Override
  public Object processRemove(Object[] arguments, Group group) {
    group.vwap.remove(arguments);
    return group.vwap.result();
  }

  @Override
  public Object processAdd(Object argument, Group group) {
    throw new UnsupportedOperationException("trade:vwap takes two arguments");
  }

  @Override
  public Object processRemove(Object argument, Group group) {
    throw new UnsupportedOperationException("trade:vwap takes two arguments");
  }

  @Override
  public Object reset(Group group) {
    group.vwap.clear();
    return null;
  }

  @Override
  public Attribute.Type getReturnType() {
    return Attribute.Type.DOUBLE;
  }
}
