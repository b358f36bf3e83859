import type { SavedGroup } from '../aggregation/aggregators.js';
import { memoOfKey } from '../aggregation/groups.js';
import { onBehalfOf } from '../errors/failure.js';
import type { Event } from '../event.js';
import type { SavedExtension } from '../extension.js';
import type { SavedQueues } from '../pattern/queues.js';
import type { SavedPolicy } from '../policy-window.js';
import { fieldOf, type SavedBatch, type SavedRing, visitColumns } from '../ring.js';
import type { Fit } from './fit.js';
import { eventsOutside } from './packing.js';
import type { RowReader, StateLayout, StateShape } from './state-shape.js';

/** The saved states of one instance, by role. */
export type States = Record<string, unknown>;

const NOT_KEPT = 'it now reads an attribute that it did not keep, as it does with the option keepRows';
const isRing = (saved: unknown): saved is SavedRing =>
  typeof saved === 'object' && saved !== null && 'columns' in saved;
const groupsIn = ({ groups = [] }: States): SavedGroup[] => (Array.isArray(groups) ? groups : [groups as SavedGroup]);

const heldEvents = new WeakMap<object, Event[]>();

function eventsOf(saved: unknown): Event[] {
  const known = heldEvents.get(saved as object);
  if (known) return known;
  const { state, rows = [] } = saved as Partial<SavedPolicy>;
  // Loading will mark them so anyway.
  for (const { row } of rows) row.inside = true;
  const events = rows.map(({ row }): Event => row).concat(eventsOutside(state));
  heldEvents.set(saved as object, events);
  return events;
}

/** No value is ever `undefined`, so that marks one that was not kept. */
export function hasColumns(saved: unknown, columns: readonly number[]): boolean {
  if (saved === undefined || columns.length === 0) return true;
  if (isRing(saved))
    return saved.size === 0 || columns.every((column) => saved.columns[fieldOf(column)]?.includes(undefined) === false);
  return eventsOf(saved).every(({ values }) => columns.every((column) => column < 0 || values[column] !== undefined));
}

/** The columns that a window must have kept for the query's keys and aggregates to be worked out again. */
export function columnsToRebuild(layout: StateLayout, old: StateShape, now: StateShape): number[] {
  const { reads, hoisted } = (layout.reader as () => RowReader)();
  const lacking = hoisted.filter((_, index) => !old.hoisted.includes(now.hoisted[index] as string));
  return [...new Set([...reads, ...lacking.flatMap((each) => each.reads)])].filter((column) => column < layout.width);
}

/** Changes saved states into those that the new version would have saved, but for its aggregates' own. */
export function refit(states: States, fit: Fit, layout: StateLayout): void {
  if (states.window && fit.hoisted.some((from, index) => from !== index)) rehoist(states.window, fit, layout);
  if (fit.origins.some(({ kind }) => kind === 'window' || kind === 'receipts')) requireAllHeld(states);
  if (fit.dropsGroups) states.groups = states.receipts = undefined;
  if (fit.regroups && states.window) regroup(states.window, layout.reader?.() as RowReader);
  for (const [role, version] of fit.migrations) {
    const saved = states[role] as SavedExtension | undefined;
    const extension = layout.extensions.get(role);
    if (saved?.state === undefined || !extension) continue;
    const state = onBehalfOf(extension.call, () => extension.callbacks.migrate?.(saved.state as never, version));
    if (state === undefined) throw new Error(`the migrate of ${extension.call.site.name} returned nothing`);
    states[role] = { ...saved, state };
  }
}

/** Throws unless each held row has the columns that the new version reads. */
export function requireColumns(states: States, { needs, bound }: StateLayout): void {
  for (const { slots } of (states.pattern as SavedQueues | undefined)?.partials ?? []) {
    // A bound event begins with its timestamp.
    if (bound.some(({ slot, column }) => slots[slot]?.some((event) => event[column + 1] === undefined)))
      throw new Error(NOT_KEPT);
  }
  for (const [role, needed] of needs) {
    const columns = [...needed].filter((column) => column >= 0 || isRing(states[role]));
    const fits =
      role === 'groups'
        ? groupsIn(states).every(({ candidate }) => !candidate || columns.every((at) => fieldOf(at) in candidate))
        : role.endsWith(' index')
          ? indexedRows(states[role.replace(/ index$/, '')]).every((row) =>
              columns.every((at) => row[at] !== undefined),
            )
          : hasColumns(states[role], columns);
    if (!fits) throw new Error(NOT_KEPT);
  }
}

/** The values of a join's rows, which are saved as the memos of their window. */
function indexedRows(saved: unknown): unknown[][] {
  return memosOf(saved).flatMap((memo) => (memo ? [(memo as [unknown, unknown[]])[1]] : []));
}

function memosOf(saved: unknown): readonly unknown[] {
  if (isRing(saved)) return saved.columns.memo ?? [];
  return (saved as SavedPolicy | undefined)?.rows.map(({ memo }) => memo) ?? [];
}

/** A policy may have the aggregates count rows that it never holds, and a row that lasts may have no receipt. */
function requireAllHeld(states: States): void {
  if (isRing(states.window)) return;
  const counted = groupsIn(states).reduce((sum, { rows }) => sum + rows, 0);
  const held = (states.receipts as unknown[] | undefined) ?? memosOf(states.window).filter((memo) => memo !== null);
  if (counted > held.length)
    throw new Error('its aggregates cover rows that it does not hold, so they cannot be rebuilt');
}

function rehoist(saved: unknown, { hoisted }: Fit, { reader, width }: StateLayout): void {
  const makers = hoisted.map((from, index): ((time: unknown, values: readonly unknown[]) => unknown) => {
    if (from >= 0) return (_, values) => values[width + from];
    const { of, reads = [] } = reader?.().hoisted[index] ?? {};
    if (!of) throw new Error('a new key or argument depends on when the rows came, which was not kept');
    if (!hasColumns(saved, reads)) throw new Error(NOT_KEPT);
    return of;
  });
  if (!isRing(saved)) {
    const made: unknown[] = [];
    for (const row of eventsOf(saved)) {
      for (let index = 0; index < makers.length; index++) made[index] = makers[index]?.(row.time, row.values);
      for (let index = 0; index < made.length; index++) row.values[width + index] = made[index];
    }
    return;
  }
  const columns = makers.map((make, index) => {
    const from = hoisted[index] as number;
    if (from >= 0) return saved.columns[fieldOf(width + from)] ?? new Array(saved.size).fill(undefined);
    const cells: unknown[] = [];
    visitColumns(saved.columns, saved.size, 0, (time, values) => cells.push(make(time, values)));
    return cells;
  });
  for (const [index, cells] of columns.entries()) saved.columns[fieldOf(width + index)] = cells.slice();
}

function regroup(saved: unknown, { keyOf }: RowReader): void {
  const memoOf = (time: unknown, values: readonly unknown[]): unknown => {
    const key = keyOf(time, values);
    return key === undefined ? null : memoOfKey(key);
  };
  if (isRing(saved)) {
    const memos: unknown[] = new Array(saved.size).fill(null);
    // The rows of a batch that is still open have not been counted yet.
    visitColumns(saved.columns, (saved as Partial<SavedBatch>).shown ?? saved.size, 0, (time, values, row) => {
      memos[row] = memoOf(time, values);
    });
    saved.columns.memo = memos;
  } else
    for (const held of (saved as SavedPolicy).rows)
      held.memo = held.counted ? memoOf(held.row.time, held.row.values) : null;
}
