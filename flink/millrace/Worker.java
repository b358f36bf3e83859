package millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Node process. src/flink/worker/wire.ts describes the messages. */
final class Worker {
    /** In the order of their numbers on the wire. */
    enum Type { RESTORE, OPEN, PARCEL, ADVANCE, CHECKPOINT, END, STATE, ADDITION, DONE, FAIL, READ, BYTES }

    static final class Message {
        final Type type;
        final byte[] body;

        Message(Type type, byte[] body) {
            this.type = type;
            this.body = body;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Message GONE = new Message(null, null);
    private static final int BUFFER = 1 << 16;
    private static final int MOST_WAITING_BYTES = 16 << 20;
    private static final int LONGEST_LAST_WORDS = 2000;
    private static final int SECONDS_TO_EXIT = 2;
    /** The exit code of a worker that cannot start, as when its Node is too old. */
    private static final int UNFIT_NODE = 78;
    /** The exit code after SIGKILL, which is what a system sends that is short of memory. */
    private static final int KILLED = 137;
    private static final String HEAP_IS_FULL = "JavaScript heap out of memory";

    private final String name;
    private final Process process;
    private final DataOutputStream requests;
    /** A thread fills this, since Flink cancels a task by an interrupt, which does not end a read from a pipe. */
    private final BlockingQueue<Message> replies = new ArrayBlockingQueue<>(64);
    /** Keeps large replies from filling the heap while later tasks are slow to take them. */
    private final Semaphore room = new Semaphore(MOST_WAITING_BYTES);
    private final Thread listener;
    private final Thread relay;
    private volatile String lastWords = "";
    private volatile boolean isOutOfMemory;

    Worker(String name) throws IOException {
        this.name = name;
        Path folder = Payload.acquire();
        String node = System.getenv().getOrDefault("MILLRACE_NODE", "node");
        try {
            process = new ProcessBuilder(node, folder.resolve("worker.mjs").toString(), name)
                    .directory(folder.resolve("project").toFile())
                    .start();
        } catch (IOException failure) {
            Payload.release();
            throw lasting("A task manager cannot run \"" + node + "\". Install Node 20.19 or later there, "
                    + "and put it on the task manager's PATH or name it in MILLRACE_NODE");
        }
        requests = new DataOutputStream(new BufferedOutputStream(process.getOutputStream(), BUFFER));
        listener = daemon(this::listen, "replies");
        relay = daemon(this::relayLog, "log");
    }

    /** A fault that another attempt would meet again, so it ends the job. */
    static RuntimeException lasting(String message) {
        return new SuppressRestartsException(new JobFault(message));
    }

    void send(Type type, byte[]... parts) throws IOException {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        try {
            requests.writeByte(type.ordinal());
            requests.writeInt(length);
            for (byte[] part : parts) {
                requests.write(part);
            }
            if (type != Type.PARCEL) {
                requests.flush();
            }
        } catch (IOException closed) {
            // The reason is in what the worker said last, or in how it ended.
            while (true) {
                receive();
            }
        }
    }

    Message receive() throws IOException {
        try {
            Message message = replies.take();
            if (message == GONE) {
                replies.put(GONE);
                throw ending();
            }
            room.release(Math.min(message.body.length, MOST_WAITING_BYTES));
            if (message.type == Type.FAIL) {
                throw lasting(new String(message.body, UTF_8));
            }
            return message;
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The task was cancelled");
        }
    }

    /**
     * The end of its input tells the worker to release its functions' states and exit. This does not wait for that,
     * since a task that is closing declines checkpoints, and the job's end would be put off until the next.
     */
    void close() {
        listener.interrupt();
        daemon(() -> IOUtils.closeQuietly(requests), "closing");
        process.onExit().completeOnTimeout(process, SECONDS_TO_EXIT, TimeUnit.SECONDS).thenRunAsync(() -> {
            process.toHandle().destroyForcibly();
            Payload.release();
        });
    }

    private JobFault ending() throws InterruptedException {
        boolean hasEnded = process.waitFor(SECONDS_TO_EXIT, TimeUnit.SECONDS);
        relay.join(TimeUnit.SECONDS.toMillis(SECONDS_TO_EXIT));
        if (hasEnded && process.exitValue() == UNFIT_NODE) {
            throw lasting(lastWords.strip());
        }
        String subject = "The Node worker of " + name;
        if (isOutOfMemory) {
            throw lasting(subject + " ran out of memory. Raise --parallelism if the stage has a key, lower a query's "
                    + "--memory, or give the task managers more for Node, as in NODE_OPTIONS=--max-old-space-size=8192");
        }
        if (hasEnded && process.exitValue() == KILLED) {
            return new JobFault(subject + " was killed. If its machine ran out of memory, leave more outside the JVM, "
                    + "give each task manager fewer slots, or for a query lower --memory");
        }
        return new JobFault(subject + " ended" + (hasEnded ? " with code " + process.exitValue() : "") + lastWords);
    }

    private void listen() {
        Type[] types = Type.values();
        try {
            try (DataInputStream input = new DataInputStream(new BufferedInputStream(process.getInputStream(), BUFFER))) {
                for (int type = input.read(); type >= 0 && type < types.length; type = input.read()) {
                    int length = input.readInt();
                    room.acquire(Math.min(length, MOST_WAITING_BYTES));
                    byte[] body = new byte[length];
                    input.readFully(body);
                    replies.put(new Message(types[type], body));
                }
            } catch (IOException | OutOfMemoryError failure) {
                lastWords += "\n" + failure;
            }
            replies.put(GONE);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private void relayLog() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(process.getErrorStream(), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                LOG.info("{}: {}", name, line);
                if (line.startsWith("FATAL ERROR") && line.endsWith(HEAP_IS_FULL)) {
                    isOutOfMemory = true;
                }
                String words = lastWords + "\n" + line;
                lastWords = words.substring(Math.max(0, words.length() - LONGEST_LAST_WORDS));
            }
        } catch (IOException closed) {
            LOG.debug("The log of {} has ended", name, closed);
        }
    }

    private Thread daemon(Runnable work, String role) {
        Thread thread = new Thread(work, "Millrace " + name + ": " + role);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
