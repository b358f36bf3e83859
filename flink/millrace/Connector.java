package millrace;

import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A connector that Flink's distribution lacks. It is compiled and loaded only for a job that uses it. */
interface Connector {
    /** Gives parcels of messages, for the node's worker to read. */
    SingleOutputStreamOperator<byte[]> source(StreamExecutionEnvironment env, Node node);

    DataStreamSink<?> sink(DataStream<byte[]> parcels, Node node);

    static Connector of(JsonNode end) throws ReflectiveOperationException {
        String name = "millrace." + end.get("type").asText() + "Ends";
        return Class.forName(name).asSubclass(Connector.class).getDeclaredConstructor().newInstance();
    }
}
