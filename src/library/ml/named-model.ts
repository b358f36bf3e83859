import { ArgumentError, type Context } from '../../sdk/index.js';
import { featureNames } from './features.js';

/** The model that the call's `name` stands for. Only a call that trains it can `make` it. */
export function namedModel<Model extends object>(site: Context, kind: string, make?: (size: number) => Model): Model {
  const { name } = site.constants;
  const size = featureNames(site).length;
  return site.shared(`${kind} ${name}`, size === 1 ? '1 feature' : `${size} features`, () => {
    if (make) return make(size);
    throw new ArgumentError('name', `"${name}" is not a ${kind} that an earlier query trains`);
  });
}
