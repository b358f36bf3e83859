package millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.apache.flink.util.IOUtils;

/**
 * A format for Flink's file source that leaves the parsing to a worker. The worker asks for the bytes that it wants, and
 * gives rounds: a watermark and the parcels before it. A round is one record, so no checkpoint falls inside one.
 */
final class WorkerFormat implements BulkFormat<Tuple2<Long, List<byte[]>>, FileSourceSplit> {
    private static final long serialVersionUID = 1L;

    private final int node;
    private final String name;
    private final ArrayList<String> splits;

    WorkerFormat(int node, String name, List<String> splits) {
        this.node = node;
        this.name = name;
        this.splits = new ArrayList<>(splits);
    }

    @Override
    public Reader<Tuple2<Long, List<byte[]>>> createReader(Configuration config, FileSourceSplit split) throws IOException {
        int index = splits.indexOf(split.splitId());
        if (index < 0) {
            throw Worker.lasting("The savepoint was taken while other input was being read. "
                    + "Resume with the same files, formats and time flags");
        }
        long position = split.getReaderPosition().map(CheckpointedPosition::getOffset).orElse(0L);
        Worker worker = new Worker(name);
        return new Rounds(worker, "{\"node\":" + node + ",\"split\":" + index + ",\"position\":" + position + "}");
    }

    @Override
    public Reader<Tuple2<Long, List<byte[]>>> restoreReader(Configuration config, FileSourceSplit split) throws IOException {
        return createReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<Tuple2<Long, List<byte[]>>> getProducedType() {
        return Types.TUPLE(Types.LONG, Types.LIST(Parcels.TYPE));
    }

    private static final class Rounds implements Reader<Tuple2<Long, List<byte[]>>> {
        private final Worker worker;
        private final Map<String, FSDataInputStream> files = new HashMap<>();
        private String opening;

        Rounds(Worker worker, String opening) {
            this.worker = worker;
            this.opening = opening;
        }

        @Override
        public RecordIterator<Tuple2<Long, List<byte[]>>> readBatch() throws IOException {
            if (opening != null) {
                worker.send(Worker.Type.OPEN, opening.getBytes(UTF_8));
                opening = null;
            }
            List<byte[]> parcels = new ArrayList<>();
            while (true) {
                Worker.Message message = worker.receive();
                ByteBuffer body = ByteBuffer.wrap(message.body);
                if (message.type == Worker.Type.PARCEL) {
                    parcels.add(message.body);
                } else if (message.type == Worker.Type.READ) {
                    serve((long) body.getDouble(), (int) body.getDouble(), UTF_8.decode(body).toString());
                } else if (message.type == Worker.Type.ADVANCE) {
                    long position = (long) body.getDouble();
                    return new IteratorResultIterator<>(List.of(Tuple2.of((long) body.getDouble(), parcels)).iterator(), position, 0);
                } else {
                    return null;
                }
            }
        }

        /** A length of -1 asks for the file's size. */
        private void serve(long start, int length, String name) throws IOException {
            Path path = new Path(name);
            byte[] bytes;
            try {
                if (length < 0) {
                    bytes = ByteBuffer.allocate(Double.BYTES).putDouble(path.getFileSystem().getFileStatus(path).getLen()).array();
                } else {
                    if (!files.containsKey(name)) {
                        files.put(name, path.getFileSystem().open(path));
                    }
                    files.get(name).seek(start);
                    bytes = files.get(name).readNBytes(length);
                }
            } catch (FileNotFoundException | UnsupportedFileSystemSchemeException missing) {
                throw Worker.lasting("A task manager cannot read " + name + ": " + missing.getMessage());
            }
            worker.send(Worker.Type.BYTES, bytes);
        }

        @Override
        public void close() {
            IOUtils.closeAllQuietly(files.values());
            worker.close();
        }
    }
}
