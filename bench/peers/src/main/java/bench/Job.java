package bench;

/** A workload and the size of its run. The fields are described in workloads.mjs. */
record Job(
    String siddhiql,
    String epl,
    String checked,
    int symbols,
    String[] streams,
    boolean fillsTable,
    boolean playback,
    int events,
    int slices) {}
