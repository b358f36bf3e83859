// A snapshot's long lists, column by column: the serialiser takes far longer over many small objects than over a few arrays.
import type { SavedGroup } from '../aggregation/aggregators.js';
import { isInside, WindowRow } from '../event.js';
import type { SavedExtension } from '../extension.js';
import type { SavedPolicy } from '../policy-window.js';
import { denseList, denseMap } from './dense.js';
import { type Codec, isPrimitive, pack, packIfNeeded, unpack } from './packing.js';

/**
 * Like values: as they are, as the members of lists one after another, or as a column for each place in tuples or each
 * key of records.
 */
type Column =
  | { readonly values: unknown }
  | { readonly lengths: readonly number[]; readonly members: Column }
  | { readonly places: readonly Column[] }
  | { readonly keys: readonly string[]; readonly columns: readonly Column[] };

const LONGEST_TUPLE = 8;

interface PackedGroups {
  readonly $: 'groups';
  readonly keys: Column;
  readonly rows: readonly number[];
  readonly states: readonly Column[];
  readonly candidates: Column;
}

interface PackedPolicy {
  readonly $: 'policy';
  /** Its rows are named by their tickets. */
  readonly extension: unknown;
  /** The policy's state, if that is a list which was taken apart. `extension` then lacks it. */
  readonly entries?: Column;
  readonly nextTicket: number;
  readonly times: readonly number[];
  readonly values: Column;
  readonly tickets: readonly number[];
  readonly counted: readonly boolean[];
  readonly memos: Column;
}

/** Takes values apart to this depth. Within it, an object that two of them share comes back as two. */
function toColumn(values: readonly unknown[], depth: number, codec?: Codec): Column {
  const parts = takenApart(values, (value) => value, depth, codec);
  return parts ?? { values: arePrimitive(values) ? values : packIfNeeded(values, codec) };
}

/** As `toColumn` of what `read` gives, which it may ask again. Each value is taken apart at once, so it dies young. */
export function columnOf<T>(items: readonly T[], read: (item: T) => unknown, depth: number): Column {
  return takenApart(items, read, depth) ?? toColumn(denseMap(items, read), 0);
}

/** Makes a column of the parts that values were taken into. */
type Deeper = (parts: readonly unknown[]) => Column;

/** Nothing, unless all are lists, or all are records with the same keys. */
function takenApart<T>(
  items: readonly T[],
  read: (item: T) => unknown,
  depth: number,
  codec?: Codec,
): Column | undefined {
  if (depth === 0 || items.length < 2) return undefined;
  const deeper: Deeper = (parts) => toColumn(parts, depth - 1, codec);
  const first = read(items[0] as T);
  if (Array.isArray(first)) {
    const isTuple = depth > 1 && first.length <= LONGEST_TUPLE && first.some(isPrimitive) && first.some(Array.isArray);
    return (isTuple && ofTuples(items, read, first, deeper)) || ofLists(items, read, deeper);
  }
  const keys = isRecord(first) ? Object.keys(first) : [];
  return keys.length === 0 || keys.includes('__proto__') ? undefined : ofRecords(items, read, keys, deeper);
}

function ofLists<T>(items: readonly T[], listOf: (item: T) => unknown, deeper: Deeper): Column | undefined {
  const lengths = denseList(items.length) as number[];
  const members = denseList(items.length);
  let end = 0;
  const fits = items.every((item, row) => {
    const list = listOf(item);
    if (!Array.isArray(list)) return false;
    lengths[row] = list.length;
    for (let at = 0; at < list.length; at++) members[end++] = list[at];
    return true;
  });
  members.length = end;
  return fits ? { lengths, members: deeper(members) } : undefined;
}

function ofTuples<T>(
  items: readonly T[],
  tupleOf: (item: T) => unknown,
  first: readonly unknown[],
  deeper: Deeper,
): Column | undefined {
  const cells = Array.from(first, () => denseList(items.length));
  const fits = items.every((item, row) => {
    const tuple = tupleOf(item);
    if (!Array.isArray(tuple) || tuple.length !== cells.length) return false;
    for (let at = 0; at < tuple.length; at++) (cells[at] as unknown[])[row] = tuple[at];
    return true;
  });
  return fits ? { places: cells.map(deeper) } : undefined;
}

function ofRecords<T>(
  items: readonly T[],
  recordOf: (item: T) => unknown,
  keys: string[],
  deeper: Deeper,
): Column | undefined {
  const cells = keys.map(() => denseList(items.length));
  const fits = items.every((item, row) => {
    const record = recordOf(item);
    if (!isRecord(record)) return false;
    let at = 0;
    for (const key in record) {
      if (key !== keys[at]) return false;
      (cells[at++] as unknown[])[row] = record[key as keyof object];
    }
    return at === keys.length;
  });
  return fits ? { keys, columns: cells.map(deeper) } : undefined;
}

