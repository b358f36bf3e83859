// What a task manager runs. It is plain enough for any Node to read, so that an old one can say what is wrong.

/** This exit code tells the operator that another attempt would fail too. */
function giveUp(reason) {
  console.error(reason);
  process.exit(78);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if ((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22) {
  import(new URL('dist/flink/worker/main.js', import.meta.url)).catch((error) =>
    giveUp(`A worker cannot start: ${error.message}`),
  );
} else {
  giveUp(`A task manager has Node ${process.versions.node}, but Millrace needs 20.19, or 22.12 or later`);
}
