import type { Entry } from '../../catalog/catalog.js';
import { writtenParameters } from '../../catalog/catalog.js';
import { codePrintOf } from '../../catalog/code-print.js';
import { didYouMean } from '../../catalog/suggest.js';
import { ValueReader } from '../../connectors/values/read.js';
import { fieldMaker } from '../../languages/el/planner/coerce.js';
import { copyValue, type FieldPath, PipelineRecord, plainValue } from '../../library/el/record/index.js';
import { refuse } from '../../plan/problems.js';
import { type Aggregate, isNumeric, messageOf, parseType, type Type, ValueError } from '../../sdk/index.js';
import { fieldPath, group, listOf, targetPath, text, type ValueOf } from '../settings/index.js';
import { LateError, type Processor, type StageContext, stage } from '../stage.js';
import type { StageQuery } from './aggregate-query.js';
import { numeralIn } from './conversions.js';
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
  input: listOf(fieldPath).or([]).about('The field to aggregate, or one for each argument. Leave it out for count.'),
  type: listOf(text.map(parseType))
    .or([])
    .about('What to read each input as. The default is what the aggregate takes, or double.'),
  output: targetPath.about('The field that gets the result.'),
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
    const { function: overloads, parameter, logger } = given;
    const inputs = inputsOf(given);
    const text = queryText(given, inputs);
    const catalog =
      parameter === undefined ? given.catalog : given.catalog.with(overloads.map((entry) => ({ ...entry, parameter })));
    const query = await (await import('./aggregate-query.js')).StageQuery.of(text, {
      catalog,
      logger,
      clock: ctx.clock,
    });
    const paths = [...inputs.map(({ path }) => path), ...given.groupBy].map((path) => path?.text);
    const signature = JSON.stringify([text, paths, parameter, overloads.map(codePrintOf)]);
    return {
      ...processorFor(query, given, inputs, ctx),
      state: { signature, save: () => query.save(), load: (bytes: Uint8Array) => query.load(bytes) },
    };
  },
});

/** An attribute of the query's stream. */
interface Input {
  readonly path: FieldPath | undefined;
  readonly attribute: string;
  readonly type: Type;
}

/** A stream needs an attribute, so with no input there is one that stays null. */
function inputsOf({ function: overloads, input, type }: Settings): Input[] {
  const names = input.map(attributeFor);
  return (input.length > 0 ? input : [undefined]).map((path, index) => {
    const name = names[index] ?? 'value';
    const isTaken = names.slice(0, index).includes(name);
    return { path, attribute: isTaken ? `\`#input${index}\`` : name, type: type[index] ?? usualType(overloads, index) };
  });
}

function usualType(overloads: readonly Entry<Aggregate>[], index: number): Type {
  const types = overloads.flatMap((entry) => writtenParameters(entry.definition)[index]?.type ?? []);
  const [first = 'any'] = types;
  if (types.includes('double') || first === 'number') return 'double';
  return first === 'bigint' || first === 'whole' ? 'long' : first;
}

/** An aggregate may ask what its fields are called, so the query's attributes take the last names of their paths. */
function attributeFor(path: FieldPath): string {
  return `\`${String(path.last ?? 'value').replace(/[`$\r\n]/g, '_') || 'value'}\``;
}

function queryText({ function: [entry], output, window, groupBy }: Settings, inputs: readonly Input[]): string {
  if (window !== undefined && !/^[\w:]+\s*\([^;]*\)\s*$/.test(window))
    throw new ValueError(`a window looks like length(10) or timeBatch(1 min), not "${window}"`);
  const keys = groupBy.map((_, index) => `\`#${index}\``);
  const attributes = [
    ...inputs.map(({ attribute, type }) => `${attribute} ${type}`),
    ...keys.map((key) => `${key} any`),
  ];
  const args = inputs.flatMap(({ path, attribute }) => (path ? attribute : []));
  const call = `${entry?.name.replace(/[^:]+/g, '`$&`')}(${args.join(', ')})`;
  return [
    `define stream Records (${attributes.join(', ')});`,
    `from Records${window === undefined ? '' : `#window.${window.trim()}`}`,
    `select ${[`${call} as ${attributeFor(output)}`, ...keys].join(', ')}`,
    keys.length > 0 ? `group by ${keys.join(', ')}` : '',
    'insert into Results;',
  ].join('\n');
}

function processorFor(
  query: StageQuery,
  { output, groupBy }: Settings,
  inputs: readonly Input[],
  ctx: StageContext,
): Processor {
  const { emit } = ctx;
  const columns = query.columns.map(({ name, type }, index) => ({
    name,
    path: groupBy[index - 1] ?? output,
    make: fieldMaker(type),
  }));
  const fields = [...columns.slice(1), ...columns.slice(0, 1)];
  const later = ctx.hold();
  /** Present while the query works on a record, or on the end of the input. Anything else is a timer's doing. */
  let turn: { readonly results: PipelineRecord[]; readonly errors: Error[] } | undefined;

  query.listen(
    (event) => {
      const record = new PipelineRecord({});
      for (const { name, path, make } of fields) putDeep(record, path, copyValue(make(event[name] as never)));
      if (turn) turn.results.push(record);
      else later(() => emit(record));
    },
    ({ message, cause }) => {
      if (turn) turn.errors.push(new LateError(message, { cause }));
      else later(failing(new Error(message, { cause })));
    },
  );

  /** Results go on afterwards, so that the query does not take what a later stage throws for its own fault. */
  function inTurn(work: () => void): void {
    const own: NonNullable<typeof turn> = { results: [], errors: [] };
    turn = own;
    try {
      work();
    } finally {
      turn = undefined;
    }
    for (const record of own.results) emit(record);
    for (const error of own.errors.slice(1)) later(failing(error));
    if (own.errors[0]) throw own.errors[0];
  }

  const valueAt = (path: FieldPath, record: PipelineRecord): unknown => plainValue(path.get(record) ?? null);
  const readers = inputs.map(({ path, type }) => {
    const convert = new ValueReader({}).json(type);
    const isNumber = isNumeric(type);
    return (record: PipelineRecord): unknown => {
      if (!path) return null;
      try {
        const value = valueAt(path, record);
        const isFigure = isNumber && typeof value === 'string' && /\d/.test(value);
        return convert(isFigure && record.decimalCommas === 'used' ? numeralIn('used', value) : value);
      } catch (error) {
        throw new ValueError(`${spell(path)}: ${messageOf(error)}`);
      }
    };
  });
  return {
    process(record) {
      const values = [...readers.map((read) => read(record)), ...groupBy.map((path) => valueAt(path, record))];
      inTurn(() => query.send(values));
    },
    end: () => inTurn(() => query.flush()),
    release: () => query.release(),
  };
}

function failing(error: Error): () => never {
  return () => {
    throw error;
  };
}
