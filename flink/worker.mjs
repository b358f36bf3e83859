// What a task manager runs. It is plain enough for any Node to read, so that an old one can say what is wrong.
const [major, minor] = process.versions.node.split('.').map(Number);
if ((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22) {
  import(new URL('dist/cli/flink/worker.js', import.meta.url));
} else {
  console.error(`A task manager has Node ${process.versions.node}, but Millrace needs 20.19, or 22.12 or later`);
  process.exitCode = 78;
}
