import { isDeepStrictEqual } from 'node:util';
import { ERROR_FIELDS } from '../../../plan/app.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import { type Field, type Type, unreachable } from '../../../sdk/index.js';
import type { Name } from '../../shared/token.js';
import { requireFieldName } from '../../sql/syntax/types.js';
import { TYPES } from '../syntax/definitions.js';
import type { CreateStream, Schema, Statement, TypeSyntax } from '../syntax/tree.js';
import type { AppBuilder } from './app.js';
import { planInto } from './queries.js';
import { columnsOf, planChange, planInsert } from './tables.js';

/** Schemas that each name the one before twice would double in size without end. */
const MAX_TYPE_LENGTH = 10_000;

export function planStatement(app: AppBuilder, statement: Statement): void {
  app.errorInto = statement.errorInto && errorStream(app, statement, statement.errorInto);
  switch (statement.kind) {
    case 'stream':
      createStream(app, statement);
      break;
    case 'schema':
      app.define('schema', statement.name, { fields: fieldsOf(app, statement.schema) });
      break;
    case 'window':
      app.define('window', statement.name, statement);
      break;
    case 'table': {
      const table = { name: statement.name.text, fields: fieldsOf(app, statement.schema), indexed: [] };
      const plan = { ...table, primaryKey: columnsOf(table, statement.primaryKey) };
      app.define('table', statement.name, { plan });
      break;
    }
    case 'index': {
      const table = app.lookUp('table', statement.table);
      const indexed = new Set([...table.plan.indexed, ...columnsOf(table.plan, statement.columns)]);
      table.plan = { ...table.plan, indexed: [...indexed] };
      app.define('index', statement.name, {});
      break;
    }
    case 'into':
      planInto(app, statement.query, statement.target);
      break;
    case 'insert':
      planInsert(app, statement);
      break;
    case 'change':
      planChange(app, statement);
      break;
    default:
      unreachable(statement);
  }
}

function errorStream(app: AppBuilder, statement: Statement, name: Name): string {
  const { text, span } = name;
  if (statement.kind !== 'change' && !('query' in statement && statement.query))
    refuse('invalid-target', 'This statement handles no tuples, so it has no errors', span);
  const stream = app.lookUp('stream', name);
  stream.fields ??= ERROR_FIELDS;
  if (isDeepStrictEqual(stream.fields, ERROR_FIELDS)) return text;
  refuse('invalid-target', `${text} has other fields than an error`, span, 'Create a stream with no schema for them.');
}

function createStream(app: AppBuilder, { name, role, schema, query }: CreateStream): void {
  const fields = schema === 'error' ? ERROR_FIELDS : schema && fieldsOf(app, schema);
  app.define('stream', name, { name, role, fields });
  if (schema === 'error' && role === 'input') {
    if (app.catchAll) refuse('duplicate-definition', `${app.catchAll} is already the ERROR INPUT STREAM`, name.span);
    app.catchAll = name.text;
  }
  if (query) planInto(app, query, name);
}

function fieldsOf(app: AppBuilder, schema: Schema): readonly Field[] {
  if (schema.kind === 'named') {
    const hint = `The types are ${[...TYPES.keys()].join(', ')}, list(…), and schemas that are defined earlier.`;
    return app.lookUp('schema', schema.name, hint).fields;
  }
  const seen = new Set<string>();
  return mapAll(schema.fields, ({ name, type: written }) => {
    const { text, span } = name;
    if (seen.has(text)) refuse('duplicate-field', `Two fields are named "${text}"`, span);
    seen.add(text);
    const type = typeOf(app, written, name);
    if (type.length > MAX_TYPE_LENGTH) refuse('limit', `The type of ${text} has too many nested fields`, span);
    return { name: text, type };
  });
}

function typeOf(app: AppBuilder, syntax: TypeSyntax, owner: Name): Type {
  if (syntax.kind === 'simple') return syntax.type;
  if (syntax.kind === 'list') return `array<${typeOf(app, syntax.element, owner)}>`;
  const fields = fieldsOf(app, syntax);
  for (const { name } of fields) requireFieldName({ text: name, span: owner.span });
  return `struct<${fields.map(({ name, type }) => `${name}:${type}`).join()}>`;
}
