/** A fault of Java, Flink or a job, with a message that is complete as it stands. */
export class FlinkError extends Error {
  override readonly name = 'FlinkError';
}
