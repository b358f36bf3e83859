package bench;

/** What a listener has received. */
final class Totals {
  long outputs;
  double checksum;

  /** Kept, as Millrace's listener keeps it, or the JIT might never build the event. */
  Object latest;

  void add(Object event, Object checkedValue) {
    outputs++;
    checksum += ((Number) checkedValue).doubleValue();
    latest = event;
  }
}
