import { type Params, type ResultSpec, type Scalar, type ScalarOptions, scalar } from '../../sdk/index.js';
import { withWrittenFloats } from './containers.js';

/** A scalar whose arguments go into lists and maps, or are looked for in them. */
export function containerFunction<const P extends Params, const R extends ResultSpec>(
  options: ScalarOptions<P, R> & Required<Pick<ScalarOptions<P, R>, 'call'>>,
): Scalar {
  return scalar<P, R>({
    ...options,
    setup(site) {
      options.setup?.(site);
      return withWrittenFloats(site, options.call);
    },
  });
}
