package millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Flink's Kafka source and sink, set up to carry parcels. In a parcel, each text or value follows its length. */
final class KafkaEnds implements Connector {
    @Override
    @SuppressWarnings("deprecation") // The connector takes no other kind of reset strategy.
    public SingleOutputStreamOperator<byte[]> source(StreamExecutionEnvironment env, Node node) {
        Properties properties = propertiesOf(node.source);
        String reset = properties.getProperty("auto.offset.reset").toUpperCase(Locale.ROOT);
        KafkaSourceBuilder<byte[]> source = KafkaSource.<byte[]>builder()
                .setProperties(properties)
                .setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.valueOf(reset)))
                .setDeserializer(new Reading(node.source.get("describes").asBoolean()));
        List<String> topics = Node.strings(node.source.get("topics"));
        Set<TopicPartition> partitions = new HashSet<>();
        node.source.path("partitions").forEach(
                number -> topics.forEach(topic -> partitions.add(new TopicPartition(topic, number.asInt()))));
        if (partitions.isEmpty()) {
            source.setTopics(topics);
        } else {
            source.setPartitions(partitions);
        }
        return node.label(env.fromSource(source.build(), WatermarkStrategy.noWatermarks(), node.name), "source")
                .transform("gather", Parcels.TYPE, new Gatherer());
    }

    @Override
    public DataStreamSink<?> sink(DataStream<byte[]> parcels, Node node) {
        KafkaSink<byte[]> sink = KafkaSink.<byte[]>builder()
                .setKafkaProducerConfig(propertiesOf(node.sink))
                .setRecordSerializer(new Writing())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(node.sink.get("transactions").asText())
                .build();
        return node.label(parcels.flatMap(KafkaEnds::split, Parcels.TYPE).name("split"), "split").sinkTo(sink);
    }

    private static Properties propertiesOf(JsonNode end) {
        Properties properties = new Properties();
        end.get("properties").properties().forEach(each -> properties.setProperty(each.getKey(), each.getValue().asText()));
        return properties;
    }

    private static void split(byte[] parcel, Collector<byte[]> messages) {
        for (ByteBuffer contents = Parcels.contents(parcel); contents.hasRemaining(); ) {
            messages.collect(next(contents));
        }
    }

    /** A length of -1 stands for null. */
    private static byte[] next(ByteBuffer bytes) {
        int length = bytes.getInt();
        if (length < 0) {
            return null;
        }
        int start = bytes.position();
        bytes.position(start + length);
        return Arrays.copyOfRange(bytes.array(), start, start + length);
    }

    /** Gives a record's value, and then JSON of all else that is known of it, if the app asks for that. */
    private static final class Reading implements KafkaRecordDeserializationSchema<byte[]> {
        private static final long serialVersionUID = 1L;
        private static final ObjectMapper JSON = new ObjectMapper();

        private final boolean describes;

        Reading(boolean describes) {
            this.describes = describes;
        }

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<byte[]> messages) throws IOException {
            byte[] value = record.value();
            if (value == null) {
                return;
            }
            byte[] facts = describes ? JSON.writeValueAsBytes(describe(record)) : new byte[0];
            ByteBuffer message = ByteBuffer.allocate(2 * Integer.BYTES + value.length + facts.length);
            messages.collect(message.putInt(value.length).put(value).putInt(facts.length).put(facts).array());
        }

        @Override
        public TypeInformation<byte[]> getProducedType() {
            return Parcels.TYPE;
        }

        private static Map<String, Object> describe(ConsumerRecord<byte[], byte[]> record) {
            Map<String, Object> facts = new HashMap<>();
            facts.put("topic", record.topic());
            facts.put("partition", record.partition());
            facts.put("offset", record.offset());
            facts.put("key", text(record.key()));
            facts.put("record.timestamp", record.timestamp());
            facts.put("event.timestamp", System.currentTimeMillis());
            record.headers().forEach(header -> facts.put("header." + header.key(), text(header.value())));
            return facts;
        }

        private static String text(byte[] bytes) {
            return bytes == null ? null : new String(bytes, UTF_8);
        }
    }

    /** Takes a partition or -1, a topic, a key and a value. */
    private static final class Writing implements KafkaRecordSerializationSchema<byte[]> {
        private static final long serialVersionUID = 1L;

        @Override
        public ProducerRecord<byte[], byte[]> serialize(byte[] message, KafkaSinkContext context, Long timestamp) {
            ByteBuffer bytes = ByteBuffer.wrap(message);
            int partition = bytes.getInt();
            return new ProducerRecord<>(new String(next(bytes), UTF_8), partition < 0 ? null : partition, next(bytes), next(bytes));
        }
    }
}
