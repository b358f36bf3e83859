// It goes by lines and indents, since YAML that is half typed seldom parses.
import { pipelineDocument } from '../../pipeline/document.js';
import type { Completion, Completions, Control, Cursor, Member } from '../api.js';
import { attempt } from '../files.js';
import { ALL_COMMON, formOf, isKind, membersOf, stageKinds } from '../pipeline/forms.js';
import { labelOf, outlineOf } from '../pipeline/outline.js';
import { sampleFields } from '../preview/fields.js';
import type { Bench } from '../worker/bench.js';
import { functionItems } from './functions.js';
import { wordBefore } from './word.js';

const TOP_LEVEL = membersOf(pipelineDocument.schema);
const KEY = /^(\s*(?:-\s+)*)([^\s#:{[][^:]*):(?:\s|$)/;

export async function completePipeline(cursor: Cursor, bench: Bench): Promise<Completions> {
  const { text, offset } = cursor;
  const lines = text.slice(0, offset).split('\n');
  const line = lines.at(-1) ?? '';
  const path = wordBefore(text, offset, /[\p{L}\d_/]/u);
  if (/(^|\s)#/.test(line)) return { span: path, items: [] };
  const [expression] = /\$\{[^}]*$/.exec(line) ?? [];
  const isInQuotes = /['"]/.test(expression?.replace(/'[^']*'|"[^"]*"/g, '') ?? '');
  if (isInQuotes || (!expression && text[path.start] === '/' && path.start < offset))
    return { span: path, items: await fieldItems(cursor, lines, bench) };
  if (expression) {
    const kinds = keysAbove(lines).includes('call') ? (['table', 'streamProcessor'] as const) : [];
    const own = await functionItems('siddhiql', bench.catalog, kinds);
    const items = [...own, ...parameterItems(text), ...(await functionItems('el', bench.catalog, ['scalar']))];
    return { span: wordBefore(text, offset, /[\w:]/), items };
  }
  const span = wordBefore(text, offset, /[\p{L}\d_.-]/u);
  const upTo = [...lines.slice(0, -1), line.slice(0, line.length - (offset - span.start))];
  return { span, items: await settingItems(upTo, bench) };
}

/** The keys that lead to the end of the last line, the outermost first. */
function keysAbove(lines: readonly string[]): string[] {
  const line = lines.at(-1) ?? '';
  const keys: (string | undefined)[] = [undefined];
  for (const [, key, mark] of line
    .replace(/\$\{[^}]*\}?|'[^']*'|"[^"]*"/g, '')
    .matchAll(/([\w/$]+):(?:\s|$)|([{}[\],])/g)) {
    if (mark === '{' || mark === '[') keys.push(undefined);
    else if (mark === '}' || mark === ']') keys.pop();
    else keys[Math.max(0, keys.length - 1)] = key;
  }
  let indent = /^\s*(?:-\s+)*/.exec(line)?.[0].length ?? 0;
  for (const above of lines.slice(0, -1).reverse()) {
    const [, lead, key] = KEY.exec(above) ?? [];
    if (lead === undefined || lead.length >= indent) continue;
    keys.unshift(key);
    indent = lead.length;
  }
  return keys.filter((key) => key !== undefined);
}

async function settingItems(lines: readonly string[], { catalog }: Bench): Promise<Completion[]> {
  const keys = keysAbove(lines);
  const [top, first, ...rest] = keys;
  const last = keys.at(-1);
  const isValue = /[\w/]:\s+(\[[^\]]*)?['"]?$/.test(lines.at(-1) ?? '');
  if (last === 'from' || (last === 'on' && top === 'rules')) return laneItems(lines);
  if (last === 'type' && (first === 'source' || first === 'sink')) return functionItems('siddhiql', catalog, [first]);
  if (isValue && (last === 'source' || last === 'sink')) return functionItems('siddhiql', catalog, [last]);
  if (last === 'format' && first !== 'convert')
    return functionItems('siddhiql', catalog, [first === 'write' ? 'outputer' : 'extractor']);
  if (first === 'aggregate' && last === 'window') return functionItems('siddhiql', catalog, ['window']);
  if (first === 'aggregate' && last === 'function')
    return (await functionItems('siddhiql', catalog, ['aggregate'])).map(({ snippet: _, ...item }) => item);
  if (top === 'stages' && first === undefined) {
    const kinds = stageKinds().kinds.map(
      ({ key, role, description }): Completion => ({
        label: key,
        kind: 'stage',
        detail: role,
        description,
        snippet: `${key}: `,
      }),
    );
    return [...kinds, ...ALL_COMMON.map(memberItem)];
  }

  const isOwn = top === 'stages' && first !== undefined && isKind(first);
  let control: Control | undefined = isOwn
    ? formOf(first)
    : { kind: 'group', members: top === 'stages' ? ALL_COMMON : TOP_LEVEL };
  for (const key of isOwn ? rest : keys.slice(top === 'stages' ? 1 : 0)) control = control && inside(control, key);
  while (control?.kind === 'list') control = control.item;
  if (control?.kind === 'group') return isValue ? [] : control.members.map(memberItem);
  const choices = control?.kind === 'choice' ? control.choices : control?.kind === 'flag' ? ['true', 'false'] : [];
  return choices.map((label) => ({ label, kind: 'value' }));
}

function inside(control: Control, key: string): Control | undefined {
  if (control.kind === 'list') return inside(control.item, key);
  if (control.kind === 'pairs') return control.value;
  // A field path in the place of a setting, as in `convert`, takes what `to` would.
  const name = key.startsWith('/') ? 'to' : key;
  return control.kind === 'group' ? control.members.find((member) => member.name === name)?.control : undefined;
}

function memberItem({ name, required, control }: Member): Completion {
  const usual = control.default === undefined ? '' : `, by default ${control.default}`;
  const detail = `${control.kind === 'choice' ? control.choices.join(' | ') : control.kind}${required ? ', required' : usual}`;
  return { label: name, kind: 'setting', detail, description: control.description, snippet: `${name}: ` };
}

/** The text up to the stage that is being typed. */
function stagesAbove(lines: readonly string[]): string {
  const dash = lines.find((line) => /^\s*- /.test(line))?.indexOf('-');
  const start = lines.findLastIndex((line) => line.search(/\S/) === dash && line[dash] === '-');
  return lines.slice(0, start < 0 ? -1 : start).join('\n');
}

function laneItems(lines: readonly string[]): Completion[] {
  const stages = attempt(() => outlineOf(stagesAbove(lines))) ?? [];
  const items = (lanesOf: (lanes: readonly string[]) => readonly string[]): Completion[] =>
    stages.flatMap(({ name, key, lanes }) =>
      lanesOf(lanes).map((lane) => ({ label: labelOf(name, lane), kind: 'stage', detail: key })),
    );
  return [...items((lanes) => lanes), ...items((lanes) => (lanes.length > 0 ? ['errors'] : []))];
}

/** What the stages above make of the origin's first records, and then any path that the text has already. */
async function fieldItems(cursor: Cursor, lines: readonly string[], bench: Bench): Promise<Completion[]> {
  const sampled = await sampleFields({ ...cursor, text: stagesAbove(lines) }, bench);
  const found = new Map(
    [...sampled.values()].reverse().flatMap((fields) => fields.map(({ name, type }) => [name, type] as const)),
  );
  const written = [...cursor.text.matchAll(/(?<=^|[\s'"[,{])(\/[\p{L}_][\p{L}\d_]*)+(?![\p{L}\d_./])/gmu)]
    .filter(({ 0: path, index }) => cursor.offset < index || cursor.offset > index + path.length)
    .map(([path]) => path);
  return [...new Set([...found.keys(), ...written])].map((label) => ({
    label,
    kind: 'field',
    detail: found.get(label),
  }));
}

function parameterItems(text: string): Completion[] {
  const [, block = ''] = /^parameters:(.*(?:\r?\n[ \t].*)*)/m.exec(text) ?? [];
  return [...block.matchAll(/(?:^|[{,])\s*(\w+):/gm)].map(([, label = '']) => ({
    label,
    kind: 'value',
    detail: 'parameter',
  }));
}
