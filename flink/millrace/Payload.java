package millrace;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.flink.util.FileUtils;

/** The files that the job carries for its workers. They stay unpacked while a task manager runs any of them. */
final class Payload {
    private static Path folder;
    private static int users;

    private Payload() {}

    static InputStream open(String name) {
        return new BufferedInputStream(Payload.class.getResourceAsStream("/" + name));
    }

    static synchronized Path acquire() throws IOException {
        if (users == 0) {
            folder = Files.createTempDirectory("millrace-job-");
            try {
                unpack("engine.zip");
                unpack("project.zip");
                try (InputStream description = open("job.json")) {
                    Files.copy(description, folder.resolve("job.json"));
                }
            } catch (IOException failure) {
                FileUtils.deleteDirectoryQuietly(folder.toFile());
                throw failure;
            }
        }
        users++;
        return folder;
    }

    static synchronized void release() {
        if (--users == 0) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    private static void unpack(String archive) throws IOException {
        Files.createDirectories(folder.resolve("project"));
        try (ZipInputStream zip = new ZipInputStream(open(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName()).normalize();
                if (!file.startsWith(folder)) {
                    throw new IOException(entry.getName() + " lies outside the job");
                }
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
    }
}
