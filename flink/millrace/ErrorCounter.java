package millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Counts error records, which are lines of JSON, and logs those that no sink takes. */
final class ErrorCounter extends AbstractStreamOperator<byte[]> implements OneInputStreamOperator<byte[], byte[]> {
    private static final long serialVersionUID = 1L;

    private final boolean logs;
    private final LongCounter count = new LongCounter();
    private transient ListState<Long> saved;
    private transient long part;

    ErrorCounter(boolean logs) {
        this.logs = logs;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        part = context.getRestoredCheckpointId().orElse(0) + 1;
        saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("count", Types.LONG));
        saved.get().forEach(count::add);
        getRuntimeContext().addAccumulator("error records", count);
        getMetricGroup().gauge("errorRecords", count::getLocalValue);
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) {
        UTF_8.decode(Parcels.contents(record.getValue())).toString().lines().forEach(line -> {
            count.add(1);
            if (logs) {
                LOG.warn("Error record: {}", line);
            }
        });
        Parcels.setShard(record.getValue(), Math.toIntExact(part));
        output.collect(record);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        saved.update(List.of(count.getLocalValue()));
        part = context.getCheckpointId() + 1;
    }
}
