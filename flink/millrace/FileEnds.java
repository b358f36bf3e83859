package millrace;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Flink's file source and file sink, set up to carry parcels. */
final class FileEnds {
    private FileEnds() {}

    static SingleOutputStreamOperator<byte[]> source(StreamExecutionEnvironment env, Node node) {
        ArrayList<String> splits = new ArrayList<>(Node.strings(node.source.get("splits")));
        // The worker knows which files a split stands for, so the path is only a label.
        Path label = new Path("millrace");
        FileSource<Tuple2<Long, List<byte[]>>> source = FileSource
                .forBulkFileFormat(new WorkerFormat(node.index, node.name, splits), label)
                .setFileEnumerator(() -> (paths, wanted) -> splits.stream()
                        .map(id -> new FileSourceSplit(id, label, 0, 0, 0, 0))
                        .collect(Collectors.toList()))
                .build();
        return node.label(env.fromSource(source, WatermarkStrategy.noWatermarks(), node.name), "source")
                .transform("rounds", Parcels.TYPE, new Dispatch());
    }

    /** Each checkpoint commits whole files, in a folder that sorts after those of earlier ones. */
    static Sink<byte[]> sink(JsonNode sink) {
        Encoder<byte[]> encoder = (parcel, file) -> file.write(parcel, Parcels.HEAD, parcel.length - Parcels.HEAD);
        return FileSink.forRowFormat(new Path(sink.get("folder").asText()), encoder)
                .withBucketAssigner(new Parts())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(sink.get("suffix").asText()).build())
                .build();
    }

    private static final class Dispatch extends AbstractStreamOperator<byte[]>
            implements OneInputStreamOperator<Tuple2<Long, List<byte[]>>, byte[]> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(StreamRecord<Tuple2<Long, List<byte[]>>> round) {
            for (byte[] parcel : round.getValue().f1) {
                Parcels.send(parcel, output);
            }
            output.emitWatermark(new Watermark(round.getValue().f0));
        }
    }

    /** A parcel for a sink has the number of its part in place of a shard. */
    private static final class Parts implements BucketAssigner<byte[], String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String getBucketId(byte[] parcel, Context context) {
            return String.format(Locale.ROOT, "%010d", Parcels.shard(parcel));
        }

        @Override
        public SimpleVersionedSerializer<String> getSerializer() {
            return SimpleVersionedStringSerializer.INSTANCE;
        }
    }
}
