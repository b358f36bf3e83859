import {
  copyValue,
  type FieldPath,
  type PipelineRecord,
  typed,
  typeOf,
  type Value,
} from '../../library/el/record/index.js';
import type { Scope } from '../../library/el/scope.js';
import { expression, fieldPath, fieldPattern, group, pairsOf, text } from '../settings/index.js';
import { editor, RecordError } from '../stage.js';
import { put, spell } from './fields.js';

const attributes = pairsOf(text, expression('string'));

const targetPattern = fieldPattern.map((pattern, { fieldNames }) => {
  if (pattern.exact) fieldNames.noteMade(pattern.exact);
  return pattern;
});

export const set = editor({
  key: 'set',
  description: 'Sets fields, header attributes and field attributes, in that order. Each sees those before it.',
  errorCode: 'EXPR_03',
  settings: group(
    {
      fields: pairsOf(targetPattern, expression('field')).or([]),
      attributes: attributes.or([]),
      fieldAttributes: pairsOf(fieldPath, attributes).or([]),
    },
    'fields',
  ),
  edit({ fields, attributes: header, fieldAttributes }, { clock }) {
    const ofFields = fieldAttributes.flatMap(([path, pairs]) => pairs.map(([name, value]) => ({ path, name, value })));
    const readsTime =
      [...fields, ...header].some(([, value]) => value.readsTime) || ofFields.some(({ value }) => value.readsTime);
    const assignments = fields.map(([target, value]) => ({ target, evaluate: value.evaluate }));
    const scope: Scope = {};
    return (record) => {
      if (readsTime) scope.time = clock.now();
      for (const { target, evaluate } of assignments) {
        const value = evaluate(record, scope);
        if (target.exact) assign(record, target.exact, value);
        else for (const { path } of target.find(record)) assign(record, path, copyValue(value));
      }
      for (const [name, value] of header) record.setAttribute(name, value.evaluate(record, scope));
      for (const { path, name, value } of ofFields) {
        if (path.get(record) === undefined)
          throw new RecordError('EXPR_05', `cannot set the attribute ${name}: the record has no field ${spell(path)}`);
        record.setFieldAttribute(path, name, value.evaluate(record, scope));
      }
    };
  },
});

/** Null keeps the type of the field that it replaces. */
export function assign(record: PipelineRecord, path: FieldPath, value: Value): void {
  put(record, path, value ?? typed(typeOf(path.get(record) ?? null), null));
}
