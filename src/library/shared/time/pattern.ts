import { type Context, describeValue, messageOf, ValueError } from '../../../sdk/index.js';
import { cached } from '../cache.js';
import { DAY, LATEST_TIME, weekdayOf } from './calendar.js';
import { type Moment, momentOf, writerFor } from './format.js';
import { type Reader, Reading, readerFor, SLOT } from './parse.js';
import { localTimeOf } from './resolve.js';
import { type Dialect, type Token, tokensOf } from './tokens.js';
import { type Overlap, toInstant, UTC, type Zone } from './zones.js';

type Clock = Context['clock'];

/** Throws unless a calendar can show this epoch time. */
export function checkedTime(time: number): number {
  if (Math.abs(time) <= LATEST_TIME) return time;
  throw new ValueError(`${time} ms is more than 270,000 years from 1970`);
}

/** A date pattern in Java's letters and US English. Times are epoch milliseconds, and the default zone is UTC. */
export class DatePattern {
  readonly tokens: readonly Token[];
  private readonly writers: readonly ((moment: Moment) => string)[];
  private readonly readers: readonly Reader[];

  constructor(
    readonly source: string,
    private readonly dialect: Dialect,
  ) {
    this.tokens = tokensOf(source, dialect);
    this.writers = this.tokens.map((token) => writerFor(token, dialect));
    this.readers = this.tokens.map((token, index) => readerFor(token, this.tokens[index + 1], dialect));
  }

  format(time: number, zone: Zone = UTC, nanos = 0): string {
    const moment = momentOf(checkedTime(time), zone, nanos);
    let text = '';
    for (const write of this.writers) text += write(moment);
    return text;
  }

  /**
   * Throws a `ValueError` that says why, if the text does not fit. `zone` applies unless the text names its own, and
   * `clock` decides the century of a two-digit year.
   */
  parse(text: string, clock: Clock, zone: Zone = UTC, overlap: Overlap = 'earlier'): number {
    return this.timeOf(this.read(text), clock, zone, overlap);
  }

  /** Writes a time again as another zone shows it, keeping any digits finer than a millisecond. */
  convert(text: string, clock: Clock, from: Zone, to: Zone): string {
    const reading = this.read(text);
    return this.format(this.timeOf(reading, clock, from, 'earlier'), to, (reading.values[SLOT.nanosecond] ?? 0) % 1e6);
  }

  private read(text: string): Reading {
    const reading = new Reading(text);
    let fits = true;
    for (const read of this.readers) fits &&= read(reading);
    if (fits && (this.dialect === 'simple' || reading.at === text.length)) return reading;
    return this.refuse(text, reading.at < text.length ? `they part at index ${reading.at}` : 'the text ends too early');
  }

  private timeOf(reading: Reading, clock: Clock, zone: Zone, overlap: Overlap): number {
    try {
      const pivots = reading.shortYear && this.dialect === 'simple';
      const local = localTimeOf(reading, pivots ? new Date(clock.now()).getUTCFullYear() - 80 : 2000);
      const weekday = this.dialect === 'simple' ? undefined : reading.values[SLOT.weekday];
      if (weekday && weekday !== weekdayOf(Math.floor(local / DAY))) throw new ValueError('it has the wrong weekday');
      return toInstant(local, reading.zone ?? zone, overlap);
    } catch (error) {
      return this.refuse(reading.text, messageOf(error));
    }
  }

  private refuse(text: string, problem: string): never {
    throw new ValueError(`${describeValue(text)} does not fit the pattern ${describeValue(this.source)}: ${problem}`);
  }
}

/** A pattern in the letters of SimpleDateFormat. Parsing ignores text after the date. */
export const datePattern: (source: string) => DatePattern = cached((source) => new DatePattern(source, 'simple'));

/** A pattern in the letters of `java.time`. Parsing holds to its widths and cases, and allows nothing after the date. */
export const strictDatePattern: (source: string) => DatePattern = cached(
  (source) => new DatePattern(source, 'java.time'),
);
