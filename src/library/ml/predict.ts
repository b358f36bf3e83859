import { ArgumentError, type CallSite, checkerFor, table, toText } from '../../sdk/index.js';
import { refuseConstants } from '../pmml/binding.js';
import { scorerOf, scoringOf } from '../pmml/loading.js';
import { wordFor } from '../shared/arguments.js';

const TYPES = {
  INT: 'int',
  LONG: 'long',
  FLOAT: 'float',
  DOUBLE: 'double',
  STRING: 'string',
  BOOL: 'bool',
  OBJECT: 'object',
} as const;
type ResultType = (typeof TYPES)[keyof typeof TYPES];

const BOOLS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

const isOnnx = ({ constants }: CallSite): boolean => /\.(onnx|ort)$/i.test(String(constants.path));

const typeOf = (site: CallSite): ResultType =>
  TYPES[wordFor(site, 'type', Object.keys(TYPES) as (keyof typeof TYPES)[]) ?? 'OBJECT'];

/** Models spell a category such as 1 or true as a text, a number or a bool, whichever their exporter chose. */
function converterTo(type: ResultType): (value: unknown) => unknown {
  const check = checkerFor(type);
  return (value) => {
    if (value === null || type === 'object') return check(value);
    if (Array.isArray(value))
      throw new ArgumentError('type', `must be 'object', since the model gives ${value.length} values`);
    if (type === 'string') return toText(value);
    if (type === 'bool') return check(BOOLS.get(String(value).toLowerCase()) ?? value);
    const isNumeral = typeof value === 'string' && /\d/.test(value) && !Number.isNaN(Number(value));
    return check(isNumeral || typeof value === 'boolean' ? Number(value) : value);
  };
}

export const predict = table({
  name: 'ml:predict',
  description:
    'Scores each row with the PMML or ONNX file at `path`, and appends the predicted value as a `type`: under the ' +
    "name of a PMML model's target, or else as `prediction`. Without `inputs`, it passes all attributes.",
  params: { row: 'supplied attributes', path: 'const string', type: 'const string', '...inputs': 'any?' },
  columns(site) {
    refuseConstants(site);
    return { [isOnnx(site) ? 'prediction' : scorerOf(site).target.name]: typeOf(site) };
  },
  async setup(site) {
    const score = isOnnx(site) ? await (await import('./onnx.js')).onnxScoring(site) : scoringOf(site, scorerOf(site));
    const convert = converterTo(typeOf(site));
    return { process: (ctx, row, _path, _type, ...inputs) => ctx.emit(convert(score(row, inputs))) };
  },
});
