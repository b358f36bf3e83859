import { type ArgsOf, type Params, type ResultOf, type ResultSpec, type Scalar, scalar } from '../../sdk/index.js';
import { cached } from '../shared/cache.js';
import { prepared } from '../shared/prepared.js';
import { FieldPath } from './record/index.js';
import { type Surroundings, surroundings } from './scope.js';

export const pathOf = cached(FieldPath.parse);

interface Options<P extends Params, R extends ResultSpec> {
  readonly name: string;
  readonly description: string;
  readonly params: P;
  readonly returns: R;
  readonly deterministic?: boolean;
  /** The arguments, and then the result on the sample record of the manual. */
  readonly example?: readonly unknown[];
}

type Callback = (around: Surroundings, ...args: never[]) => unknown;

function partsOf({ params, example, ...options }: Options<Params, ResultSpec>, first: Params) {
  const examples = example && [{ args: example.slice(0, -1), result: example.at(-1) }];
  return { ...options, params: { around: 'supplied attributes', ...first, ...params } as Params, examples };
}

/** A function that reads the record, the scope or the facts of the run. */
export function reading<const P extends Params, const R extends ResultSpec>(
  options: Options<P, R>,
  call: NoInfer<(around: Surroundings, ...args: ArgsOf<P>) => ResultOf<R>>,
): Scalar {
  return scalar({ ...partsOf(options, {}), call: call as never });
}

/** As `reading`, with a field path before the other parameters. A constant one is checked and parsed once. */
export function readingPath<const P extends Params, const R extends ResultSpec>(
  options: Options<P, R>,
  call: NoInfer<(around: Surroundings, path: FieldPath, ...args: ArgsOf<P>) => ResultOf<R>>,
): Scalar {
  return scalar({
    ...partsOf(options, { path: 'string' }),
    setup(site) {
      const parse = prepared(site, 'path', pathOf);
      return (supplied: readonly unknown[], path: string, ...args: never[]) =>
        (call as Callback)(surroundings(supplied), parse(path) as never, ...args) as never;
    },
  });
}
