import type { CompileOptions, Event, Input } from '../../engine/api.js';
import { planOf } from '../../engine/planning.js';
import { Version } from '../../engine/version.js';
import { CompileError } from '../../plan/compile-error.js';
import type { ErrorRecord } from '../../runtime/errors/error-record.js';
import type { Port } from '../../runtime/port.js';
import { estateInSnapshot, requireAccepted, takeSnapshot } from '../../runtime/state/snapshot.js';
import { closeUnits } from '../../runtime/state/units.js';
import type { Clock } from '../../runtime/time/clock.js';
import { type Field, ValueError } from '../../sdk/index.js';

/**
 * A query from `Records` into `Results`, run as part of a stage. It has nothing to connect, so unlike an app it can be
 * loaded and started without waiting. It starts with its first record, or once saved state has been loaded.
 */
export class StageQuery {
  readonly columns: readonly Field[];
  private readonly input: Input;
  private readonly output: Port;
  private hasState = false;
  private cancelStart = (): void => {};

  static async of(text: string, options: CompileOptions & { readonly clock: Clock }): Promise<StageQuery> {
    const source = { name: 'aggregate', text };
    try {
      return new StageQuery(await Version.of(await planOf(source, options), source, options), options.clock);
    } catch (error) {
      const [first] = error instanceof CompileError ? error.diagnostics : [];
      throw first ? new ValueError([first.message, first.hint].filter(Boolean).join('. ')) : error;
    }
  }

  private constructor(
    private readonly version: Version,
    private readonly clock: Clock,
  ) {
    this.input = version.compiled.inputs.get('Records') as Input;
    this.output = version.compiled.ports.get('Results') as Port;
    this.columns = this.output.fields;
  }

  listen(onResult: (event: Event) => void, onError: (record: ErrorRecord) => void): void {
    this.output.listen(onResult);
    this.version.environment.services.turns.errorHandlers.add(onError);
  }

  send(values: readonly unknown[]): void {
    this.start();
    this.input.sendValues(values);
  }

  flush(): void {
    if (!this.hasState) return;
    this.start();
    const { turns, timeline } = this.version.environment.services;
    turns.take(() => {
      timeline.catchUp();
      closeUnits(this.version.compiled.units);
    });
  }

  save(): Uint8Array | undefined {
    const { compiled, environment } = this.version;
    return this.hasState ? takeSnapshot(compiled.units, environment.services.timeline) : undefined;
  }

  /** Overdue timers fire only once all stages have been loaded. */
  load(bytes: Uint8Array): void {
    requireAccepted(this.version.inherit(estateInSnapshot(bytes)), "The aggregate's state");
    this.hasState = true;
    this.cancelStart = this.clock.setAlarm(this.clock.now(), () => this.start());
  }

  release(): void {
    this.cancelStart();
    this.version.halt();
    this.version.dispose();
  }

  private start(): void {
    const { turns, timeline } = this.version.environment.services;
    if (!turns.isNew) return;
    this.hasState = true;
    turns.start();
    turns.take(() => timeline.start());
  }
}
