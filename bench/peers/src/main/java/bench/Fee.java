package bench;

/** The user's scalar. Esper calls it as it is. */
public final class Fee {
  private Fee() {}

  public static double of(double price, long volume) {
    return Math.max(1, price * volume * 0.001);
  }
}
