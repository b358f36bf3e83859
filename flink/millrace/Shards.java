package millrace;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Gives each shard a key that falls in the key group of the same number, so that tasks get even shares. */
final class Shards implements KeySelector<byte[], Integer> {
    private static final long serialVersionUID = 1L;

    private final Integer[] keys;

    Shards(int count) {
        keys = new Integer[count];
        for (int key = 0, found = 0; found < count; key++) {
            int group = KeyGroupRangeAssignment.assignToKeyGroup(key, count);
            if (keys[group] == null) {
                keys[group] = key;
                found++;
            }
        }
    }

    Integer keyOf(int shard) {
        return keys[shard];
    }

    @Override
    public Integer getKey(byte[] parcel) {
        return keyOf(Parcels.shard(parcel));
    }
}
