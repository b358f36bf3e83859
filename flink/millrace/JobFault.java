package millrace;

import java.io.IOException;

/** Its message is complete as it stands. The command line picks it out of Flink's report by this class's name. */
final class JobFault extends IOException {
    private static final long serialVersionUID = 1L;

    JobFault(String message) {
        super(message);
    }
}
