import { ERROR_LANE } from '../../pipeline/running-stage.js';
import { entryOf, isBlank, type Written } from '../../pipeline/settings/written.js';
import { isExport } from '../../pipeline/streamsets/export.js';
import { shortened } from '../../sdk/shortened.js';
import type { Counter, Diagram, DiagramEdge, DiagramNode, Draft, Field, StageDetails } from '../api.js';
import { COMMON, formOf, formValue, isKind, roleOf } from '../pipeline/forms.js';
import { outlineOf, type StageOutline, splitLabel } from '../pipeline/outline.js';

const LONGEST_SUMMARY = 60;

export async function pipelineDiagram(
  draft: Draft,
  fields: ReadonlyMap<string, readonly Field[]>,
): Promise<Omit<Diagram, 'problems'>> {
  const source = { name: draft.path, text: draft.text };
  const imported =
    isExport(draft.text) && (await import('../../pipeline/streamsets/index.js')).importPipeline(source).yaml;
  const stages = outlineOf(imported || draft.text);
  const nodes = stages.map((stage) => nodeOf(stage, fields.get(stage.name) ?? [], !imported));
  const edges = stages.flatMap((reader) =>
    reader.inputs.flatMap((label): DiagramEdge | [] => {
      const { stage: from, lane } = splitLabel(label);
      const owner = stages.find(({ name }) => name === from);
      if (!owner || !(owner.lanes.includes(lane) || lane === ERROR_LANE)) return [];
      return { id: `${label}→${reader.name}`, from, to: reader.name, lane, counter: counterOf(owner, lane, reader) };
    }),
  );
  return { nodes, edges };
}

function counterOf(owner: StageOutline, lane: string, reader: StageOutline): Counter | undefined {
  if (reader.inputs.length === 1) return { of: 'stages', name: reader.name, figure: 'count' };
  if (lane === ERROR_LANE) return { of: 'stages', name: owner.name, figure: 'errors' };
  return owner.lanes.length === 1 ? { of: 'stages', name: owner.name, figure: 'emitted' } : undefined;
}

function nodeOf(stage: StageOutline, fields: readonly Field[], hasPlace: boolean): DiagramNode {
  const { name, key, written, settings } = stage;
  const summary = summaryOf(settings).replace(/\s+/g, ' ');
  const standard = `standard ${key === 'read' ? 'input' : 'output'}`;
  return {
    id: name,
    kind: roleOf(key),
    label: name,
    summary: summary === '-' ? standard : shortened(summary, LONGEST_SUMMARY),
    span: hasPlace ? written?.span : undefined,
    fields,
    ...(isKind(key) && { stage: detailsOf(stage) }),
  };
}

function detailsOf({ key, lanes, written, settings }: StageOutline): StageDetails {
  const form = formOf(key, settings);
  const common = COMMON.flatMap(({ name, control }) => {
    const value = entryOf(written, name)?.[1];
    return value && !isBlank(value) ? [[name, formValue(control, value)]] : [];
  });
  return { key, lanes, form, settings: formValue(form, settings), common: Object.fromEntries(common) };
}

/** Field paths if it has them as keys, and otherwise its first setting. A connector's options may hold secrets. */
function summaryOf(node: Written): string {
  if (node.kind === 'scalar') return node.value === true ? '' : node.text;
  if (node.kind === 'list') return node.items.map(summaryOf).join(', ');
  const paths = node.entries.map(([key]) => key.text).filter((key) => key.startsWith('/'));
  const [, first] = node.entries.find(([key]) => key.text !== 'options') ?? [];
  return paths.length > 0 ? paths.join(', ') : first ? summaryOf(first) : '';
}
