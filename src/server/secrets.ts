const SECRET_NAME = /pass(word|wd|phrase)?($|_)|secret|token|credential|(^|_|api)key($|_)/i;
/** A shorter value would match ordinary text. */
const SHORTEST = 4;
/** Settings such as a window's size, which would blot out every such number. */
const PLAIN_SETTING = /^(true|false|[\d.]{1,6})$/i;
/** The password in a URL, and the values of its query. */
const URL_PARTS = /(?<=:\/\/[^/:@]*:)[^@]+(?=@)|(?<=[?&;][\w.-]*(?:pass|secret|token|key|sig)[\w.-]*=)[^&;]+/gi;

/**
 * Keeps values of the environment out of logs and messages: those whose names say that they are secret, and all that
 * an app has named. Each is shown as `${NAME}`.
 */
export class Secrets {
  /** The variable's name, by each form that its value may take in a message. */
  private readonly names = new Map<string, string>();
  private pattern: RegExp | undefined;

  constructor(private readonly env: NodeJS.ProcessEnv) {
    for (const [name, value = ''] of Object.entries(env)) if (SECRET_NAME.test(name)) this.add(name, value);
  }

  add(name: string, value: string): void {
    const parts = [value, ...value.split(/\r?\n/), ...(value.match(URL_PARTS) ?? [])];
    const forms = parts.flatMap((part) => [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part)]);
    for (const form of forms) if (form.trim().length >= SHORTEST) this.names.set(form, name);
    const longestFirst = [...this.names.keys()].sort((a, b) => b.length - a.length);
    const source = longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
    this.pattern = source ? new RegExp(source, 'g') : undefined;
  }

  /** Call it before an app is compiled. */
  noteVariablesIn(text: string): void {
    for (const [name, value] of this.variablesIn(text)) this.add(name, value);
  }

  hide(text: string): string {
    if (!this.pattern) return text;
    // A message may cut a long value short.
    return text
      .replace(this.pattern, (form) => `\${${this.names.get(form)}}`)
      .replace(/(?<=")[^"\n]{8,200}(?=…)/g, (start) => this.inPlaceOf(start));
  }

  /** For a compile error, which quotes a variable's value word by word. What the app's own text has is no secret. */
  hideWords(message: string, source: string): string {
    const words = new Map(
      this.variablesIn(source).flatMap(([name, value]) => (value.match(/\w+/g) ?? []).map((word) => [word, name])),
    );
    return this.hide(message).replace(/(?<=["'])\w+(?=["'])/g, (word) =>
      words.has(word) && !source.includes(word) ? `\${${words.get(word)}}` : word,
    );
  }

  private variablesIn(text: string): [name: string, value: string][] {
    return [...new Set(text.match(/(?<=\$\{)\w+/g))].flatMap((name): [string, string][] => {
      const value = Object.hasOwn(this.env, name) ? this.env[name] : undefined;
      return value === undefined || PLAIN_SETTING.test(value) ? [] : [[name, value]];
    });
  }

  private inPlaceOf(piece: string): string {
    const name = [...this.names].find(([form]) => form.includes(piece))?.[1];
    return name === undefined ? piece : `\${${name}}`;
  }
}

const PROSE = new Set(['message', 'hint', 'reason', 'problem', 'error', 'input', 'text']);

/** A copy of a reply in which each message has been changed. */
export function mapMessages<T>(reply: T, change: (text: string) => string): T {
  return JSON.parse(
    JSON.stringify(reply, (key, value) => (PROSE.has(key) && typeof value === 'string' ? change(value) : value)),
  );
}
