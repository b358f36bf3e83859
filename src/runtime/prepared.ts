import type { Call } from '../plan/expression.js';
import type { Context, StateLifecycle } from '../sdk/index.js';
import { onBehalfOf } from './errors/failure.js';

/** A call after `setup`: the callbacks to use at its site, and the context to give them. */
export interface Prepared<Callbacks, SiteContext = Context> {
  readonly call: Call;
  readonly callbacks: Callbacks;
  readonly context: SiteContext;
}

type WithState<SiteContext> = Prepared<
  StateLifecycle<unknown, SiteContext> & { init?(ctx: SiteContext): unknown },
  SiteContext
>;

export function initState<C>({ call, callbacks, context }: WithState<C>): unknown {
  return onBehalfOf(call, () => callbacks.init?.(context));
}

export function saveState<C>({ call, callbacks }: WithState<C>, state: unknown): unknown {
  return callbacks.save && state !== undefined ? onBehalfOf(call, () => callbacks.save?.(state)) : state;
}

export function loadState<C>({ call, callbacks, context }: WithState<C>, saved: unknown): unknown {
  return callbacks.load && saved !== undefined
    ? onBehalfOf(call, () => callbacks.load?.(saved as never, context))
    : saved;
}

export function releaseState<C>({ call, callbacks }: WithState<C>, state: unknown): void {
  if (state !== undefined) onBehalfOf(call, () => callbacks.release?.(state));
}
