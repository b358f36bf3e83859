import { guessOrList } from '../../../catalog/suggest.js';
import { literal } from '../../../plan/expression.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { counted } from '../../../sdk/counted.js';
import type { Name } from '../../shared/token.js';
import { bindExpression } from '../expressions/bind.js';
import { cast } from '../expressions/conversions.js';
import { matchName } from '../names.js';
import type { Insert } from '../syntax/statement-tree.js';
import { type Context, scopeOf } from './context.js';
import type { InsertPlan, InsertTarget, SqlField } from './options.js';
import { project, typedIn } from './outputs.js';
import { bindQuery } from './queries.js';

/** The query gives the listed columns, or else all, and then each partition column that has no value yet. */
export function bindInsert(context: Context, insert: Insert, target: InsertTarget): InsertPlan {
  const { table, query } = insert;
  const columns = [...target.columns, ...target.partitionedBy];
  const statics = staticValues(context, insert, target);
  const open = columns.filter((field) => !statics.has(field));
  const listed = insert.columns ? fieldsNamed(insert.columns, open, `${table.text} has no column`) : target.columns;
  const given = [...listed, ...target.partitionedBy.filter((field) => !statics.has(field) && !listed.includes(field))];
  const { relation, outputs } = bindQuery(context, query, given);
  if (outputs.length !== given.length) {
    const hint = `It takes ${given.map(({ name }) => name).join(', ')}.`;
    refuse(
      'column-count',
      `${table.text} takes ${counted(given.length, 'column')} here, but gets ${outputs.length}`,
      query.span,
      hint,
    );
  }
  const values = mapAll(columns, (field) => {
    const output = outputs[given.indexOf(field)];
    const value = output
      ? cast(typedIn(output, query.span), field).value
      : literal(statics.get(field) ?? null, field.type);
    return { name: field.name, value };
  });
  const partition = new Map([...statics].map(([{ name }, value]) => [name, value]));
  return { relation: project(context.env, relation, values).relation, columns, partition };
}

function staticValues(context: Context, { table, partition }: Insert, target: InsertTarget): Map<SqlField, unknown> {
  const fields = fieldsNamed(
    partition.map(({ name }) => name),
    target.partitionedBy,
    `${table.text} has no partition column`,
  );
  const values = new Map<SqlField, unknown>();
  for (const [index, field] of fields.entries()) {
    const syntax = partition[index]?.value;
    if (!syntax) continue;
    const { value } = cast(bindExpression(scopeOf(context, 'PARTITION'), syntax), field);
    if (value.kind !== 'literal') refuse('constant-argument', "A partition's value must be a constant", syntax.span);
    values.set(field, value.value);
  }
  return values;
}

function fieldsNamed(names: readonly Name[], fields: readonly SqlField[], lacks: string): SqlField[] {
  const seen = new Set<SqlField>();
  return mapAll(names, ({ text, span }) => {
    const [field] = matchName(text, fields, ({ name }) => name);
    if (!field)
      refuse(
        'unknown-column',
        `${lacks} "${text}"`,
        span,
        guessOrList(
          text,
          fields.map(({ name }) => name),
          'It has',
        ),
      );
    if (seen.has(field)) refuse('duplicate-column', `"${text}" is named twice`, span);
    seen.add(field);
    return field;
  });
}
