package bench;

import io.siddhi.core.config.SiddhiQueryContext;
import io.siddhi.core.executor.ExpressionExecutor;
import io.siddhi.core.executor.function.FunctionExecutor;
import io.siddhi.core.util.config.ConfigReader;
import io.siddhi.core.util.snapshot.state.State;
import io.siddhi.core.util.snapshot.state.StateFactory;
import io.siddhi.query.api.definition.Attribute;

/** {@link Fee} as a Siddhi extension. */
public final class SiddhiFee extends FunctionExecutor<State> {
  @Override
  protected StateFactory<State> init(ExpressionExecutor[] arguments, ConfigReader config, SiddhiQueryContext query) {
    return null;
  }

  @Override
  protected Object execute(Object[] arguments, State state) {
    return Fee.of((Double) arguments[0], (Long) arguments[1]);
  }

  @Override
  protected Object execute(Object argument, State state) {
    throw new UnsupportedOperationException("trade:fee takes two arguments");
  }

  @Override
  public Attribute.Type getReturnType() {
    return Attribute.Type.DOUBLE;
  }
}
