import {
  ArgumentError,
  type DecoderContext,
  describeValue,
  isPlainObject,
  isWholeRecord,
  mapping,
  type NamedRow,
  type OptionsOf,
  parseJson,
  type Template,
  toJson,
  ValueError,
} from '../../sdk/index.js';
import { jsonSpeller, rowToJson } from '../values/write.js';
import { onlyTemplate, templateFiller } from './template.js';
import { eventTaker, MISSING_OPTION, memberOf } from './values.js';

const OPTIONS = {
  ...MISSING_OPTION,
  'enclosing.element?': 'string',
  'validate.json?': 'bool',
  'event.grouping.enabled?': 'bool',
  'enable.null.attribute.value?': ['true'],
} as const;

type Context = DecoderContext<OptionsOf<typeof OPTIONS>>;

function itemTaker(ctx: Context): (item: unknown) => void {
  if (isWholeRecord(ctx.fields)) return (item) => ctx.emit([item]);
  const paths = ctx.paths?.map((path) => ctx.jsonPath(path));
  if (paths) {
    const take = eventTaker(ctx, (item, index) => {
      const value = paths[index]?.(item);
      // A string attribute takes a whole part of the message as its JSON.
      return typeof value === 'object' && value !== null && ctx.fields[index]?.type === 'string'
        ? toJson(value)
        : value;
    });
    return (item) => take(item, item);
  }
  const names = ctx.fields.map(({ name }) => name);
  const take = eventTaker<object>(ctx, (event, index) => memberOf(event, names[index]));
  const hasOwnEvent = names.includes('event');
  return (item) => {
    if (!isPlainObject(item)) return ctx.reject(new ValueError(`expected an object, got ${describeValue(item)}`), item);
    const { event } = item;
    const isWrapped = isPlainObject(event) && (!hasOwnEvent || (Object.keys(item).length === 1 && 'event' in event));
    take(isWrapped ? event : item, item);
  };
}

/** One document, or one on each line. */
function documentsIn(text: string, exactFractions: boolean): unknown[] {
  try {
    return [parseJson(text, exactFractions)];
  } catch (error) {
    if (/^\s*[[{]\s*$/.test(text))
      throw new ValueError("this is only the start of a document. To read a file of one, set mode='text.full'");
    if (!/\}\s*\n\s*\{/.test(text)) throw error;
    return text
      .split('\n')
      .filter((line) => line.trim() !== '')
      .map((line) => parseJson(line, exactFractions));
  }
}

const UNCLOSED_STRING = /^(?:[^"]|"(?:[^"\\]|\\.)*")*"(?:[^"\\]|\\.)*$/s;

/** Between quotes a value is escaped, and elsewhere it is a whole JSON value, so it can never add a member. */
function fillJson(template: Template): (event: NamedRow) => string {
  const isAlone = template.fields.length === 1 && template.texts.join('').trim() === '';
  return templateFiller(template, ({ type }, before) => {
    if (UNCLOSED_STRING.test(before)) return (text) => toJson(text ?? 'null').slice(1, -1);
    const spell = jsonSpeller(type, undefined);
    // A template of nothing but one string says that the string is the message.
    return (text, value) => (text === null ? 'null' : isAlone && type === 'string' ? text : spell(value));
  });
}

function enclosure(path = '$'): [before: string, after: string] {
  const names = path
    .replace(/^\$\.?/, '')
    .split('.')
    .filter(Boolean);
  if (names.some((name) => /[[\]*]/.test(name)))
    throw new ArgumentError('enclosing.element', 'of a sink must be a path of names, such as $.portfolio');
  return [names.map((name) => `{${toJson(name)}:`).join(''), '}'.repeat(names.length)];
}

export const jsonMapping = mapping({
  name: 'json',
  description: 'A JSON object for each event, within {"event": …} or not, or an array of them.',
  options: OPTIONS,
  contentType: 'application/json',
  nested: true,
  decoder(ctx) {
    const { 'enclosing.element': enclosing = '$' } = ctx.options;
    const enclosed = enclosing === '$' ? undefined : ctx.jsonPath(enclosing);
    const hasDecimals = ctx.fields.some(({ type }) => type.includes('decimal'));
    const take = itemTaker(ctx);
    return (text) => {
      for (const document of documentsIn(text, hasDecimals)) {
        const items = enclosed ? enclosed(document) : document;
        if (items === undefined) throw new ValueError(`the message has nothing at ${enclosing}`);
        if (Array.isArray(items)) for (const item of items) take(item);
        else take(items);
      }
    };
  },
  encoder({ fields, options, templates }) {
    const template = onlyTemplate(templates);
    const isBare = template || isWholeRecord(fields);
    const [before, after] = enclosure(`${options['enclosing.element'] ?? '$'}${isBare ? '' : '.event'}`);
    const bodyOf = template ? fillJson(template) : rowToJson(fields);
    const validates = template && options['validate.json'];
    return (event) => {
      const text = before + bodyOf(event) + after;
      if (validates) JSON.parse(text);
      return text;
    };
  },
});
