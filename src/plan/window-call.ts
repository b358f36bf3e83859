import { ArgumentError, compute, DefinitionError, describeValue, type Shape, type Window } from '../sdk/index.js';
import { computeFor } from './call.js';
import type { Call } from './expression.js';
import type { WindowPlan } from './query.js';

/** Works out a window's traits for one call. */
export function planWindowCall(call: Call<Window>, planCondition: WindowPlan['planCondition']): WindowPlan {
  const { definition } = call.entry;
  const shape = computeFor(call, (site) => {
    const declared = compute(definition.shape, site);
    if (declared) checkShape(declared, call);
    return declared;
  });
  if (shape) return { call, shape, order: shape.kind === 'slide' ? 'fifo' : 'batch', edits: false, planCondition };
  const order = computeFor(call, definition.order);
  return { call, shape: undefined, order, edits: computeFor(call, definition.edits), planCondition };
}

function checkShape(shape: Shape, call: Call<Window>): void {
  const { kind } = shape;
  const { count, duration, start, time }: { count?: number; duration?: number; start?: number; time?: string } = shape;
  if (kind !== 'slide' && kind !== 'batch') {
    throw new DefinitionError(`a shape's kind is "slide" or "batch", not ${describeValue(kind)}`);
  }
  if (count === undefined && duration === undefined) throw new DefinitionError('a shape needs a count or a duration');
  if (kind === 'batch' && count !== undefined && duration !== undefined) {
    throw new DefinitionError('a batch has a count or a duration, but not both');
  }
  checkWhole(call, 'count', count, 1);
  checkWhole(call, 'duration', duration, kind === 'batch' ? 1 : 0);
  checkWhole(call, 'start', start, undefined);
  if (time !== undefined && !call.args.some(({ parameter }) => parameter.name === time)) {
    throw new DefinitionError(`its shape takes the time from "${time}", which is not one of its arguments`);
  }
}

function checkWhole({ site }: Call, what: string, value: number | undefined, least: number | undefined): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= (least ?? value))) return;
  const range = least === undefined ? '' : ` from ${least} to 2^53`;
  // The number nearly always comes straight from an argument, which is then the one to blame.
  const origin = site.args.find((arg) => arg.value === value);
  throw new ArgumentError(origin?.name ?? what, `must be a whole number${range}, got ${describeValue(value)}`);
}
