import { describeValue, ValueError } from '../../../sdk/index.js';
import { cached } from '../cache.js';
import { DAY, HOUR, MINUTE } from './calendar.js';

export interface Zone {
  readonly id: string;
  /** Milliseconds ahead of UTC at an instant, with daylight saving. */
  offsetAt(time: number): number;
  /** Such as `PST`, or `Pacific Standard Time` if `long`. */
  nameAt(time: number, long: boolean): string;
}

/** Java's three-letter ids. */
const SHORT_IDS: ReadonlyMap<string, string> = new Map(
  `ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo AST=America/Anchorage
  BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns CST=America/Chicago CTT=Asia/Shanghai
  EAT=Africa/Addis_Ababa ECT=Europe/Paris IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo
  MIT=Pacific/Apia NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico
  PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh EST=-05:00 MST=-07:00 HST=-10:00`
    .split(/\s+/)
    .map((entry) => entry.split('=') as [string, string]),
);

/** The abbreviations that parsing knows, in hours ahead of UTC. */
export const ABBREVIATIONS: ReadonlyMap<string, number> = new Map(
  `UTC=0 GMT=0 WET=0 WEST=1 BST=1 CET=1 CEST=2 EET=2 EEST=3 MSK=3 WAT=1 CAT=2 SAST=2 EAT=3 PKT=5 IST=5.5 NPT=5.75 ICT=7
  WIB=7 SGT=8 HKT=8 AWST=8 JST=9 KST=9 ACST=9.5 ACDT=10.5 AEST=10 AEDT=11 NZST=12 NZDT=13 BRT=-3 ART=-3 NST=-3.5 NDT=-2.5
  AST=-4 ADT=-3 EST=-5 EDT=-4 CST=-6 CDT=-5 MST=-7 MDT=-6 PST=-8 PDT=-7 AKST=-9 AKDT=-8 HST=-10`
    .split(/\s+/)
    .map((entry) => [entry.replace(/=.*/, ''), Number(entry.replace(/.*=/, ''))]),
);

const OFFSET = /^(?:GMT|UTC|UT)?([+-])(\d\d?)(?::?([0-5]\d)(?::?([0-5]\d))?)?$/;

/** Reads an offset such as `+05:45`, `-0800` or `GMT+1` as milliseconds. */
export function readOffset(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] = OFFSET.exec(text) ?? [];
  const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000;
  if (!(size <= 18 * HOUR)) return undefined;
  return sign === '-' ? 0 - size : size;
}

/** Writes an offset as a sign, hours, the separator and minutes. */
export function offsetText(offset: number, separator: string): string {
  const minutes = Math.trunc(Math.abs(offset) / MINUTE);
  const pair = (value: number): string => String(value).padStart(2, '0');
  return `${offset < 0 ? '-' : '+'}${pair(Math.trunc(minutes / 60))}${separator}${pair(minutes % 60)}`;
}

export function fixedZone(offset: number, id = offsetText(offset, ':')): Zone {
  const name = /^[+-]/.test(id) ? `GMT${id}` : id;
  const longName = { UTC: 'Coordinated Universal Time', GMT: 'Greenwich Mean Time' }[id] ?? name;
  return { id, offsetAt: () => offset, nameAt: (_, long) => (long ? longName : name) };
}

export const UTC: Zone = fixedZone(0, 'UTC');

/** No zone changes its offset twice within this time. */
const SPAN = 4 * DAY;
const MOST_SPANS = 20_000;

/** A zone of the IANA database. Intl is slow, so it is asked once for each few days. */
class RegionZone implements Zone {
  private readonly offsets: Intl.DateTimeFormat;
  private readonly spans = new Map<number, { before: number; change: number; after: number }>();
  private readonly names = new Map<string, string>();

  constructor(readonly id: string) {
    this.offsets = new Intl.DateTimeFormat('en-US', { timeZone: id, timeZoneName: 'longOffset', hour: 'numeric' });
  }

  offsetAt(time: number): number {
    const index = Math.floor(time / SPAN);
    let span = this.spans.get(index);
    if (!span) {
      if (this.spans.size >= MOST_SPANS) this.spans.clear();
      span = this.survey(index * SPAN, (index + 1) * SPAN);
      this.spans.set(index, span);
    }
    return time < span.change ? span.before : span.after;
  }

  nameAt(time: number, long: boolean): string {
    const offset = this.offsetAt(time);
    const key = `${long} ${offset} ${new Date(time).getUTCFullYear()}`;
    const name = this.names.get(key) ?? (long ? this.ask(time, 'long') : this.abbreviation(time, offset));
    if (this.names.size < MOST_SPANS) this.names.set(key, name);
    return name;
  }

  /** Intl knows an abbreviation only in the locales where it is used. */
  private abbreviation(time: number, offset: number): string {
    for (const locale of ['en-US', 'en-GB', 'en-IN', 'en-AU', 'en-CA', 'en-ZA', 'en-SG', 'en-HK', 'ja', 'pt-BR']) {
      const name = this.ask(time, 'short', locale);
      if (/^[A-Z]+$/.test(name)) return name;
    }
    const initials = this.ask(time, 'long').replace(/[^A-Z]/g, '');
    return ABBREVIATIONS.get(initials) === offset / HOUR ? initials : `GMT${offsetText(offset, ':')}`;
  }

  private ask(time: number, timeZoneName: 'short' | 'long', locale = 'en-US'): string {
    const parts = new Intl.DateTimeFormat(locale, { timeZone: this.id, timeZoneName }).formatToParts(time);
    return parts.find(({ type }) => type === 'timeZoneName')?.value ?? this.id;
  }

  private survey(start: number, end: number): { before: number; change: number; after: number } {
    const measure = (time: number): number => readOffset(this.offsets.format(time).replace(/.*GMT/, '')) ?? 0;
    const [before, after] = [measure(start), measure(end)];
    let [low, change] = [start, end];
    while (before !== after && change - low > 1) {
      const middle = low + Math.floor((change - low) / 2);
      if (measure(middle) === before) low = middle;
      else change = middle;
    }
    return { before, change, after };
  }
}

/** The zone for an IANA name, an offset or one of Java's short ids. Throws a `ValueError` for any other text. */
export const zoneOf: (id: string) => Zone = cached((id) => {
  if (/^(UTC|UT|Z)$/.test(id)) return UTC;
  if (id === 'GMT') return fixedZone(0, id);
  const name = SHORT_IDS.get(id) ?? id;
  const offset = readOffset(name);
  if (offset !== undefined) return name === id ? fixedZone(offset) : fixedZone(offset, id);
  try {
    return new RegionZone(name);
  } catch {
    throw new ValueError(`${describeValue(id)} is not a time zone: write one such as Europe/Paris, UTC or +05:30`);
  }
});

/** Which instant is meant by a local time that comes twice, when clocks go back. */
export type Overlap = 'earlier' | 'later';

/** The instant at which a zone's clocks show a local time. One that they skip moves forward by the gap. */
export function toInstant(local: number, zone: Zone, overlap: Overlap = 'earlier'): number {
  const before = zone.offsetAt(local - DAY);
  const after = zone.offsetAt(local + DAY);
  if (before === after) return local - before;
  const fitsBefore = zone.offsetAt(local - before) === before;
  const fitsAfter = zone.offsetAt(local - after) === after;
  return local - (fitsAfter && (overlap === 'later' || !fitsBefore) ? after : before);
}
