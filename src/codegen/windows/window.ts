import type { WindowPlan } from '../../plan/query.js';
import type { Field } from '../../sdk/index.js';
import { type Code, lines } from '../code.js';
import type { Consumer, Row } from '../consumer.js';
import type { Guard, Scope } from '../scope.js';
import { compileBatch } from './batch-window.js';
import { compilePolicy } from './policy-window.js';
import { compileSlide } from './slide-window.js';

export interface WindowPlace {
  readonly scope: Scope;
  readonly guard: Guard;
  readonly role: string;
  /** True on the right of a join, where rows leave after those of the left that are due with them. */
  readonly isRightSide?: boolean;
  /** The columns that come in. */
  readonly fields: readonly Field[];
  /** True if the consumer can take a batch's rows as they arrive, so that none need be stored. */
  readonly aggregatesAtOnce: boolean;
  /** True if the consumer stores the rows itself, as a join and a named window do. */
  readonly storedLater: boolean;
}

export function compileWindow(window: WindowPlan, place: WindowPlace, next: Consumer): Consumer {
  const { shape } = window;
  if (!shape) return compilePolicy(window, place, next);
  return shape.kind === 'slide'
    ? compileSlide(window.call, shape, place, next)
    : compileBatch(window.call, shape, place, next);
}

/** Tells the consumer that a row has left, and shows it as expired at `time` if that is wanted. */
export function expire(row: Row, time: () => Code, guard: Guard, next: Consumer): Code {
  const shown = next.reads.expired && { ...row, expired: true, time: time() };
  return lines(next.reads.leaving && next.leave(row), shown && guard.around(shown, next.row(shown)));
}
