package millrace;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** One node of the graph in job.json. src/flink/job.ts describes it. */
final class Node {
    final int index;
    final String name;
    final int parallelism;
    final int shards;
    final JsonNode targets;
    final JsonNode source;
    final JsonNode sink;

    Node(int index, JsonNode node, int jobParallelism) {
        this.index = index;
        name = node.get("name").asText();
        targets = node.get("to");
        source = node.get("source");
        sink = node.get("sink");
        shards = node.path("shards").asInt();
        int most = source == null ? shards : source.has("splits") ? source.get("splits").size() : jobParallelism;
        parallelism = Math.max(1, Math.min(most, jobParallelism));
    }

    /** A savepoint finds an operator's state by this name and role. */
    <T> SingleOutputStreamOperator<T> label(SingleOutputStreamOperator<T> operator, String role) {
        return operator.uid(name + ": " + role).setParallelism(parallelism);
    }

    static List<String> strings(JsonNode array) {
        List<String> strings = new ArrayList<>();
        array.forEach(each -> strings.add(each.asText()));
        return strings;
    }
}
