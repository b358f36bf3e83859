package millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Hands parcels to a worker, and sends on those that it gives back. The worker speaks only when asked, and the operator
 * waits for the whole answer, so at a checkpoint each parcel is either downstream or in the state of a shard.
 */
final class WorkerOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;
    /** How many bytes go to the worker before it is asked for results, if no watermark comes first. */
    private static final int MOST_UNANSWERED = 4 << 20;

    private final int node;
    private final String name;
    /** Null for a node that has no shards, and so no state. */
    private final Shards shards;

    private transient Worker worker;
    /** A shard's state is piece 0, and its additions follow. Flink could read a list only whole, but a map by the piece. */
    private transient MapState<Integer, byte[]> pieces;
    private transient Map<Integer, Integer> lastPieces;
    private transient long watermark;
    private transient long unanswered;
    /** The first checkpoint that can commit what is written now. */
    private transient long part;

    WorkerOperator(int node, String name, Shards shards) {
        this.node = node;
        this.name = name;
        this.shards = shards;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        part = context.getRestoredCheckpointId().orElse(0) + 1;
        watermark = Long.MIN_VALUE;
    }

    @Override
    public void open() throws Exception {
        super.open();
        worker = new Worker(name);
        TaskInfo task = getRuntimeContext().getTaskInfo();
        List<Integer> own = new ArrayList<>();
        if (shards != null) {
            pieces = getPartitionedState(new MapStateDescriptor<>("shard", Types.INT, Parcels.TYPE));
            lastPieces = new HashMap<>();
            KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                    task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks(), task.getIndexOfThisSubtask())
                    .forEach(own::add);
        }
        for (int shard : own) {
            setCurrentKey(shards.keyOf(shard));
            byte[] state = pieces.get(0);
            if (state != null) {
                worker.send(Worker.Type.RESTORE, state);
            }
        }
        String opening = "{\"node\":" + node + ",\"task\":" + task.getIndexOfThisSubtask() + ",\"shards\":" + own + "}";
        ask(Worker.Type.OPEN, opening.getBytes(UTF_8));
        for (int shard : own) {
            setCurrentKey(shards.keyOf(shard));
            int last = 0;
            while (pieces.contains(last + 1)) {
                worker.send(Worker.Type.ADDITION, pieces.get(++last));
            }
            lastPieces.put(shard, last);
        }
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) throws Exception {
        worker.send(Worker.Type.PARCEL, record.getValue());
        unanswered += record.getValue().length;
        if (unanswered > MOST_UNANSWERED) {
            advance();
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        watermark = mark.getTimestamp();
        advance();
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        ask(Worker.Type.CHECKPOINT);
        part = checkpoint + 1;
    }

    @Override
    public void endInput() throws Exception {
        ask(Worker.Type.END);
    }

    @Override
    public void close() throws Exception {
        if (worker != null) {
            worker.close();
        }
        super.close();
    }

    private void advance() throws Exception {
        ask(Worker.Type.ADVANCE, ByteBuffer.allocate(Double.BYTES).putDouble(watermark).array());
    }

    private void keep(Worker.Message piece) throws Exception {
        int shard = Parcels.shard(piece.body);
        int number = piece.type == Worker.Type.STATE ? 0 : lastPieces.get(shard) + 1;
        setCurrentKey(shards.keyOf(shard));
        for (int outdated = lastPieces.put(shard, number); outdated > number; outdated--) {
            pieces.remove(outdated);
        }
        pieces.put(number, piece.body);
    }

    private void ask(Worker.Type request, byte[]... body) throws Exception {
        worker.send(request, body);
        unanswered = 0;
        for (Worker.Message reply = worker.receive(); reply.type != Worker.Type.DONE; reply = worker.receive()) {
            if (reply.type == Worker.Type.STATE || reply.type == Worker.Type.ADDITION) {
                keep(reply);
                continue;
            }
            if (Parcels.node(reply.body) == Parcels.SINK) {
                Parcels.setShard(reply.body, Math.toIntExact(part));
            }
            Parcels.send(reply.body, output);
        }
    }
}
