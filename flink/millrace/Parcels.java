package millrace;

import java.nio.ByteBuffer;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** A parcel is the number of a node, the number of one of its shards, and bytes that only workers read. */
final class Parcels {
    static final TypeInformation<byte[]> TYPE = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
    static final int HEAD = 8;
    /** In place of a node: the sender's own sink. */
    static final int SINK = -1;
    /** In place of a node: the job's error records. */
    static final int ERRORS = -2;

    private Parcels() {}

    static int node(byte[] parcel) {
        return ByteBuffer.wrap(parcel).getInt(0);
    }

    static int shard(byte[] parcel) {
        return ByteBuffer.wrap(parcel).getInt(4);
    }

    static void setShard(byte[] parcel, int shard) {
        ByteBuffer.wrap(parcel).putInt(4, shard);
    }

    static ByteBuffer contents(byte[] parcel) {
        return ByteBuffer.wrap(parcel, HEAD, parcel.length - HEAD);
    }

    static OutputTag<byte[]> tag(int node) {
        return new OutputTag<>(node == ERRORS ? "errors" : "to " + node, TYPE);
    }

    static void send(byte[] parcel, Output<StreamRecord<byte[]>> output) {
        if (node(parcel) == SINK) {
            output.collect(new StreamRecord<>(parcel));
        } else {
            output.collect(tag(node(parcel)), new StreamRecord<>(parcel));
        }
    }
}
