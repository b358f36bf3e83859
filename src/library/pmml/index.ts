import { type CallSite, type Columns, type Definition, scalar, table } from '../../sdk/index.js';
import { refuseConstants } from './binding.js';
import { scorerOf, scoringOf } from './loading.js';

const TYPES = { string: 'string', integer: 'int', float: 'float', double: 'double', boolean: 'bool' } as const;

function columnsOf(site: CallSite): Columns {
  refuseConstants(site);
  const { outputs, target } = scorerOf(site);
  return Object.fromEntries((outputs.length > 0 ? outputs : [target]).map(({ name, type }) => [name, TYPES[type]]));
}

const predict = table({
  name: 'pmml:predict',
  description:
    "Scores each row with the PMML file at `path`, and appends the model's outputs, or else its target. The `inputs`, " +
    "or all attributes if none is listed, match the model's fields by name; listed ones may also match by order.",
  params: { row: 'supplied attributes', path: 'const string', '...inputs': 'any?' },
  columns: columnsOf,
  setup(site) {
    const scorer = scorerOf(site);
    const score = scoringOf(site, scorer);
    const getters = Object.keys(columnsOf(site)).map((name) => scorer.outputs.find((each) => each.name === name)?.get);
    return {
      process(ctx, row, _path, ...inputs) {
        const predicted = score(row, inputs);
        ctx.emit(...getters.map((get) => (get ? get() : predicted)));
      },
    };
  },
});

const score = scalar({
  name: 'pmml:score',
  description:
    "The value that the PMML file at `path` predicts. The `inputs` match the model's fields by name, or else by order.",
  params: { path: 'const string', '...inputs': 'any?' },
  returns: (site) => TYPES[scorerOf(site).target.type],
  setup(site) {
    const score = scoringOf({ ...site, inputs: [] }, scorerOf(site));
    return (_path, ...inputs) => score([], inputs);
  },
});

export const library: Definition[] = [predict, score];
