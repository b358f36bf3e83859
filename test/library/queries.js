import { compile, ManualClock } from 'millrace';

/** Starts an app whose input is `S` and whose output is `Out`, on a clock that begins at 0. */
export async function open(text, { clock = new ManualClock(0), ...options } = {}) {
  const rows = [];
  const times = [];
  const errors = [];
  let app;
  const start = async (restore) => {
    app = await compile(text, { ...options, clock, restore });
    app.on('Out', (event, time) => {
      rows.push(Object.values(event));
      times.push(time);
    });
    app.onError((record) => errors.push(record.message));
    await app.start();
  };
  await start();
  const toEvent = (values) => Object.fromEntries(app.schema('S').map(({ name }, index) => [name, values[index]]));
  return {
    rows,
    times,
    errors,
    clock,
    types: () => app.schema('Out').map(({ type }) => type),
    send: (values, timestamp) => app.input('S').send(toEvent(values), timestamp),
    sendChunk: (chunk) => app.input('S').sendBatch(chunk.map(toEvent)),
    finish: () => app.flush(),
    /** Goes on in a copy restored from a snapshot. */
    async restart() {
      const snapshot = app.snapshot();
      await app.stop();
      await start(snapshot);
    },
  };
}

/** Opens a single query. `query` is what follows `from S`, and `events` is the kind that it inserts. */
export function openQuery(attributes, query, events = 'current', options = {}) {
  return open(`define stream S (${attributes}); from S${query} insert ${events} events into Out;`, options);
}

/** The results of one expression over `v`, after a window if one is given, as these values are sent. */
export async function resultsOf(type, expression, values, window) {
  const run = await openQuery(`v ${type}`, `${window ? `#window.${window}` : ''} select ${expression} as r`);
  for (const value of values) run.send([value]);
  if (run.errors.length > 0) throw new Error(run.errors.join('\n'));
  return run.rows.flat();
}
