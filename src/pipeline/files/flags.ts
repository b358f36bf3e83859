import { existsSync } from 'node:fs';
import { CommandError } from './exit.js';

/** A flag's value that may be led by `Name=`. */
export interface Labelled {
  readonly name: string | undefined;
  readonly value: string;
}

/** A stream or a table, and the file that it is read from or written to. */
export interface Route {
  readonly name: string;
  readonly path: string;
}

export interface WriteFlags {
  readonly format?: string;
  readonly outputOption?: readonly string[];
}

/** The path of a file that exists, such as `year=2026/trades.csv`, has no label. */
export function labelled(text: string): Labelled {
  const [, name, value] = /^([^=/\\.]+)=(.+)$/s.exec(text) ?? [];
  return value === undefined || existsSync(text) ? { name: undefined, value: text } : { name, value };
}

export function keyValues(flag: string, texts: readonly string[] = []): [string, string][] {
  return texts.map((text) => {
    const equals = text.indexOf('=');
    if (equals < 1) throw new CommandError(`${flag} takes name=value, not "${text}"`);
    return [text.slice(0, equals), text.slice(equals + 1)];
  });
}

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|millis(ec(ond)?s?)?)$/, 1],
  [/^(s|sec(ond)?s?)$/, 1000],
  [/^(m|min(ute)?s?)$/, 60_000],
  [/^(h|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** In milliseconds. */
export function duration(flag: string, text: string): number {
  const [, amount, word = ''] = /^(\d+(?:\.\d+)?) *([a-z]+)$/.exec(text) ?? [];
  const unit = UNITS.find(([spelling]) => spelling.test(word));
  if (!unit) throw new CommandError(`${flag} takes a duration such as 500ms, 30s, 5m, 2h or 1d, not "${text}"`);
  return Math.round(Number(amount) * unit[1]);
}
