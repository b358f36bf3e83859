import { js } from '../../codegen/code.js';
import { COLUMNS } from '../../languages/el/index.js';
import { pathOf } from '../../library/el/reading.js';
import { PipelineRecord, type Value } from '../../library/el/record/index.js';
import type { Scope } from '../../library/el/scope.js';
import { CompileError } from '../../plan/compile-error.js';
import { nodesOf } from '../../plan/expression.js';
import { Refusal } from '../../plan/problems.js';
import { CallError } from '../../runtime/errors/failure.js';
import { describeValue, ValueError } from '../../sdk/index.js';
import { catalogFor } from '../catalog.js';
import { failureAt } from '../failure.js';
import type { Expression, ExpressionOptions, RecordHeader } from './api.js';
import { Compiler, generate } from './compiler.js';

export async function compileExpression(text: string, options: ExpressionOptions): Promise<Expression> {
  if (typeof text !== 'string') throw new TypeError(`expression takes a text, not ${describeValue(text)}`);
  const source = { name: options.file ?? 'expression', text };
  const compiler = new Compiler({ ...options, catalog: catalogFor(options) });
  const ready = await compiler.prepare(text, 'plain', { reads: 'field' }).catch((error) => {
    throw error instanceof Refusal ? new CompileError(source, error.diagnostics) : error;
  });
  const { module } = ready.build;
  // Most expressions read only fields, and need no record around them.
  const needsRecord = nodesOf(ready.plan.value).some((node) => node === COLUMNS.record || node === COLUMNS.scope);
  const fail = (error: unknown, input: unknown) =>
    failureAt(
      source,
      error,
      input,
      error instanceof CallError ? { ...error.call, name: error.call.site.name } : undefined,
    );
  const evaluate = generate<Expression['evaluate']>(
    ready,
    [js`root = null`, js`header`],
    (result) => js`try {
    ${needsRecord && js`const record = ${module.bind(recordOf)}(root, header), scope = ${module.bind(scopeOf)}(record, header);`}
    ${result}
  } catch (error) {
    throw ${module.bind(fail)}(error, root);
  }`,
  );
  return { type: ready.plan.type, evaluate };
}

function recordOf(value: Value, header: RecordHeader | undefined): PipelineRecord {
  const record = new PipelineRecord(value, header?.id);
  if (!header) return record;
  for (const [name, text] of Object.entries(header.attributes ?? {})) record.setAttribute(name, String(text));
  for (const [path, attributes] of Object.entries(header.fieldAttributes ?? {}))
    for (const [name, text] of Object.entries(attributes)) record.setFieldAttribute(pathOf(path), name, String(text));
  return record;
}

function scopeOf(record: PipelineRecord, header: RecordHeader | undefined): Scope {
  if (header?.field === undefined) return {};
  const path = pathOf(header.field);
  const value = path.get(record);
  if (value === undefined) throw new ValueError(`the record has no field ${describeValue(header.field)} to visit`);
  return { field: { path, value } };
}
