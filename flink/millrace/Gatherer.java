package millrace;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Gathers a broker's messages into parcels, each led by the time of its arrival. That time is also the watermark, which
 * so goes on while no messages come, as the clock of a local run does.
 */
final class Gatherer extends AbstractStreamOperator<byte[]> implements OneInputStreamOperator<byte[], byte[]> {
    private static final long serialVersionUID = 1L;
    private static final long INTERVAL = 50;
    private static final int MOST_BYTES = 1 << 20;

    private transient ByteArrayOutputStream messages;
    private transient long time;

    @Override
    public void open() throws Exception {
        super.open();
        messages = new ByteArrayOutputStream();
        getProcessingTimeService().scheduleWithFixedDelay(due -> send(), INTERVAL, INTERVAL);
    }

    @Override
    public void processElement(StreamRecord<byte[]> message) {
        messages.writeBytes(message.getValue());
        if (messages.size() >= MOST_BYTES) {
            send();
        }
    }

    @Override
    public void processWatermark(Watermark sourcesOwn) {
        // Time comes from here alone.
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus sourcesOwn) {
        // So it never falls idle.
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        send();
    }

    @Override
    public void finish() {
        send();
    }

    private void send() {
        time = Math.max(time + 1, getProcessingTimeService().getCurrentProcessingTime());
        if (messages.size() > 0) {
            ByteBuffer parcel = ByteBuffer.allocate(Parcels.HEAD + Double.BYTES + messages.size());
            output.collect(new StreamRecord<>(parcel.position(Parcels.HEAD).putDouble(time).put(messages.toByteArray()).array()));
            messages.reset();
        }
        output.emitWatermark(new Watermark(time));
    }
}
