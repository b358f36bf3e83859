package bench;

/** An event, as the bean that Esper reads. */
public final class Trade {
  private final String symbol;
  private final double price;
  private final long volume;
  private final long ts;

  Trade(String symbol, double price, long volume, long ts) {
    this.symbol = symbol;
    this.price = price;
    this.volume = volume;
    this.ts = ts;
  }

  public String getSymbol() {
    return symbol;
  }

  public double getPrice() {
    return price;
  }

  public long getVolume() {
    return volume;
  }

  public long getTs() {
    return ts;
  }
}
