package millrace;

import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds the graph that job.json describes. It moves parcels between workers, and knows nothing of what they hold. */
public final class Job {
    private final StreamExecutionEnvironment env;
    /** By node, all that is sent to it. */
    private final Map<Integer, DataStream<byte[]>> inputs = new HashMap<>();

    private Job(StreamExecutionEnvironment env) {
        this.env = env;
    }

    public static void main(String[] args) throws Exception {
        JsonNode description;
        try (InputStream json = Payload.open("job.json")) {
            description = new ObjectMapper().readTree(json);
        }
        Configuration settings = new Configuration();
        description.get("settings").properties().forEach(each -> settings.setString(each.getKey(), each.getValue().asText()));
        Job job = new Job(StreamExecutionEnvironment.getExecutionEnvironment(settings));
        JsonNode nodes = description.get("nodes");
        for (int index = 0; index < nodes.size(); index++) {
            job.add(new Node(index, nodes.get(index), description.get("parallelism").asInt()));
        }
        job.addErrors(description.get("errors"));
        job.env.execute(description.get("name").asText());
    }

    private void add(Node node) throws ReflectiveOperationException {
        SingleOutputStreamOperator<byte[]> worker = node.label(workerOf(node), "worker");
        node.targets.forEach(target -> connect(worker, target.asInt()));
        connect(worker, Parcels.ERRORS);
        if (node.sink != null) {
            DataStreamSink<?> sink = isFiles(node.sink)
                    ? worker.sinkTo(FileEnds.sink(node.sink))
                    : Connector.of(node.sink).sink(worker, node);
            sink.name("sink").uid(node.name + ": sink").setParallelism(node.parallelism);
        }
    }

    private SingleOutputStreamOperator<byte[]> workerOf(Node node) throws ReflectiveOperationException {
        if (node.source == null) {
            Shards shards = new Shards(node.shards);
            return inputs.get(node.index)
                    .keyBy(shards, Types.INT)
                    .transform(node.name, Parcels.TYPE, new WorkerOperator(node.index, node.name, shards))
                    .setMaxParallelism(node.shards);
        }
        if (isFiles(node.source)) {
            return FileEnds.source(env, node);
        }
        return Connector.of(node.source).source(env, node)
                .transform("decode", Parcels.TYPE, new WorkerOperator(node.index, node.name, null));
    }

    private void connect(SingleOutputStreamOperator<byte[]> sender, int target) {
        inputs.merge(target, sender.getSideOutput(Parcels.tag(target)), Job::union);
    }

    private void addErrors(JsonNode sink) {
        DataStream<byte[]> counted = inputs.get(Parcels.ERRORS)
                .transform("error records", Parcels.TYPE, new ErrorCounter(sink == null))
                .uid("error records: counter")
                .setParallelism(1);
        if (sink != null) {
            counted.sinkTo(FileEnds.sink(sink)).name("sink").uid("error records: sink").setParallelism(1);
        }
    }

    @SuppressWarnings("unchecked") // Flink's union takes generic varargs.
    private static DataStream<byte[]> union(DataStream<byte[]> first, DataStream<byte[]> second) {
        return first.union(second);
    }

    private static boolean isFiles(JsonNode end) {
        return end.get("type").asText().equals("Files");
    }
}
