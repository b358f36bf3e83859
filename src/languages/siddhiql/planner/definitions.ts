import { isDeepStrictEqual } from 'node:util';
import type { StorePlan, TablePlan, TriggerPlan } from '../../../plan/app.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { type Field, messageOf, parseCron } from '../../../sdk/index.js';
import type {
  Annotation,
  Attribute,
  Name,
  StreamDefinition,
  TableDefinition,
  TriggerDefinition,
  WindowDefinition,
} from '../syntax/tree.js';
import { allowKeys, choiceOf, findAnnotation, findAnnotations } from './annotations.js';
import { declare, type Environment, requireNewName } from './environment.js';
import { columnRelation, fieldNamed } from './scope.js';
import { planWindow } from './windows.js';

function fieldsOf(attributes: readonly Attribute[]): Field[] {
  const names = new Set<string>();
  return mapAll(attributes, ({ name, type }) => {
    if (names.has(name.text)) refuse('duplicate-column', `Two attributes are named "${name.text}"`, name.span);
    names.add(name.text);
    return { name: name.text, type };
  });
}

/** A stream may be defined again, if its attributes are the same. */
function declareStream(
  env: Environment,
  name: Name,
  fields: readonly Field[],
  declared: boolean,
  faults: boolean,
): void {
  const other = env.declared.get(name.text);
  const earlier = other?.kind === 'stream' ? other.plan : undefined;
  if (!earlier) requireNewName(env, name);
  else if (!isDeepStrictEqual(earlier.fields, fields)) {
    refuse('duplicate-definition', `Stream ${name.text} is already defined, with other attributes`, name.span);
  }
  const faultStream = faults ? `!${name.text}` : earlier?.faultStream;
  declare(env, {
    kind: 'stream',
    plan: { name: name.text, fields, declared: declared || Boolean(earlier?.declared), faultStream },
  });
  if (!faultStream) return;
  const withError: Field[] = [...fields, { name: '_error', type: 'object' }];
  declare(env, {
    kind: 'stream',
    plan: { name: faultStream, fields: withError, declared: false, faultStream: undefined },
  });
}

export function defineStream(env: Environment, { name, attributes, annotations }: StreamDefinition): void {
  const onError = findAnnotation(annotations, 'onerror');
  if (onError) allowKeys(onError, ['action']);
  const faults = onError !== undefined && choiceOf(onError, 'action', ['log', 'stream']) === 'stream';
  const clash = faults && attributes.find((attribute) => attribute.name.text === '_error');
  if (clash) refuse('duplicate-column', 'The fault stream needs the name "_error" for itself', clash.name.span);
  declareStream(env, name, fieldsOf(attributes), true, faults);
}

export function defineTable(
  env: Environment,
  { name, attributes, annotations }: TableDefinition,
  storeOf: (table: TablePlan) => StorePlan | undefined,
): void {
  const fields = fieldsOf(attributes);
  const columnsIn = (annotation: Annotation): number[] => {
    if (annotation.elements.length === 0) {
      const hint = `Name one, as in: @${annotation.name}('${fields[0]?.name}').`;
      refuse('invalid-annotation', `@${annotation.name} names no column`, annotation.span, hint);
    }
    return mapAll(annotation.elements, ({ value }) => fieldNamed({ title: `Table ${name.text}`, fields }, value).index);
  };
  const key = findAnnotation(annotations, 'primarykey');
  const layout: TablePlan = {
    name: name.text,
    fields,
    primaryKey: [...new Set(key && columnsIn(key))],
    indexed: [...new Set(findAnnotations(annotations, 'index', 'indexby').flatMap(columnsIn))],
  };
  const store = storeOf(layout);
  const plan = store ? { ...layout, store } : layout;
  if (!isDeepStrictEqual(env.declared.get(name.text)?.plan, plan)) requireNewName(env, name);
  declare(env, { kind: 'table', plan });
}

export function defineWindow(env: Environment, { name, attributes, call, publishes, text }: WindowDefinition): void {
  requireNewName(env, name);
  const fields = fieldsOf(attributes);
  const window = planWindow(
    env,
    call,
    columnRelation({ title: `Window ${name.text}`, qualifiers: [name.text], fields }),
  );
  declare(env, { kind: 'window', plan: { name: name.text, text, fields, window, publishes } });
}

export function defineTrigger(
  env: Environment,
  { name, at }: TriggerDefinition,
  earlier: readonly TriggerPlan[],
): TriggerPlan {
  if (earlier.some((trigger) => trigger.name === name.text)) {
    refuse('duplicate-definition', `Trigger ${name.text} is already defined`, name.span, 'Choose another name.');
  }
  declareStream(env, name, [{ name: 'triggered_time', type: 'long' }], false, false);
  if (typeof at === 'number') return { name: name.text, at: { kind: 'every', period: at } };
  if (at.text.toLowerCase() === 'start') return { name: name.text, at: { kind: 'start' } };
  try {
    parseCron(at.text);
  } catch (error) {
    refuse(
      'invalid-schedule',
      messageOf(error),
      at.span,
      "A trigger fires at every 5 sec, at 'start', or at a cron schedule.",
    );
  }
  return { name: name.text, at: { kind: 'cron', schedule: at.text } };
}
