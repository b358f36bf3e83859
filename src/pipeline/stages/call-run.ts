import { fieldMaker } from '../../languages/el/planner/coerce.js';
import { FieldPath, PipelineRecord, type Value } from '../../library/el/record/index.js';
import { requireSynchronous, resultChecker } from '../../runtime/errors/failure.js';
import {
  type Context,
  describeValue,
  messageOf,
  type ProcessorCallbacks,
  type ProcessorContext,
  type Row,
  type TableCallbacks,
  type TableContext,
  toJson,
  ValueError,
} from '../../sdk/index.js';
import type { Processor, Resume, StageContext, StageState } from '../stage.js';
import { putDeep } from './fields.js';

export type Callee = {
  readonly context: Context;
  readonly codePrint: string;
  /** A user's `setup` may keep state of its own. */
  readonly hasSetup: boolean;
} & (
  | { readonly kind: 'table'; readonly callbacks: TableCallbacks }
  | { readonly kind: 'streamProcessor'; readonly callbacks: ProcessorCallbacks }
);

/** A record as a stream processor holds it. */
class HeldRow implements Row {
  readonly expired = false;
  isSettled = false;

  constructor(
    readonly time: number,
    readonly record: PipelineRecord,
    readonly resume: Resume,
  ) {}
}

/** Runs a user's table function or stream processor as a stage. What it emits goes on once its callback has returned. */
export class CallRun implements Processor {
  private readonly columns;
  private readonly handle: TableContext & ProcessorContext;
  private readonly alarms = new Map<number, () => void>();
  private emitted: (readonly [HeldRow | null, Value[]])[] = [];
  private row: HeldRow | null = null;
  private isStarted = false;
  /** Records that have been neither emitted nor rejected. */
  private unsettled = 0;

  constructor(
    private readonly callee: Callee,
    private readonly evaluate: (record: PipelineRecord) => unknown,
    into: FieldPath | undefined,
    private readonly ctx: StageContext,
  ) {
    this.columns = callee.context.outputs.map(({ name, type }) => ({
      path: (into ?? FieldPath.ROOT).child(name),
      check: resultChecker(type, `column ${name}`),
      make: fieldMaker(type),
    }));
    this.handle = {
      state: undefined,
      emit: (...values: unknown[]) =>
        callee.kind === 'table' ? this.collect(this.row, values) : this.collect(values[0], values.slice(1)),
      now: () => ctx.clock.now(),
      schedule: (time) => this.schedule(time),
    };
  }

  get isPerRecord(): boolean {
    const { callee } = this;
    return callee.kind === 'table' && !callee.hasSetup && !callee.callbacks.init && !callee.callbacks.close;
  }

  get state(): StageState {
    const { handle, ctx } = this;
    const { callbacks, context, codePrint } = this.callee;
    return {
      signature: `${context.name} ${toJson(context.constants)} ${codePrint}`,
      save: () => {
        if (handle.state === undefined && this.alarms.size === 0) return undefined;
        return [callbacks.save ? callbacks.save(handle.state) : handle.state, [...this.alarms.keys()]];
      },
      load: ([saved, alarms]: [never, number[]]) => {
        handle.state = callbacks.load ? callbacks.load(saved, context) : saved;
        this.isStarted = true;
        for (const time of alarms) this.schedule(time);
      },
      codec: {
        save: (row) => (row instanceof HeldRow ? ['held', row.time, row.record] : undefined),
        load: ([, time, record]) => {
          this.unsettled++;
          return new HeldRow(time as number, record as PipelineRecord, ctx.hold(record as PipelineRecord));
        },
      },
    };
  }

  process(record: PipelineRecord): void {
    const row = new HeldRow(this.ctx.clock.now(), record, this.ctx.hold(record));
    this.row = row;
    this.unsettled++;
    try {
      this.evaluate(record);
    } catch (error) {
      this.settle(row);
      throw error;
    } finally {
      this.row = null;
      this.deliver();
    }
    if (this.callee.kind === 'table' && this.settle(row)) this.ctx.drop();
  }

  /** Gets the arguments of the record that is being processed. */
  receive(args: unknown[]): void {
    const { callee, handle } = this;
    if (!this.isStarted) handle.state = requireSynchronous(callee.callbacks.init?.(callee.context));
    this.isStarted = true;
    if (callee.kind === 'table') {
      requireSynchronous(callee.callbacks.process(handle, ...args));
      return;
    }
    requireSynchronous(callee.callbacks.process(handle, this.row as HeldRow, ...args));
    // Each record comes alone, and so is a chunk.
    requireSynchronous(callee.callbacks.onChunkEnd?.(handle));
  }

  end(): void {
    try {
      if (this.isStarted) this.consult(() => this.callee.callbacks.close?.(this.handle));
    } finally {
      if (this.unsettled > 0) this.ctx.drop(this.unsettled);
    }
  }

  release(): void {
    for (const cancel of this.alarms.values()) cancel();
    if (this.handle.state !== undefined) this.callee.callbacks.release?.(this.handle.state);
  }

  private collect(row: unknown, values: readonly unknown[]): void {
    const { columns } = this;
    if (row !== null && !(row instanceof HeldRow))
      throw new ValueError('emit takes a row or null, and then the columns');
    if (values.length !== columns.length)
      throw new ValueError(`it declares ${columns.length} columns, but emitted ${values.length} values`);
    this.emitted.push([row, columns.map(({ check, make }, index) => make(check(values[index]) as never))]);
  }

  private deliver(): void {
    const { emitted, ctx } = this;
    this.emitted = [];
    for (const [row, values] of emitted) {
      if (row) this.settle(row);
      (row?.resume ?? ctx.hold())(() => {
        const record = row?.record.copy() ?? new PipelineRecord({});
        for (const [index, { path }] of this.columns.entries()) putDeep(record, path, values[index] as Value);
        ctx.emit(record);
      });
    }
  }

  /** True the first time for each row. */
  private settle(row: HeldRow): boolean {
    if (row.isSettled) return false;
    row.isSettled = true;
    this.unsettled--;
    return true;
  }

  private schedule(time: number): void {
    const { callbacks } = this.callee;
    if (!Number.isFinite(time)) throw new RangeError(`a timer needs a time, not ${describeValue(time)}`);
    if (!('onTimer' in callbacks)) throw new Error('it sets a timer, but has no onTimer');
    if (this.alarms.has(time)) return;
    const ring = (): void => {
      this.alarms.delete(time);
      this.ctx.hold()(() => this.consult(() => callbacks.onTimer?.(this.handle, time)));
    };
    this.alarms.set(time, this.ctx.clock.setAlarm(time, ring));
  }

  private consult(callback: () => unknown): void {
    try {
      requireSynchronous(callback());
    } catch (cause) {
      throw new Error(`${this.callee.context.name}: ${messageOf(cause)}`, { cause });
    } finally {
      this.deliver();
    }
  }
}
