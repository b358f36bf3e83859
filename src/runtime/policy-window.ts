import type { Call } from '../plan/expression.js';
import type { WindowPlan } from '../plan/query.js';
import { checkerFor, type Row, type WindowContext, type WindowPolicy, type WindowSetupContext } from '../sdk/index.js';
import { blame, onBehalfOf } from './errors/failure.js';
import { WindowRow } from './event.js';
import { Extension, type SavedExtension } from './extension.js';
import type { Host } from './host.js';
import type { Prepared } from './prepared.js';
import type { HeldRow, RowVisitor } from './ring.js';
import { packPolicy } from './state/columns.js';
import { denseMap } from './state/dense.js';
import type { Loan } from './state/loan.js';
import { copyState } from './state/packing.js';
import type { Instance, MemoCodec, Stateful } from './state/state.js';

/** The generated operators after a window. None of them throws. */
export interface WindowOutlet {
  current(owner: Instance, row: WindowRow, counts: boolean): void;
  hold(owner: Instance, row: WindowRow): void;
  leave(owner: Instance, row: WindowRow): void;
  expired(owner: Instance, row: WindowRow, time: number): void;
  reset(owner: Instance): void;
  end(owner: Instance): void;
}

export interface PolicySite {
  readonly plan: WindowPlan;
  readonly policy: Prepared<WindowPolicy, WindowSetupContext>;
  readonly host: Host;
  readonly memo: MemoCodec | undefined;
}

export interface SavedPolicy extends SavedExtension {
  /** Oldest first, each with its ticket and whether it counts. */
  readonly rows: readonly WindowRow[];
  /** One for each row. */
  memos: readonly unknown[];
  readonly nextTicket: number;
  /** True if `state` is known to have no rows but these. Never in a snapshot. */
  readonly allInside?: boolean;
}

/** Holds a window's rows in order of entry, and carries out what its policy decides. */
export class PolicyWindow extends Extension<WindowSetupContext> implements WindowContext, Stateful {
  size = 0;
  oldest: WindowRow | undefined = undefined;
  newest: WindowRow | undefined = undefined;
  private nextTicket = 0;

  constructor(
    private readonly site: PolicySite,
    private readonly outlet: WindowOutlet,
    private readonly owner: Instance,
  ) {
    super(site.policy, site.host);
  }

  /** Generated code calls the policy's `onRow` itself, with what this returns. */
  receive(time: number, values: unknown[]): WindowRow {
    if (!this.started) this.initialise();
    return new WindowRow(time, values);
  }

  endInput(): void {
    const { callbacks } = this.site.policy;
    if (callbacks.onChunkEnd && this.started) this.consult(() => callbacks.onChunkEnd?.(this));
    else this.endChunk();
  }

  rows(): WindowRow[] {
    const rows: WindowRow[] = [];
    for (let row = this.oldest; row; row = row.newer) rows.push(row);
    return rows;
  }

  heldRows(): HeldRow[] {
    return this.rows().filter((row) => row.counted);
  }

  visitRows(visit: RowVisitor): void {
    for (let row = this.oldest; row; row = row.newer)
      if (row.counted) visit(row.time, row.values, row.ticket, row.memo);
  }

  measure(): { rows: number } {
    return { rows: this.size };
  }

  keep(handle: Row, time: number = handle.time): void {
    const row = outside(handle, 'keep');
    row.time = time;
    this.admit(row);
    this.outlet.current(this.owner, row, true);
  }

  hold(handle: Row): void {
    if (this.site.plan.order !== 'never') throw new Error(`it holds a row, so it must declare the order 'never'`);
    const row = outside(handle, 'hold');
    this.admit(row);
    this.outlet.hold(this.owner, row);
  }

  expire(handle: Row, time: number = this.now()): void {
    const row = rowOf(handle);
    if (row.inside) this.takeOut(row);
    this.outlet.expired(this.owner, row, time);
  }

  drop(handle: Row): void {
    const row = rowOf(handle);
    // With any other order, generated code counts on being shown each row that leaves.
    if (this.site.plan.order !== 'any') throw new Error(`it drops a row, so it must declare the order 'any'`);
    if (row.inside) this.takeOut(row);
  }

  flush(rows: readonly Row[], time?: number): void {
    while (this.oldest) this.expire(this.oldest, time);
    this.reset();
    for (const row of rows) this.keep(row);
    this.endChunk();
  }

  pass(handle: Row, time: number = handle.time): void {
    const row = this.site.plan.order === 'never' ? rowOf(handle) : outside(handle, 'pass');
    if (row.inside) {
      this.unlink(row);
      this.uncount(row);
    }
    row.time = time;
    row.ticket = this.nextTicket++;
    this.outlet.current(this.owner, row, true);
  }