/** Far quicker than `packIfNeeded`, since it meets only lists of one kind: those of `denseList`. */
function arePrimitive(values: readonly unknown[]): boolean {
  for (let at = 0; at < values.length; at++) if (!isPrimitive(values[at])) return false;
  return true;
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function fromColumn(column: Column, codec?: Codec): unknown[] {
  if ('values' in column) return unpack(column.values, codec) as unknown[];
  if ('lengths' in column) {
    const members = fromColumn(column.members, codec);
    let end = 0;
    return column.lengths.map((length) => {
      end += length;
      return members.slice(end - length, end);
    });
  }
  const columns = ('places' in column ? column.places : column.columns).map((each) => fromColumn(each, codec));
  if ('places' in column) return (columns[0] ?? []).map((_, row) => columns.map((cells) => cells[row]));
  return (columns[0] ?? []).map((_, row) => {
    const record: Record<string, unknown> = {};
    for (let at = 0; at < columns.length; at++) record[column.keys[at] as string] = columns[at]?.[row];
    return record;
  });
}

/** `states` has a column for each aggregate. */
export function packGroups(groups: readonly Omit<SavedGroup, 'states'>[], states: readonly Column[]): PackedGroups {
  const [keys, candidates] = [denseMap(groups, ({ key }) => key), denseMap(groups, ({ candidate }) => candidate)];
  const rows = denseMap(groups, (group) => group.rows);
  return { $: 'groups', keys: toColumn(keys, 1), rows, states, candidates: toColumn(candidates, 1) };
}

function unpackGroups(packed: PackedGroups): SavedGroup[] {
  const states = packed.states.map((column) => fromColumn(column));
  const candidates = fromColumn(packed.candidates) as SavedGroup['candidate'][];
  return fromColumn(packed.keys).map((key, at) => ({
    key,
    rows: packed.rows[at] as number,
    states: states.map((column) => column[at]),
    candidate: candidates[at] ?? null,
  }));
}

/** Names a row that is in the window, or a list or a map of such rows, by tickets. */
function byTicket(rows?: ReadonlyMap<unknown, WindowRow>): Codec {
  const areInside = (list: readonly unknown[]): boolean => list.length > 0 && list.every(isInside);
  const ticketsOf = (list: readonly WindowRow[]): number[] => denseMap(list, (row) => row.ticket);
  return {
    save: () => undefined,
    abbreviate(value) {
      if (isInside(value)) return [value.ticket];
      if (Array.isArray(value)) return areInside(value) ? [ticketsOf(value)] : undefined;
      if (!(value instanceof Map) || value.constructor !== Map) return undefined;
      const held = [...value.values()];
      const keys = areInside(held) && denseMap([...value.keys()], (key) => key);
      return keys && arePrimitive(keys) ? [ticketsOf(held), keys] : undefined;
    },
    load([named, keys]) {
      if (!Array.isArray(named)) return rows?.get(named);
      const list = named.map((ticket) => rows?.get(ticket));
      if (!Array.isArray(keys)) return list;
      const map = new Map<unknown, unknown>();
      for (let at = 0; at < keys.length; at++) map.set(keys[at], list[at]);
      return map;
    },
  };
}

/** `isTree` promises that no object but a row inside the window stands twice in the policy's state. */
export function packPolicy({ rows, memos, nextTicket, ...extension }: SavedPolicy, isTree: boolean): PackedPolicy {
  const { state } = extension;
  const codec = byTicket();
  const isLong = isTree && Array.isArray(state) && state.length > 16;
  return {
    $: 'policy',
    extension: pack(isLong ? { ...extension, state: null } : extension, codec),
    ...(isLong && { entries: toColumn(state, 4, codec) }),
    nextTicket,
    times: denseMap(rows, (row) => row.time),
    values: columnOf(rows, (row) => row.values, 1),
    tickets: denseMap(rows, (row) => row.ticket),
    counted: denseMap(rows, (row) => row.counted),
    memos: toColumn(memos, 2),
  };
}

function unpackPolicy(packed: PackedPolicy): SavedPolicy {
  const { entries, nextTicket, times, values, tickets, counted, memos } = packed;
  const handles = new Map<unknown, WindowRow>();
  const rows = fromColumn(values).map((cells, at) => {
    const row = new WindowRow(times[at] as number, cells as unknown[]);
    handles.set(tickets[at], row);
    return placed(row, tickets[at] as number, counted[at] === true);
  });
  const codec = byTicket(handles);
  const extension = unpack(packed.extension, codec) as SavedExtension;
  const state = entries ? fromColumn(entries, codec) : extension.state;
  return { ...extension, state, rows, memos: fromColumn(memos), nextTicket };
}

function placed(row: WindowRow, ticket: number, counted: boolean): WindowRow {
  row.ticket = ticket;
  row.counted = counted;
  row.inside = true;
  return row;
}

/** A policy's state in version 1 of the format. */
interface ListedPolicy extends SavedExtension {
  readonly nextTicket: number;
  readonly rows: readonly { row: WindowRow; ticket: number; counted: boolean; memo: unknown }[];
}

function fromListed({ rows, ...rest }: ListedPolicy): SavedPolicy {
  const handles = rows.map(({ row, ticket, counted }) => placed(row, ticket, counted));
  return { ...rest, rows: handles, memos: rows.map(({ memo }) => memo) };
}

/** What a state's `save` would have given, from what its `pack` gave or from that packed. */
export function unpackState(packed: unknown): unknown {
  const form = packed as PackedGroups | PackedPolicy | null | undefined;
  if (form?.$ === 'groups') return unpackGroups(form);
  if (form?.$ === 'policy') return unpackPolicy(form);
  const state = unpack(packed);
  return isRecord(state) && 'dues' in state && 'nextTicket' in state && 'rows' in state
    ? fromListed(state as ListedPolicy)
    : state;
}
