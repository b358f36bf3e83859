import { formatPlace } from '../../catalog/source-error.js';
import { DATE_NUMBERS, DATE_ORDERS, DateReader } from '../../connectors/values/dates.js';
import { matchName } from '../../connectors/values/names.js';
import { toTime } from '../../connectors/values/row-time.js';
import type { App } from '../../engine/api.js';
import { positionOf, type Source } from '../../plan/diagnostic.js';
import { type Field, FormatError, messageOf } from '../../sdk/index.js';
import { CommandError } from './exit.js';
import type { Route } from './flags.js';
import { duration, keyValues, type Labelled, labelled } from './flags.js';
import { inTimeOrder, rejection } from './ordering.js';
import { type Batches, inFile, type Rejection, type Row } from './rows.js';

export interface TimeFlags {
  readonly time?: readonly string[];
  readonly lateness?: string;
  readonly inputOption?: readonly string[];
}

/** How one input is read so that its rows have times. */
export interface TimedReading {
  /** The stream's attributes, and the time column if it is not one of them. */
  readonly fields: readonly Field[];
  stamp(batches: Batches, file: string): Batches;
}

/** What `--time` and `--lateness` ask for. */
export class Timing {
  readonly usesWallClock: boolean;
  readonly replays: boolean;
  private readonly columns: readonly Labelled[];
  private readonly lateness: number;

  constructor(private readonly flags: TimeFlags) {
    const { time = [], lateness } = flags;
    this.usesWallClock = time.includes('now');
    this.replays = time.length > 0 && !this.usesWallClock;
    this.columns = time.map(labelled);
    this.lateness = lateness === undefined ? 0 : duration('--lateness', lateness);
    if (this.usesWallClock && time.length > 1) throw new CommandError('--time now cannot be mixed with a time column');
    if (lateness !== undefined && !this.replays) throw new CommandError('--lateness needs --time COLUMN');
  }

  /** Refuses a run whose results would depend on how fast its files happen to be read. */
  check(app: App, source: Source, inputs: readonly Route[]): void {
    const [live] = app.plan.sources;
    if (this.replays && inputs.length === 0 && live)
      throw new CommandError(
        `--time COLUMN replays an --input, but ${live.stream} has a source, which follows the wall clock. ` +
          'For the time in a message, use the window externalTime or externalTimeBatch',
      );
    const stray = this.columns.find(({ name }) => name !== undefined && !inputs.some((input) => input.name === name));
    if (stray) throw new CommandError(`--time names ${stray.name}, which is not an --input`);
    if (this.replays && inputs.length === 0) throw new CommandError('--time COLUMN needs an --input to replay');
    const [use] = app.timeUses;
    if (!use || inputs.length === 0 || this.replays || this.usesWallClock) return;
    const place = use.span ? formatPlace({ file: source.name, ...positionOf(source, use.span.start) }) : source.name;
    throw new CommandError(
      `${place}: ${use.what} needs to know each row's time. ` +
        'Name the column that holds it with --time COLUMN, or use --time now for live input',
    );
  }

  reading(stream: string, attributes: readonly Field[]): TimedReading {
    const column = this.columnOf(stream);
    const [index] = matchName(
      column,
      attributes.map(({ name }) => name),
    );
    const dates = this.dateReader();
    const timeOf = (values: unknown[]): number => toTime(index === undefined ? values.pop() : values[index], dates);
    return {
      fields: index === undefined ? [...attributes, { name: column, type: 'timestamp' }] : attributes,
      stamp: (batches, file) =>
        inTimeOrder(stamped(batches, timeOf, { column, file, attributes }), this.lateness, attributes),
    };
  }

  private columnOf(stream: string): string {
    const column = [stream, undefined].map((name) => this.columns.findLast((each) => each.name === name)).find(Boolean);
    if (!column) throw new CommandError(`${stream} has no time column. Add --time ${stream}=COLUMN`);
    return column.value;
  }

  private dateReader(): DateReader {
    const options = keyValues('--input-option', this.flags.inputOption);
    const chosen = <Word>(name: string, words: readonly Word[]): Word | undefined => {
      const [, written] = options.findLast(([key]) => key.toLowerCase() === name) ?? [];
      return words.find((word) => word === written?.toLowerCase());
    };
    return new DateReader(chosen('date-order', DATE_ORDERS), chosen('date-numbers', DATE_NUMBERS) ?? 'unknown');
  }
}

async function* stamped(
  batches: Batches,
  timeOf: (values: unknown[]) => number,
  { column, file, attributes }: { column: string; file: string; attributes: readonly Field[] },
): Batches {
  for await (const batch of batches) {
    const items: (Row | Rejection)[] = [];
    for (const item of batch) {
      try {
        if ('values' in item) item.time = timeOf(item.values);
        items.push(item);
      } catch (error) {
        const message = `${column}: ${messageOf(error)}`;
        if (error instanceof FormatError) {
          yield items;
          throw inFile(file, new FormatError(message, item.line));
        }
        if ('values' in item) items.push(rejection(item, message, attributes));
      }
    }
    yield items;
  }
}