  announce(handle: Row): void {
    this.outlet.current(this.owner, rowOf(handle), false);
  }

  reset(): void {
    // Rows that still count are the newest, so those of earlier resets are not walked again.
    let first = this.newest;
    while (first?.older?.counted) first = first.older;
    for (let row = first; row; row = row.newer) this.uncount(row);
    this.outlet.reset(this.owner);
  }

  endChunk(): void {
    this.outlet.end(this.owner);
  }

  edit(handle: Row, fieldIndex: number, value: unknown): void {
    const field = this.site.policy.context.inputs[fieldIndex];
    if (!this.site.plan.edits) throw new Error('it edits a row, but does not declare edits: true');
    if (!field) throw new RangeError(`there is no field ${fieldIndex} to edit`);
    outside(handle, 'edit').values[fieldIndex] = checkerFor(field.type)(value);
  }

  override isEmpty(): boolean {
    return this.size === 0 && super.isEmpty();
  }

  save(): SavedPolicy {
    return this.saveWith(this.saveExtension(), this.rows());
  }

  pack(): unknown {
    const { call, callbacks } = this.site.policy;
    // The saved forms of built-in policies are made afresh, and share no parts.
    return packPolicy(this.save(), call.entry.origin.kind === 'built-in' && !!callbacks.save && this.allInside);
  }

  /** The heir gets the rows themselves, and of a built-in policy that it has too, the state itself. */
  handOver(loan: Loan, heir: Call | undefined): SavedPolicy {
    const rows = this.rows();
    const memos = rows.map((row) => row.memo);
    loan.onReturn(() => {
      for (const [at, row] of rows.entries()) row.memo = memos[at];
    });
    const { call, callbacks } = this.site.policy;
    const { origin, definition } = call.entry;
    const canShare = origin.kind === 'built-in' && heir?.entry.definition === definition && !callbacks.release;
    const extension = canShare ? this.lendExtension() : (copyState(this.saveExtension()) as SavedExtension);
    return Object.assign(this.saveWith(extension, rows), { allInside: this.allInside });
  }

  private get allInside(): boolean {
    const { definition } = this.site.policy.call.entry;
    return definition.kind === 'window' && definition.allInside;
  }

  private saveWith(extension: SavedExtension, rows: readonly WindowRow[]): SavedPolicy {
    return { ...extension, rows, memos: denseMap(rows, (row) => this.saveMemo(row)), nextTicket: this.nextTicket };
  }

  private saveMemo({ counted, memo }: WindowRow): unknown {
    return counted && memo !== null ? (this.site.memo?.save(memo as never) ?? null) : null;
  }

  load(saved: SavedPolicy): void {
    for (let at = 0; at < saved.rows.length; at++) {
      const row = saved.rows[at] as WindowRow;
      const memo = saved.memos[at];
      row.memo = memo === null ? null : (this.site.memo?.load(memo as never, this.owner) ?? null);
      this.link(row);
    }
    this.nextTicket = saved.nextTicket;
    this.loadExtension(saved);
  }

  close(): void {
    if (this.started) this.consult(() => this.site.policy.callbacks.close?.(this));
  }

  protected onTimer(due: number): void {
    this.consult(() => this.site.policy.callbacks.onTimer?.(this, due));
  }

  private consult(callback: () => void): void {
    const { call } = this.site.policy;
    try {
      onBehalfOf(call, callback);
    } catch (error) {
      this.host.report(blame(call, error));
    }
    this.endChunk();
  }

  private admit(row: WindowRow): void {
    row.ticket = this.nextTicket++;
    row.counted = true;
    row.memo = null;
    this.link(row);
  }

  private takeOut(row: WindowRow): void {
    const { order } = this.site.plan;
    if (order === 'never' || (order !== 'any' && row !== this.oldest)) {
      throw new Error(`it declares the order '${order}', but expired a row out of turn`);
    }
    this.unlink(row);
    this.uncount(row);
  }

  private uncount(row: WindowRow): void {
    if (!row.counted) return;
    row.counted = false;
    this.outlet.leave(this.owner, row);
    row.memo = null;
  }

  private link(row: WindowRow): void {
    row.inside = true;
    row.older = this.newest;
    if (this.newest) this.newest.newer = row;
    else this.oldest = row;
    this.newest = row;
    this.size++;
  }

  private unlink(row: WindowRow): void {
    const { older, newer } = row;
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    row.inside = false;
    row.older = row.newer = undefined;
    this.size--;
  }
}

function rowOf(handle: Row): WindowRow {
  if (handle instanceof WindowRow) return handle;
  throw new Error('it acted on something that is not one of its rows');
}

function outside(handle: Row, action: string): WindowRow {
  const row = rowOf(handle);
  if (row.inside) throw new Error(`it cannot ${action} a row that is in the window`);
  return row;
}
