package bench;

/** A peer that holds a job's trades, already in the form that it reads fastest. */
interface Engine {
  /** Starts the job's queries with empty state. Their results go to {@code totals}. */
  void start(Totals totals) throws Exception;

  /** Sends one row to the stream that fills the table. */
  void sendLimit(String symbol, double cap) throws Exception;

  /** Sends the trade with this timestamp, which is also its index. */
  void sendTrade(int ts) throws Exception;

  void stop();
}
