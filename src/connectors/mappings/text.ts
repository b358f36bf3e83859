import {
  ArgumentError,
  type DecoderContext,
  isWholeRecord,
  mapping,
  type NamedRow,
  type OptionsOf,
  plainText,
  toJson,
  ValueError,
} from '../../sdk/index.js';
import { isText } from '../values/read.js';
import { textSpeller } from '../values/write.js';
import { onlyTemplate, templateFiller } from './template.js';
import { eventTaker, MISSING_OPTION, memberOf } from './values.js';

const OPTIONS = {
  ...MISSING_OPTION,
  'regex.*?': 'string',
  'event.grouping.enabled?': 'bool',
  'delimiter?': 'string',
  'new.line.character?': 'string',
  'mustache.enabled?': ['false'],
} as const;

type Context = DecoderContext<OptionsOf<typeof OPTIONS>>;

const PAIR = /\s*([^\s:,]+)[ \t]*:[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\r\n]*))[ \t]*(?:,|\r?\n|$)/sy;

function unescaped(text: string): string {
  try {
    return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
  } catch {
    // Other writers do not escape, so this is a backslash like the one in a Windows path.
    return text;
  }
}

function pairsIn(text: string): Map<string, string | null> {
  const pairs = new Map<string, string | null>();
  const body = text.trimEnd();
  for (PAIR.lastIndex = 0; PAIR.lastIndex < body.length; ) {
    const [, name, quoted, single, bare = ''] = PAIR.exec(body) ?? [];
    if (name === undefined) throw new ValueError('expected name:value pairs, with commas between them');
    pairs.set(
      name,
      quoted === undefined ? (single ?? (bare.trim() === 'null' ? null : bare.trim())) : unescaped(quoted),
    );
  }
  return pairs;
}

/** `A[2]` is a group of `regex.A`. `A` alone is its first group, or all of the match if it has none. */
function regexTaker(ctx: Context, paths: readonly string[]): (text: string) => void {
  const given = Object.entries(ctx.options).filter(([key]) => key.startsWith('regex.'));
  const regexes = given.map(([, pattern]) => ctx.regex(String(pattern)));
  const groups = paths.map((path) => {
    const [, id = '', number] = /^\s*(\w+)\s*(?:\[(\d+)\])?\s*$/.exec(path) ?? [];
    const at = given.findIndex(([key]) => key === `regex.${id.toLowerCase()}`);
    const regex = regexes[at];
    if (!regex) throw new ValueError(`"${path}" needs the option regex.${id || 'A'}, and looks like A or A[1]`);
    const group = Number(number ?? Math.min(regex.groupCount, 1));
    if (group > regex.groupCount) throw new ArgumentError(`regex.${id}`, `has no group ${group}`);
    return { at, group };
  });
  const take = eventTaker<(ArrayLike<string | undefined> | null)[]>(ctx, (matches, index) => {
    const { at = 0, group = 0 } = groups[index] ?? {};
    return matches[at]?.[group];
  });
  return (text) =>
    take(
      regexes.map((regex) => regex.find(text)),
      text,
    );
}

function textTaker(ctx: Context): (text: string) => void {
  if (isWholeRecord(ctx.fields)) return (text) => ctx.emit([{ text }]);
  if (ctx.paths) return regexTaker(ctx, ctx.paths);
  const take = eventTaker<Map<string, unknown>>(ctx, (pairs, index) => pairs.get(ctx.fields[index]?.name ?? ''));
  return (text) => take(pairsIn(text), text);
}

function recordText(record: NamedRow): string {
  const text = memberOf(record, 'text') ?? null;
  if (text === null) throw new ValueError('the record has no field "text". Say what to write with "payload"');
  return plainText(text);
}

export const textMapping = mapping({
  name: 'text',
  description: 'name:value pairs, or any text, read by regular expressions and written from a template.',
  options: OPTIONS,
  nested: true,
  decoder(ctx) {
    const { 'event.grouping.enabled': isGrouped, delimiter = '~'.repeat(10) } = ctx.options;
    const take = textTaker(ctx);
    if (!isGrouped) return take;
    return (text) => {
      for (const part of text.split(delimiter)) if (part.trim() !== '') take(part.replace(/^\r?\n|\r?\n$|\r$/g, ''));
    };
  },
  encoder({ fields, options, templates }) {
    if (options['event.grouping.enabled']) throw new ArgumentError('event.grouping.enabled', 'is for sources only');
    const template = onlyTemplate(templates);
    if (template) return templateFiller(template, () => (text) => text ?? 'null');
    if (isWholeRecord(fields)) return recordText;
    const lineEnd = (options['new.line.character'] ?? '\n').replace('\\r', '\r').replace('\\n', '\n');
    const pairs = fields.map(({ name, type }) => {
      const spell = textSpeller(type);
      const isQuoted = isText(type) || type.includes('<');
      return (event: NamedRow): string => {
        const value = event[name] ?? null;
        return `${name}:${value === null ? value : isQuoted ? toJson(spell(value)) : spell(value)}`;
      };
    });
    return (event) => pairs.map((pair) => pair(event)).join(`,${lineEnd}`);
  },
});
