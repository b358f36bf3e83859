import { describeValue, isPlainObject } from '../../sdk/index.js';

/** Takes what cannot be carried over. */
export interface Findings {
  /** Something that would change the records. It makes the import fail. */
  lack(message: string, setting?: string): void;
  /** Something else that the user should know. */
  note(message: string): void;
}

export type Settings = Record<string, unknown>;

export const objectsIn = (value: unknown): Settings[] => (Array.isArray(value) ? value.filter(isPlainObject) : []);
export const textsIn = (value: unknown): string[] => (Array.isArray(value) ? value.filter(Boolean).map(String) : []);

function isUnset(value: unknown): boolean {
  return (
    !value || (Array.isArray(value) && value.every((each) => isPlainObject(each) && Object.keys(each).length === 0))
  );
}

/** The settings of an exported stage. It knows which have been read, so that none is skipped unseen. */
export class Config {
  private readonly parts: Config[] = [];

  constructor(
    private readonly unread: Map<string, unknown>,
    readonly findings: Findings,
  ) {}

  static of(configuration: unknown, findings: Findings): Config {
    return new Config(new Map(objectsIn(configuration).map(({ name, value }) => [String(name), value])), findings);
  }

  get isEmpty(): boolean {
    return this.unread.size === 0;
  }

  /** Each setting can be taken once. Null counts as absent. */
  take(name: string): unknown {
    const value = this.unread.get(name);
    this.unread.delete(name);
    return value ?? undefined;
  }

  /** An empty text counts as absent. */
  text(name: string): string | undefined {
    return String(this.take(name) ?? '') || undefined;
  }

  texts(name: string): string[] {
    return textsIn(this.take(name));
  }

  /** Absent if it has the `usual` value, which the YAML then leaves out. */
  unless(name: string, usual: unknown): unknown {
    const value = this.take(name);
    return value === usual ? undefined : value;
  }

  /** What `choices` has for the setting's value. The first is the default, and any other value is a lack. */
  choose<T>(name: string, choices: Readonly<Record<string, T>>): T {
    const [first = ''] = Object.keys(choices);
    const value = this.text(name) ?? first;
    if (Object.hasOwn(choices, value)) return choices[value] as T;
    this.lack(name, value);
    return choices[first] as T;
  }

  /** It must be unset, or have one of these values. */
  expect(name: string, ...allowed: readonly unknown[]): void {
    const value = this.take(name);
    if (!isUnset(value) && !allowed.includes(value)) this.lack(name, value);
  }

  /** For settings that change no record. */
  ignore(names: RegExp): void {
    for (const name of this.unread.keys()) if (names.test(name)) this.unread.delete(name);
  }

  list(name: string): Config[] {
    return objectsIn(this.take(name)).map((entry) => this.part(Object.entries(entry)));
  }

  /** Takes all the settings whose names start so. */
  within(prefix: string): Config {
    const names = [...this.unread.keys()].filter((name) => name.startsWith(prefix));
    return this.part(names.map((name) => [name.slice(prefix.length), this.take(name)]));
  }

  /** Names each setting that is set and was not read. */
  finish(): void {
    for (const [name, value] of this.unread) if (!isUnset(value)) this.lack(name, value);
    for (const part of this.parts) part.finish();
  }

  private part(entries: readonly (readonly [string, unknown])[]): Config {
    const part = new Config(new Map(entries), this.findings);
    this.parts.push(part);
    return part;
  }

  private lack(name: string, value: unknown): void {
    this.findings.lack(`the setting ${name} = ${describeValue(value)} is not supported`, name);
  }
}

/** As YAML: a map, or a list of maps if a key comes twice. Nothing if there are none. */
export function pairs(entries: readonly (readonly [string | undefined, unknown])[]): unknown {
  const named = entries.filter(([key]) => key !== undefined);
  if (named.length === 0) return undefined;
  const map = new Map(named);
  return map.size === named.length ? map : named.map((entry) => new Map([entry]));
}

/** Only the value of `main`, if nothing else is set. */
export function short(settings: Settings, main: string): unknown {
  const isAlone = Object.entries(settings).every(([key, value]) => (key === main) !== (value === undefined));
  return isAlone ? settings[main] : settings;
}

export function oneOrList<T>(items: readonly T[]): T | readonly T[] {
  return items.length === 1 ? (items[0] as T) : items;
}
