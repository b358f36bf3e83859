import type { App } from '../../engine/api.js';
import { compile } from '../../engine/compile.js';
import { ManualClock } from '../../runtime/time/clock.js';
import { type Field, type StreamProcessor, streamProcessor, type TableFunction, type Window } from '../../sdk/index.js';
import { type Args, type Site, type SiteArgument, type Subject, silentLogger } from '../site.js';

export type StreamSubject = Subject<TableFunction | Window | StreamProcessor>;

/** A row that came out of the function. */
export interface Output {
  readonly time: number;
  /** The partition and the position of the row that it stems from. Both are null for a blank row. */
  readonly key: string | null;
  readonly position: number | null;
  readonly expired: boolean;
  readonly columns: readonly unknown[];
}

const markExpired = streamProcessor({
  name: 'millrace:markExpired',
  columns: { $expired: 'bool' },
  process: (ctx, row) => ctx.emit(row, row.expired),
});

/** A function's name as a query can write it, even if it has a hyphen. */
export function quoteName(name: string): string {
  return name.replace(/[^:]*-[^:]*/g, '`$&`');
}

const SUFFIXES: Readonly<Record<string, string>> = { long: 'L', float: 'f', double: 'd' };

/** Text goes in as a variable, which needs no quoting. */
export function spellConstant({ type, constant }: SiteArgument, name: string): string {
  if (constant === null) return 'null';
  return typeof constant === 'string' ? `'\${${name}}'` : `${constant}${SUFFIXES[type] ?? ''}`;
}

/** A table function, window or stream processor in a real query, with a state for each key. */
export class StreamRun {
  readonly outputs: Output[] = [];
  readonly columns: readonly Field[];
  private readonly errors: unknown[] = [];

  private constructor(
    private readonly app: App,
    private readonly clock: ManualClock,
  ) {
    this.columns = app.schema('Out').slice(app.schema('In').length, -1);
    app.onError(({ cause }) => this.errors.push(cause));
    app.on('Out', (event, time) => {
      const { $key: key, $position: position, $expired: expired } = event;
      const columns = this.columns.map(({ name }) => event[name]);
      this.outputs.push({ time, key, position, expired, columns } as Output);
    });
  }

  static async open(
    { entry, catalog, logger = silentLogger }: StreamSubject,
    site: Site,
    saved?: { time: number; bytes: Uint8Array },
  ) {
    const attributes = site.args.map(({ type }, index) => `, arg${index} ${type}`);
    const args = site.args.map((arg, index) =>
      arg.constant === undefined ? `arg${index}` : spellConstant(arg, `arg${index}`),
    );
    const name = quoteName(entry.name);
    const text = `
      define stream In (\`$key\` string, \`$position\` int${attributes.join('')});
      partition with (\`$key\` of In) begin
        from In#${entry.definition.kind === 'window' ? 'window.' : ''}${name}(${args.join(', ')})#${markExpired.name}()
        insert all events into Out;
      end;`;
    const clock = new ManualClock(saved?.time);
    const app = await compile(text, {
      // The engine trusts what built-ins give, but a test must not.
      catalog: catalog.with([{ ...entry, origin: { kind: 'object' } }]),
      functions: [markExpired],
      variables: Object.fromEntries(site.args.map(({ constant }, index) => [`arg${index}`, String(constant)])),
      clock,
      restore: saved?.bytes,
      logger,
    });
    const run = new StreamRun(app, clock);
    await app.start();
    return run;
  }

  /** As all that follow, this throws what the function threw. */
  send(key: string, position: number, args: Args): void {
    this.app.input('In').sendValues([key, position, ...args]);
    this.rethrow();
  }

  wait(milliseconds: number): void {
    this.clock.advanceBy(milliseconds);
    this.rethrow();
  }

  end(): void {
    this.app.flush();
    this.rethrow();
  }

  save(): { time: number; bytes: Uint8Array } {
    return { time: this.clock.now(), bytes: this.app.snapshot() };
  }

  stop(): Promise<void> {
    return this.app.stop();
  }

  private rethrow(): void {
    if (this.errors.length > 0) throw this.errors.splice(0)[0];
  }
}
