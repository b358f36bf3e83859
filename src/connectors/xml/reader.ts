import { SaxesParser, type SaxesTagNS } from 'saxes';
import {
  ArgumentError,
  DEEPEST_VALUE,
  type ExtractorContext,
  FormatError,
  type Inference,
  isPlainObject,
  isWholeRecord,
  MAX_RECORD_LENGTH,
  messageOf,
  type OptionsOf,
  type Reader,
  recordTooLong,
  type Sample,
  setMember,
} from '../../sdk/index.js';
import { fieldsOfObjects } from '../values/infer.js';
import { overMaxLength } from '../values/max-length.js';
import { ValueReader } from '../values/read.js';
import type { READ_OPTIONS } from './index.js';
import { type Element, simpleLayout, streamSetsLayout } from './layouts.js';

type Options = OptionsOf<typeof READ_OPTIONS>;

/** Each element may take two levels of a value. */
const DEEPEST = DEEPEST_VALUE / 2 - 2;

/** Holds one record at a time. The parser reads no DTD, so it expands no entity but XML's own five. */
function elementReader(
  { record = '*' }: Options,
  take: (element: Element, line: number, length: number) => void,
): Required<Reader> {
  const steps = record.startsWith('/') ? record.slice(1).split('/') : ['*', ...record.split('/')];
  if (steps.some((step) => !/^[^\s[\]@()]+$/.test(step)))
    throw new ArgumentError('record', 'must be the name of an element, or a path of names such as /orders/*/line');
  const fits = ({ name, local }: SaxesTagNS, step: string | undefined): boolean =>
    step === '*' || step === name || step === local || step === `*:${local}`;
  const parser = new SaxesParser({ xmlns: true });
  const open: Element[] = [];
  /** The open elements outside records, and how many of them fit the path. */
  let [depth, fitting] = [0, 0];
  let start = { line: 1, position: 0 };
  let [length, hasRecords] = [0, false];
  let stranger: string | undefined;

  parser.on('error', ({ message }) => {
    const problem = message.replace(/^\d+:\d+: |\.$/g, '');
    const advice = /undefined entity/.test(problem) ? '. Entities of a DTD are never expanded' : '';
    throw new FormatError(`this is not well-formed XML: ${problem}${advice}`, parser.line);
  });
  parser.on('opentag', (tag) => {
    if (depth + open.length >= DEEPEST) throw new FormatError(`elements nest more than ${DEEPEST} deep`, parser.line);
    const element = { tag, children: [], text: '' };
    if (open.length > 0) {
      open.at(-1)?.children.push(element);
      open.push(element);
      return;
    }
    start = { line: parser.line, position: parser.position };
    const isOnPath = fitting === depth && fits(tag, steps[depth]);
    if (isOnPath && depth === steps.length - 1) open.push(element);
    else if (isOnPath) [depth, fitting] = [depth + 1, fitting + 1];
    else if (fitting === depth++) stranger ??= tag.name;
  });
  parser.on('closetag', () => {
    const element = open.pop();
    if (open.length > 0) return;
    if (element) take(element, start.line, parser.position - start.position);
    else fitting = Math.min(fitting, --depth);
    hasRecords ||= !!element;
    start = { line: parser.line, position: parser.position };
  });
  const addText = (text: string): void => {
    const element = open.at(-1);
    if (element) element.text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);

  return {
    read(chunk) {
      parser.write(chunk);
      length += chunk.length;
      if (length - start.position > MAX_RECORD_LENGTH) throw recordTooLong(start.line);
    },
    end() {
      if (length > 0) parser.close();
      if (!hasRecords && stranger)
        throw new FormatError(`no element fits record=${record}, but there is <${stranger}>`);
    },
  };
}

/** A row's columns are its child elements and attributes, without their prefixes. */
function rowOf(element: Element): Record<string, unknown> {
  const value = simpleLayout(element);
  if (!isPlainObject(value)) return { [element.tag.local]: value };
  const { tag, children } = element;
  const isBare = Object.keys(tag.attributes).length === 0 && children.every((child) => child.tag.prefix === '');
  if (isBare && !('#text' in value)) return value;
  const row: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const name = key === '#text' ? tag.local : key.slice(key.lastIndexOf(':') + 1 || Number(key.startsWith('@')));
    setMember(row, Object.hasOwn(value, name) ? key : name, value[key]);
  }
  return row;
}

function recordMaker({ fields, options }: ExtractorContext<Options>): (element: Element) => unknown[] {
  if (!isWholeRecord(fields)) {
    const valuesOf = new ValueReader(options).members(fields);
    return (element) => valuesOf(rowOf(element));
  }
  const layout = options.layout === 'streamsets' ? streamSetsLayout() : simpleLayout;
  return (element) => [options['keep-name'] ? { [element.tag.name]: layout(element) } : layout(element)];
}

export function openXmlReader(ctx: ExtractorContext<Options>): Reader {
  const valuesOf = recordMaker(ctx);
  const most = ctx.options['max-length'] ?? Infinity;
  return elementReader(ctx.options, (element, line, length) => {
    try {
      if (length > most) throw new Error(overMaxLength(length, most));
      ctx.emit(valuesOf(element), line);
    } catch (error) {
      if (error instanceof FormatError) throw new FormatError(error.message, line);
      ctx.reject(messageOf(error), line, rowOf(element));
    }
  });
}

/** XML has only text, so no column is a number until it is declared as one. */
export function inferElements({ text, isWhole, options }: Sample<Options>): Inference<Options> {
  const rows: object[] = [];
  const reader = elementReader(options, (element) => rows.push(rowOf(element)));
  reader.read(text);
  if (isWhole) reader.end();
  return { fields: fieldsOfObjects(rows) };
}
