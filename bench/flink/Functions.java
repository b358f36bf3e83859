import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.ScalarFunction;

public final class Functions {
    public static final class Fee extends ScalarFunction {
        public double eval(Double price, Integer volume) {
            return Math.max(1, price * volume * 0.001);
        }
    }

    public static final class Totals {
        public double value;
        public double volume;
    }

    public static final class Vwap extends AggregateFunction<Double, Totals> {
        @Override
        public Totals createAccumulator() {
            return new Totals();
        }

        public void accumulate(Totals totals, Double price, Integer volume) {
            totals.value += price * volume;
            totals.volume += volume;
        }

        @Override
        public Double getValue(Totals totals) {
            return totals.value / totals.volume;
        }
    }
}
