import fc from 'fast-check';
import { compile, ManualClock } from 'millrace';

/** An app on a manual clock that begins at 0, with all that came out of its streams whose names start with `Out`. */
class Running {
  /** For each row: the stream, the clock's time, the row's timestamp and its values. */
  log = [];
  errors = [];
  warnings = [];

  constructor(options) {
    this.clock = options.clock ?? new ManualClock(0);
    this.options = options;
  }

  /** The values of each row of `Out`. */
  get rows() {
    return this.rowsOf('Out');
  }

  /** The same, each after the time at which it came out. */
  get timedRows() {
    return this.log.filter(({ stream }) => stream === 'Out').map(({ at, values }) => [at, ...values]);
  }

  get messages() {
    return this.errors.map(({ message }) => message);
  }

  rowsOf(name) {
    return this.log.filter(({ stream }) => stream === name).map(({ values }) => values);
  }

  async open(text, options) {
    const logger = { debug() {}, info() {}, error() {}, warn: (message) => this.warnings.push(message) };
    const app = await compile(text, { clock: this.clock, logger, ...this.options, ...options });
    for (const stream of new Set(text.match(/\bOut\w*/g))) {
      app.on(stream, (event, time) =>
        this.log.push({ stream, at: this.clock.now(), time, values: Object.values(event) }),
      );
    }
    app.onError((record) => this.errors.push(record));
    await app.start();
    return Object.assign(this, { app, text });
  }

  /** Sends each row by itself. A row of one value needs no brackets. */
  send(stream, ...rows) {
    for (const row of rows) this.app.input(stream).sendValues(Array.isArray(row) ? row : [row]);
    return this;
  }

  sendChunk(stream, rows, timestamp) {
    const names = this.app.schema(stream).map(({ name }) => name);
    const events = rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
    this.app.input(stream).sendBatch(events, timestamp);
    return this;
  }

  at(time) {
    this.clock.advanceTo(time);
    return this;
  }

  query(text) {
    return this.app.query(text).map(Object.values);
  }

  /** Goes on in a copy restored from a snapshot, perhaps with another text, other options or after a time down. */
  async restart(text = this.text, { downUntil = this.clock.now(), ...options } = {}) {
    const restore = this.app.snapshot();
    await this.app.stop();
    return this.at(downUntil).open(text, { restore, ...options });
  }
}

export function start(text, options = {}) {
  return new Running(options).open(text);
}

/** Checks a property with a fixed seed. `SEED` and `RUNS` in the environment make a longer search. */
export function check(runs, ...arbitrariesAndTest) {
  const { SEED = 1, RUNS = runs } = process.env;
  return fc.assert(fc.asyncProperty(...arbitrariesAndTest), { seed: Number(SEED), numRuns: Number(RUNS) });
}
