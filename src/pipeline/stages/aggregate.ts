import type { Catalog, Entry } from '../../catalog/catalog.js';
import { didYouMean } from '../../catalog/suggest.js';
import { ValueReader } from '../../connectors/values/read.js';
import type { App } from '../../engine/api.js';
import { fieldMaker } from '../../languages/el/planner/coerce.js';
import { copyValue, type FieldPath, PipelineRecord, plainValue, type Value } from '../../library/el/record/index.js';
import { CompileError } from '../../plan/compile-error.js';
import { refuse } from '../../plan/problems.js';
import type { ErrorRecord } from '../../runtime/error-record.js';
import { type Aggregate, isSupplied, messageOf, parseType, type Type, ValueError } from '../../sdk/index.js';
import { fieldPath, group, listOf, text, type ValueOf } from '../settings/index.js';
import { type Processor, type StageContext, stage } from '../stage.js';
import { putDeep, spell } from './fields.js';

const callee = text.map((name, { catalog }, { span }) => {
  const overloads = catalog.find(['aggregate'], name);
  if (overloads.length > 0) return overloads;
  return refuse(
    'unknown-function',
    `There is no aggregate "${name}"`,
    span,
    didYouMean(name, catalog.names(['aggregate'])),
  );
});

const settings = group({
  function: callee.about('The name of a built-in aggregate, or of your own.'),
  input: fieldPath.optional().about('The field to aggregate. Leave it out for count.'),
  type: text
    .map(parseType)
    .optional()
    .about('What to read the input as. The default is what the aggregate takes, or double.'),
  output: fieldPath.about('The field that gets the result.'),
  parameter: text.optional().about('What the aggregate gets as ctx.parameter.'),
  window: text.optional().about('Such as length(10) or timeBatch(1 min). The default is all records so far.'),
  groupBy: listOf(fieldPath).or([]),
}).map((given, { catalog, options }) => ({ ...given, catalog, logger: options.logger }));

type Settings = ValueOf<typeof settings>;

/** The stage is a query of its own, so that each aggregate works in each window just as it does in an app. */
export const aggregate = stage({
  key: 'aggregate',
  description: "Aggregates a field over a window. Each result is a new record, of the group's fields and the output.",
  settings,
  async build(given, ctx) {
    const type = given.type ?? usualType(given.function);
    const app = await compileQuery(given, type, ctx);
    const processor = processorFor(app, given, type, ctx);
    await app.start();
    return processor;
  },
});

function usualType(overloads: readonly Entry<Aggregate>[]): Type {
  const types = overloads.flatMap(
    ({ definition }) => definition.parameters.find((each) => !isSupplied(each))?.type ?? [],
  );
  const [first = 'any'] = types;
  if (types.includes('double') || first === 'number') return 'double';
  return first === 'bigint' || first === 'whole' ? 'long' : first;
}

/** An aggregate may ask what its fields are called, so the query's attributes take the last names of their paths. */
function attributeFor(path: FieldPath): string {
  return `\`${String(path.last ?? 'value').replace(/[`$\r\n]/g, '_') || 'value'}\``;
}

async function compileQuery(given: Settings, type: Type, { clock }: StageContext): Promise<App> {
  const { function: overloads, input, output, parameter, window, groupBy, logger } = given;
  if (window !== undefined && !/^[\w:]+\s*\([^;]*\)\s*$/.test(window))
    throw new ValueError(`a window looks like length(10) or timeBatch(1 min), not "${window}"`);
  const name = overloads[0]?.name ?? '';
  const catalog: Catalog =
    parameter === undefined ? given.catalog : given.catalog.with(overloads.map((entry) => ({ ...entry, parameter })));
  const keys = groupBy.map((_, index) => `\`#${index}\``);
  const attributes = [`${input ? attributeFor(input) : 'value'} ${type}`, ...keys.map((key) => `${key} any`)];
  const call = `${name.replace(/[^:]+/g, '`$&`')}(${input ? attributeFor(input) : ''})`;
  const query = `define stream Records (${attributes.join(', ')});
    from Records${window === undefined ? '' : `#window.${window}`}
    select ${[`${call} as ${attributeFor(output)}`, ...keys].join(', ')}
    ${keys.length > 0 ? `group by ${keys.join(', ')}` : ''}
    insert into Results;`;
  try {
    return await (await import('../../engine/compile.js')).compile(query, { catalog, clock, logger });
  } catch (error) {
    const [first] = error instanceof CompileError ? error.diagnostics : [];
    throw first ? new ValueError([first.message, first.hint].filter(Boolean).join('. ')) : error;
  }
}

function processorFor(app: App, { input, output, groupBy }: Settings, type: Type, ctx: StageContext): Processor {
  const { emit } = ctx;
  const records = app.input('Records');
  const convert = new ValueReader({}).json(type);
  const columns = app
    .schema('Results')
    .map(({ name, type }, index) => ({ name, path: groupBy[index - 1] ?? output, make: fieldMaker(type) }));
  const fields = [...columns.slice(1), ...columns.slice(0, 1)];
  const later = ctx.hold();
  let outcomes: (Record<string, unknown> | ErrorRecord[])[] | undefined;

  function deliver(outcome: Record<string, unknown> | ErrorRecord[]): void {
    if (Array.isArray(outcome)) throw new Error(outcome[0]?.message, { cause: outcome[0]?.cause });
    const record = new PipelineRecord(new Map());
    for (const { name, path, make } of fields) putDeep(record, path, copyValue(make(outcome[name] as never)));
    emit(record);
  }
  // What later stages throw must not pass through the query, which would take it for a listener's fault.
  const take = (outcome: Record<string, unknown> | ErrorRecord[]): void =>
    outcomes ? void outcomes.push(outcome) : later(() => deliver(outcome));
  function collecting(work: () => void): void {
    const collected: NonNullable<typeof outcomes> = [];
    outcomes = collected;
    try {
      work();
    } finally {
      outcomes = undefined;
    }
    for (const outcome of collected.sort((a, b) => Number(Array.isArray(a)) - Number(Array.isArray(b))))
      deliver(outcome);
  }
  app.on('Results', take);
  app.onError((record) => take([record]));

  const valueAt = (path: FieldPath, record: PipelineRecord): unknown => plainValue((path.get(record) ?? null) as Value);
  function argumentOf(record: PipelineRecord): unknown {
    try {
      return input ? convert(valueAt(input, record)) : null;
    } catch (error) {
      throw new ValueError(`${input && spell(input)}: ${messageOf(error)}`);
    }
  }
  return {
    process(record) {
      const values = [argumentOf(record), ...groupBy.map((path) => valueAt(path, record))];
      collecting(() => records.sendValues(values));
    },
    end: () => collecting(() => app.flush()),
    release: () => void app.stop().catch(() => {}),
  };
}
