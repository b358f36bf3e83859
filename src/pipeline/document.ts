// The layout of a pipeline file.

import { didYouMean, listed } from '../catalog/suggest.js';
import type { Span } from '../plan/diagnostic.js';
import { refuse } from '../plan/problems.js';
import { ValueError } from '../sdk/index.js';
import { DESTINATIONS, ORIGINS } from './ends.js';
import { rule } from './rules.js';
import {
  condition,
  fieldPath,
  group,
  listOf,
  literal,
  oneOf,
  pairsOf,
  type ValueOf,
  verbatim,
} from './settings/index.js';
import { asMap, type JsonSchema, objectSchema, Shape } from './settings/shape.js';
import { processors } from './stages/index.js';

/** Records go from stage to stage by calls, and the stack would not hold many more. */
const MOST_STAGES = 500;

const NAME = /^[\p{L}\p{N}_-]+$/u;

const plain = verbatim.map(({ text }) => text);

export const common = {
  name: plain
    .map((name) => {
      if (NAME.test(name)) return name;
      throw new ValueError('a name has only letters, digits, "-" and "_"');
    })
    .optional()
    .about('What "from", rules and messages call this stage. The default is its kind.'),
  from: listOf(verbatim).optional().about('The stages or lanes that it reads. The default is the stage above.'),
  required: listOf(fieldPath).or([]).about('Fields that a record must have.'),
  preconditions: listOf(condition()).or([]).about('Conditions that a record must meet.'),
  onError: oneOf(['report', 'discard', 'stop']).or('report'),
};

export const KINDS: Readonly<Record<string, Shape<unknown>>> = {
  ...ORIGINS,
  ...Object.fromEntries(processors.map(({ key, settings, description }) => [key, settings.about(description)])),
  ...DESTINATIONS,
};

export type StageEntry = ValueOf<ReturnType<typeof group<typeof common>>> & {
  readonly key: string;
  readonly settings: unknown;
  readonly span: Span;
};

const stageSchema: JsonSchema = {
  anyOf: Object.entries(KINDS).map(([key, settings]) => objectSchema({ [key]: settings, ...common })),
};

export const stageEntry = new Shape<StageEntry>(stageSchema, async (node, reading) => {
  const keys = asMap(node, '"- set: …"').entries.map(([key]) => key);
  const [kind, second] = keys.filter(({ text }) => Object.hasOwn(KINDS, text));
  if (!kind) {
    const { text, span } = keys.find((key) => !Object.hasOwn(common, key.text)) ?? { text: '', span: node.span };
    const hint = didYouMean(text, Object.keys(KINDS)) ?? `The stages are ${Object.keys(KINDS).join(', ')}.`;
    return refuse('unknown-stage', text ? `There is no stage "${text}"` : 'This does not say what to do', span, hint);
  }
  if (second)
    refuse(
      'invalid-stage',
      `This stage is both ${listed([kind.text, second.text])}`,
      second.span,
      'Start each stage with "- ".',
    );
  const values = await group({ ...common, [kind.text]: KINDS[kind.text] as Shape<unknown> }).read(node, reading);
  return { ...values, key: kind.text, settings: Reflect.get(values, kind.text), span: kind.span } as StageEntry;
});

const stages = new Shape({ type: 'array', items: stageSchema, minItems: 1 }, (node, reading) => {
  if (node.kind !== 'list' || node.items.length === 0)
    refuse('invalid-setting', 'Expected a list, with "- " before each stage', node.span);
  if (node.items.length > MOST_STAGES) refuse('limit', `A pipeline has at most ${MOST_STAGES} stages`, node.span);
  return listOf(stageEntry).read(node, reading);
});

export const parameters = pairsOf(verbatim, literal)
  .or([])
  .about('Defaults for ${NAME}. One that is blank must be given.');

export const pipelineDocument = group({
  stages,
  $schema: plain.optional(),
  version: oneOf(['1']).optional().about('The version of this format.'),
  title: plain.optional(),
  description: plain.optional(),
  parameters,
  errorRecords: oneOf(['original', 'stage'])
    .or('original')
    .about('Whether an error record is as the origin made it, or as it stood in the stage.'),
  rules: listOf(rule).or([]),
});

/** Editors read this from `pipeline.schema.json`, which the build writes. */
export function pipelineSchema(): JsonSchema {
  const { properties } = pipelineDocument.schema as { properties: JsonSchema };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Millrace pipeline',
    ...pipelineDocument.schema,
    properties: { ...properties, version: { description: 'The version of this format.', enum: [1, '1'] } },
  };
}
