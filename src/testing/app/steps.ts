import type { Catalog } from '../../catalog/catalog.js';
import { guessOrList } from '../../catalog/suggest.js';
import { ValueReader } from '../../connectors/values/read.js';
import type { App, Event } from '../../engine/api.js';
import { compile } from '../../engine/compile.js';
import { periodIn } from '../../languages/siddhiql/syntax/literals.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import { ManualClock } from '../../runtime/time/clock.js';
import { messageOf } from '../../sdk/index.js';
import { difference, LAST_DIGITS } from '../compare.js';
import { describeThrow } from '../faults.js';
import { patiently } from '../time-limit.js';

type Events = Readonly<Record<string, readonly Event[]>>;

/** One step of an app test. One with several keys does them in the order of this list. */
export interface Step {
  /** Lets time pass: milliseconds, or a text such as `'5 min'`. */
  readonly wait?: number | string;
  /** Events by stream, or rows by table. */
  readonly send?: Events;
  /** Ends the input, so that batches give up what they hold. */
  readonly end?: boolean;
  /** By stream, all its events since it was last looked at; by table, all its rows. Attributes may be left out. */
  readonly expect?: Events;
  /** A part of the message of each error record that this step causes. Any other fails the test. */
  readonly errors?: readonly string[];
  /** A part of each message that has been logged since the last `logs`. */
  readonly logs?: readonly string[];
}

export interface AppUnderTest {
  readonly text: string;
  readonly file: string;
  readonly catalog: Catalog;
  readonly variables?: Readonly<Record<string, string>>;
  /** True to open the app's own sources, sinks and stores. Each step then waits for the sources to end. */
  readonly connect?: boolean;
  /** The clock's first time: epoch milliseconds, or a date as text. The default is 0. */
  readonly start?: number | string;
}

/** What went wrong, and at which step, counted from 0. */
export interface StepFailure {
  readonly step: number;
  readonly lines: readonly string[];
}

/** Rejects if the app does not compile. */
export async function runSteps(subject: AppUnderTest, steps: readonly Step[]): Promise<StepFailure | undefined> {
  const { text, file, catalog, variables, connect = false, start = 0 } = subject;
  const clock = new ManualClock(Number(new ValueReader({}).json('timestamp')(start)));
  const logged: string[] = [];
  const log = (message: string): void => void logged.push(message);
  const logger = { debug: log, info: log, warn: log, error: log };
  const replace = connect ? undefined : ({ sources: true, sinks: true, stores: true } as const);
  const app = await compile(text, { file, catalog, variables, clock, logger, replace });
  const player = new Player(app, clock, logged);
  let step = 0;
  try {
    for (; step < steps.length; step++) player.watch(Object.keys(steps[step]?.expect ?? {}));
    step = 0;
    await app.start();
    for (; step < steps.length; step++) {
      const lines = await player.play(steps[step] ?? {});
      if (lines.length > 0) return { step, lines };
    }
    const lines = player.leftOver();
    return lines.length > 0 ? { step: steps.length - 1, lines } : undefined;
  } catch (error) {
    return { step, lines: [describeThrow(error)] };
  } finally {
    await app.stop();
  }
}

class Player {
  private readonly unread = new Map<string, Event[]>();
  private readonly errors: ErrorRecord[] = [];
  private readonly values = new ValueReader({});

  constructor(
    private readonly app: App,
    private readonly clock: ManualClock,
    private readonly logged: string[],
  ) {
    app.onError((record) => this.errors.push(record));
  }

  watch(names: readonly string[]): void {
    for (const name of names.filter((each) => !this.unread.has(each) && !this.app.plan.tables.has(each))) {
      const events: Event[] = [];
      this.unread.set(name, events);
      this.app.on(name, (event) => events.push({ ...event }));
    }
  }

  /** Gives what is wrong, if anything. */
  async play({ wait, send = {}, end, expect = {}, errors = [], logs }: Step): Promise<string[]> {
    const { app, clock } = this;
    await app.sourcesEnded();
    patiently(() => {
      if (wait !== undefined) clock.advanceBy(millisecondsOf(wait));
      for (const [name, events] of Object.entries(send)) {
        for (const event of events) app.input(name).send(this.typed(name, event));
      }
      if (end) app.flush();
    });
    await app.drain();
    const records = this.errors.splice(0).map(({ message }) => message);
    return [
      ...compareMessages('error records', errors, records),
      ...Object.entries(expect).flatMap(([name, events]) => this.compare(name, events)),
      ...(logs ? compareMessages('logged messages', logs, this.logged.splice(0)) : []),
    ];
  }

  /** Events that came after the last look at their stream. */
  leftOver(): string[] {
    return [...this.unread.keys()].flatMap((name) => this.compare(name, []));
  }

  private compare(name: string, written: readonly Event[]): string[] {
    const expected = written.map((event) => this.typed(name, event));
    const events = this.unread.get(name)?.splice(0) ?? this.app.query(`from \`${name}\``);
    for (let index = 0; index < Math.max(expected.length, events.length); index++) {
      const [wanted, event] = [expected[index], events[index]];
      const actual = wanted && event ? Object.fromEntries(Object.keys(wanted).map((key) => [key, event[key]])) : event;
      const lines = difference(wanted, actual, LAST_DIGITS).map((line) => line.replace(/ undefined$/, ' nothing more'));
      if (lines.length > 0) return [`${name}, event ${index + 1}:`, ...lines];
    }
    return [];
  }

  /** Reads values as those of a JSON file are read, so that a date can be written as text. */
  private typed(stream: string, event: Event): Event {
    const fields = this.app.schema(stream);
    const entries = Object.entries(event).map(([key, value]) => {
      const field = fields.find(({ name }) => name === key);
      const names = fields.map(({ name }) => name);
      if (!field) throw new Error(`${stream} has no attribute "${key}". ${guessOrList(key, names, 'It has')}`);
      try {
        return [key, this.values.json(field.type)(value)];
      } catch (error) {
        throw new Error(`${stream}.${key}: ${messageOf(error)}`);
      }
    });
    return Object.fromEntries(entries);
  }
}

function millisecondsOf(wait: number | string): number {
  return typeof wait === 'number' ? wait : periodIn({ text: wait, span: { start: 0, end: 0 } });
}

function compareMessages(what: string, parts: readonly string[], messages: readonly string[]): string[] {
  const fits = parts.length === messages.length && parts.every((part, index) => messages[index]?.includes(part));
  return fits ? [] : [`${what}:`, ...difference(parts, messages, LAST_DIGITS)];
}
