import { columnsRead, type Expr, nodesOf } from '../plan/expression.js';
import { Event } from '../runtime/event.js';
import type { MemoCodec } from '../runtime/state/state.js';
import { type Field, isNumeric } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, commaList, js, NOTHING, quote } from './code.js';
import type { Inputs } from './expression.js';

/** Column indexes, and `TIME` for the row's timestamp. */
export type Reads = ReadonlySet<number>;
export const TIME = -1;

/** A row as generated code has it: expressions for its parts, which are mostly local variables. */
export interface Row extends Inputs {
  readonly expired: boolean;
  /** True if no other row of its chunk is shown. The consumer finishes at once, and gets no `end`. */
  readonly alone: boolean;
  /** The tickets of the windows' rows that it stands on: one, or up to two for a joined pair. */
  readonly tickets: readonly Code[];
  /** An assignable place that stays with the row in its window. It starts as null. */
  readonly memo?: Code | undefined;
  /** Where present and false, the row is shown but must not be counted. */
  readonly counts?: Code | undefined;
  /** True if none of the rows that it stands on will ever leave. */
  readonly lasts?: boolean;
  /** Where present and false, the row is only passing, and is no part of the window's contents. */
  readonly held?: Code | undefined;
}

/**
 * An operator, as its producer sees it. Each method gives the statements for one thing that can happen, which are
 * written into the producer's own code: that is how a query's operators fuse into one function. The statements may
 * use `s`, the instance's state, and only those of `row` may throw.
 *
 * When a row leaves a window, the consumer gets `leave` and then, if it shows expired rows, `row`.
 */
export interface Consumer {
  readonly reads: {
    readonly current: Reads;
    /** Absent if it has no use for expired rows. */
    readonly expired: Reads | undefined;
    /** Absent if it need not know when rows leave. */
    readonly leaving: Reads | undefined;
  };
  /** Present if it uses the rows' `memo`. */
  readonly memo?: MemoCodec | undefined;
  row(row: Row): Code;
  /** The row joins the window's contents unseen. Only what stores those contents has this. */
  readonly hold?: ((row: Row) => Code) | undefined;
  leave(row: Row): Code;
  /** All that was counted is void. */
  reset(): Code;
  /** The chunk is complete. */
  end(): Code;
}

/** The members of a consumer that takes current rows only. */
export function currentOnly(current: Reads): Pick<Consumer, 'reads' | 'leave' | 'reset'> {
  return { reads: { current, expired: undefined, leaving: undefined }, leave: () => NOTHING, reset: () => NOTHING };
}

export function readsOf(exprs: readonly (Expr | undefined)[]): Reads {
  const present = exprs.filter((expr) => expr !== undefined);
  const readsTime = present.flatMap(nodesOf).some((node) => node.kind === 'eventTime');
  return union(columnsRead(present), readsTime ? [TIME] : []);
}

export function union(...sets: (Iterable<number> | undefined)[]): Reads {
  return new Set(sets.flatMap((set) => [...(set ?? [])]));
}

/** Those that lie in the first `width` columns, or are the time. */
export function within(reads: Reads, width: number): Reads {
  return new Set([...reads].filter((index) => index < width));
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** The parameters `c0`, `c1` and so on. */
export function columnVariables(width: number): Code[] {
  return range(width).map((index) => js`c${index}`);
}

export function columnsOfArray(values: Code, width: number): Code[] {
  return range(width).map((index) => js`${values}[${index}]`);
}

/** An array of the row's columns, with `undefined` for those that are not needed. */
export function arrayOf({ columns }: Inputs, needed?: Reads): Code {
  const kept = Array.from(columns, (code, index) => (needed && !needed.has(index) ? undefined : code));
  const length = kept.findLastIndex((code) => code !== undefined) + 1;
  return js`[${commaList(kept.slice(0, length).map((code) => code ?? js`undefined`))}]`;
}

/** The row that a runtime `Event` holds. */
export function rowOfEvent(event: Code, width: number, expired: boolean): Row {
  const columns = columnsOfArray(js`${event}.values`, width);
  return {
    time: js`${event}.time`,
    columns,
    expired,
    alone: false,
    tickets: [js`${event}.ticket`],
    counts: js`${event}.counts`,
  };
}

/** A new runtime `Event` that holds the whole row. */
export function eventOfRow(row: Row, build: Build): Code {
  const values = commaList(Array.from(row.columns, (code) => code ?? js`undefined`));
  const rest = commaList([quote(row.expired), row.tickets[0] ?? 0, row.counts]);
  return js`new ${build.module.bind(Event)}(${build.timestamp(row.time)}, [${values}], ${rest})`;
}

/** Such a column's cell is cleared when its row leaves, or it would keep the object alive. */
export function holdsObjects(field: Field | undefined): boolean {
  return field !== undefined && field.type !== 'bool' && !isNumeric(field.type);
}
