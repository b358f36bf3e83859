package bench;

import com.espertech.esper.common.client.hook.aggfunc.AggregationFunction;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionFactory;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionFactoryContext;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionForge;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionMode;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionModeMultiParam;
import com.espertech.esper.common.client.hook.aggfunc.AggregationFunctionValidationContext;
import com.espertech.esper.common.client.hook.forgeinject.InjectionStrategyClassNewInstance;
import com.espertech.esper.common.client.type.EPTypeClass;
import com.espertech.esper.common.client.type.EPTypePremade;

/** {@link Vwap} as an Esper plug-in. */
public final class EsperVwap implements AggregationFunctionForge {
  public static final class Factory implements AggregationFunctionFactory {
    @Override
    public AggregationFunction newAggregator(AggregationFunctionFactoryContext context) {
      return new Group();
    }
  }

  private static final class Group implements AggregationFunction {
    private final Vwap vwap = new Vwap();

    @Override
    public void enter(Object arguments) {
      vwap.add((Object[]) arguments);
    }

    @Override
    public void leave(Object arguments) {
      vwap.remove((Object[]) arguments);
    }

    @Override
    public Object getValue() {
      return vwap.result();
    }

    @Override
    public void clear() {
      vwap.clear();
    }
  }

  @Override
  public void setFunctionName(String name) {}

  @Override
  public void validate(AggregationFunctionValidationContext context) {}

  @Override
  public EPTypeClass getValueType() {
    return EPTypePremade.DOUBLEBOXED.getEPType();
  }

  @Override
  public AggregationFunctionMode getAggregationFunctionMode() {
    return new AggregationFunctionModeMultiParam()
        .setInjectionStrategyAggregationFunctionFactory(new InjectionStrategyClassNewInstance(Factory.class));
  }
}
