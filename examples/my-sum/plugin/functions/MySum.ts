import { ArgumentError, aggregate, type Context, Decimal, describeValue } from 'millrace/sdk';

const NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

/** A time counts as its epoch milliseconds. Text that is no number is reported, and never counts as 0. */
function numberIn(value: unknown, field: string): number {
  if (typeof value === 'number' || typeof value === 'bigint' || Decimal.isDecimal(value)) return Number(value);
  if (value instanceof Date) return value.getTime();
  if (typeof value === 'string' && NUMBER.test(value)) return Number(value);
  throw new Error(`${field} is no number: ${describeValue(value)}`);
}

/** The `parameter` that an alias gives is a factor for the sum. */
function factorOf({ parameter = '1' }: Context): number {
  if (!NUMBER.test(parameter))
    throw new ArgumentError('parameter', `must be a number, not ${describeValue(parameter)}`);
  return Number(parameter);
}

export const MySum = aggregate({
  name: 'MySum',
  description: 'The sum of numbers, of text that spells them, or of times.',
  params: { value: 'any' },
  returns: 'double',
  examples: [
    { rows: [[10], [15], [5]], result: 30 },
    { rows: [['10'], ['15'], [null], ['5']], result: 30 },
  ],
  setup(ctx) {
    const describe = ({ name, index, type }: Context['inputs'][number]) => `${name} (field ${index}, ${type})`;
    const input = ctx.args[0]?.field;
    const from = `${input ? describe(input) : 'an expression'} of ${ctx.inputs.map(({ name }) => name).join(', ')}`;
    ctx.log.debug(`${ctx.name} sums ${from} into ${ctx.outputs.map(describe).join()}, times ${factorOf(ctx)}`);
  },
  init: (ctx) => ({ sum: 0, factor: factorOf(ctx), field: ctx.args[0]?.field?.name ?? 'the value' }),
  add(state, value) {
    state.sum += numberIn(value, state.field);
  },
  merge(state, later) {
    state.sum += later.sum;
  },
  result: ({ sum, factor }) => sum * factor,
});
