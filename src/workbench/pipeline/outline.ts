// A pipeline's stages and their wiring, read from its YAML alone, so that one with errors still has a shape.
import { entryOf, isBlank, parseWritten, type Written, type WrittenMap } from '../../pipeline/settings/written.js';
import { processors } from '../../pipeline/stages/index.js';
import { freeName } from '../../pipeline/wiring.js';
import { formOf, formValue, isKind, roleOf } from './forms.js';

export interface StageOutline {
  readonly name: string;
  /** As it is written, even if there is no such kind. */
  readonly key: string;
  /** The labels of the lanes that it reads. */
  readonly inputs: readonly string[];
  readonly lanes: readonly string[];
  /** Its place under `stages:`, and what is written there. Both are absent for standard input and output. */
  readonly index: number | undefined;
  readonly written: Written | undefined;
  readonly settings: Written;
}

const STANDARD = parseWritten("'-'");
const BLANK = parseWritten('');

export const labelOf = (stage: string, lane = ''): string => (lane === '' ? stage : `${stage}.${lane}`);

export function splitLabel(label: string): { stage: string; lane: string } {
  const [stage = '', ...lane] = label.split('.');
  return { stage, lane: lane.join('.') };
}

export function textOf(node: Written | undefined, key: string): string | undefined {
  const value = entryOf(node, key)?.[1];
  return value?.kind === 'scalar' && !isBlank(value) ? value.text : undefined;
}

/** Throws a `Refusal` if the text is not YAML. */
export function outlineOf(text: string): StageOutline[] {
  const list = entryOf(parseWritten(text), 'stages')?.[1];
  const items = (list?.kind === 'list' ? list.items : []).map((written, index) => ({
    ...kindOf(written),
    written,
    index,
  }));
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return [];
  const standard = (key: string) => [{ key, settings: STANDARD, written: undefined, index: undefined }];
  const all = [
    ...(roleOf(first.key) === 'origin' ? [] : standard('read')),
    ...items,
    ...(roleOf(last.key) === 'destination' ? [] : standard('write')),
  ];

  const taken = new Set(items.flatMap(({ written }) => textOf(written, 'name') ?? []));
  const stages: StageOutline[] = [];
  for (const each of all) {
    const above = stages.at(-1);
    const inputs = writtenInputs(each.written) ?? (above?.lanes.includes('') ? [above.name] : []);
    const name = textOf(each.written, 'name') ?? freeName(each.key, taken);
    stages.push({ ...each, name, inputs, lanes: lanesOf(each.key, each.settings) });
  }
  return stages;
}

function kindOf(written: Written): { key: string; settings: Written } {
  const entries: WrittenMap['entries'] = written.kind === 'map' ? written.entries : [];
  const [key, settings = BLANK] = entries.find(([{ text }]) => isKind(text)) ?? entries.at(-1) ?? [];
  return { key: key?.text ?? 'stage', settings };
}

export function writtenInputs(written: Written | undefined): string[] | undefined {
  const from = entryOf(written, 'from')?.[1];
  if (!from || isBlank(from)) return undefined;
  return (from.kind === 'list' ? from.items : [from]).flatMap((each) => (each.kind === 'scalar' ? each.text : []));
}

/** Lanes depend only on the names in a setting, which a form's value has too. */
function lanesOf(key: string, settings: Written): readonly string[] {
  if (roleOf(key) === 'destination') return [];
  return processors.find((kind) => kind.key === key)?.lanes?.(formValue(formOf(key), settings)) ?? [''];
}
