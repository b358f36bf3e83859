package bench;

/** The user's aggregate: a volume-weighted average price. Both peers pass its arguments as an array. */
final class Vwap {
  private double amount;
  private long volume;

  void add(Object[] priceAndVolume) {
    change(priceAndVolume, 1);
  }

  void remove(Object[] priceAndVolume) {
    change(priceAndVolume, -1);
  }

  private void change(Object[] priceAndVolume, int sign) {
    long traded = sign * (Long) priceAndVolume[1];
    amount += (Double) priceAndVolume[0] * traded;
    volume += traded;
  }

  void clear() {
    amount = 0;
    volume = 0;
  }

  boolean isEmpty() {
    return volume == 0;
  }

  Double result() {
    return isEmpty() ? null : amount / volume;
  }
}
