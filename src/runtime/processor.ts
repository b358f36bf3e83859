import type { Context, ProcessorCallbacks, ProcessorContext, Row, TableCallbacks, TableContext } from '../sdk/index.js';
import { ValueError } from '../sdk/index.js';
import { onBehalfOf, resultChecker } from './errors/failure.js';
import { Event } from './event.js';
import { Extension, type SavedExtension } from './extension.js';
import type { Host } from './host.js';
import type { Prepared } from './prepared.js';
import type { Instance, Stateful } from './state/state.js';

/** What all instances of one call of a table function or stream processor share. */
export class ProcessorSite<Callbacks> {
  readonly checkers: readonly ((value: unknown) => unknown)[];

  constructor(
    readonly prepared: Prepared<Callbacks>,
    readonly host: Host,
    /** How many columns a row has before the call's own. */
    readonly width: number,
  ) {
    this.checkers = prepared.call.outputs.map(({ name, type }) => resultChecker(type, `column ${name}`));
  }
}

/** Hands the rows that were emitted to the generated operators after the step, and ends their chunk. */
type Deliver = (owner: Instance) => void;

abstract class Step<Callbacks extends TableCallbacks | ProcessorCallbacks>
  extends Extension<Context>
  implements Stateful
{
  private emitted: Event[] = [];

  constructor(
    protected readonly site: ProcessorSite<Callbacks>,
    private readonly deliver: Deliver,
    private readonly owner: Instance,
  ) {
    super(site.prepared, site.host);
  }

  abstract close(): void;

  /** Generated code calls `process` itself, after this. */
  receive(event: Event): Event {
    if (!this.started) this.initialise();
    return event;
  }

  takeEmitted(): Event[] {
    const { emitted } = this;
    this.emitted = [];
    return emitted;
  }

  save(): SavedExtension {
    return this.saveExtension();
  }

  load(saved: SavedExtension): void {
    this.loadExtension(saved);
  }

  protected append(row: Event | null, columns: readonly unknown[]): void {
    const { checkers, width } = this.site;
    if (columns.length !== checkers.length) {
      throw new ValueError(`it declares ${checkers.length} columns, but emitted ${columns.length} values`);
    }
    const values: unknown[] = row ? row.values.slice() : new Array(width).fill(null);
    for (let index = 0; index < checkers.length; index++) values.push(checkers[index]?.(columns[index]));
    this.emitted.push(
      row ? new Event(row.time, values, row.expired, row.ticket, row.counts) : new Event(this.now(), values, false, -1),
    );
  }

  protected consult(callback: () => void): void {
    try {
      if (this.started) onBehalfOf(this.site.prepared.call, callback);
    } finally {
      this.deliver(this.owner);
    }
  }
}

export class TableStep extends Step<TableCallbacks> implements TableContext {
  private row: Event | null = null;

  /** Bound, so that an author may take it out of the context. */
  readonly emit = (...columns: unknown[]): void => this.append(this.row, columns);

  override receive(event: Event): Event {
    this.row = event;
    return super.receive(event);
  }

  close(): void {
    this.row = null;
    this.consult(() => this.site.prepared.callbacks.close?.(this));
  }

  protected onTimer(): void {}
}

export class ProcessorStep extends Step<ProcessorCallbacks> implements ProcessorContext {
  emit(row: Row | null, ...columns: unknown[]): void {
    if (row !== null && !(row instanceof Event)) throw new ValueError('emit takes a row or null, and then the columns');
    this.append(row, columns);
  }

  close(): void {
    this.consult(() => this.site.prepared.callbacks.close?.(this));
  }

  protected onTimer(due: number): void {
    this.consult(() => this.site.prepared.callbacks.onTimer?.(this, due));
  }
}

/** A stream processor that has `onChunkEnd`. */
export class ChunkStep extends ProcessorStep {
  private last: Event | null = null;

  override receive(event: Event): Event {
    if (!event.expired || !this.last) this.last = event;
    return super.receive(event);
  }

  /** The chunk's last row, which an error at its end is reported with. Null if no row of it came this far. */
  takeLast(): Event | null {
    const { last } = this;
    this.last = null;
    return last;
  }

  endChunk(): void {
    const { call, callbacks } = this.site.prepared;
    if (this.started) onBehalfOf(call, () => callbacks.onChunkEnd?.(this));
  }
}
