import { existsSync } from 'node:fs';
import { CommandError } from './exit.js';

/** A flag's value that may be led by `Name=`. */
export interface Labelled {
  readonly name: string | undefined;
  readonly value: string;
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
