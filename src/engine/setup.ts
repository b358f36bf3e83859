import { folderResources } from '../catalog/resources.js';
import { Build, type Environment } from '../codegen/build.js';
import { compileCondition } from '../codegen/condition.js';
import { blame } from '../plan/call.js';
import { type CallUse, callsOfCondition } from '../plan/contents.js';
import type { Diagnostic } from '../plan/diagnostic.js';
import type { WindowPlan } from '../plan/query.js';
import { Host } from '../runtime/host.js';
import type { Prepared } from '../runtime/prepared.js';
import { SharedStates } from '../runtime/state/shared-states.js';
import { type Clock, wallClock } from '../runtime/time/clock.js';
import { requireCallbacks } from '../sdk/definition.js';
import {
  ACCUMULATOR_CALLBACKS,
  type CallSite,
  type Condition,
  type Context,
  DefinitionError,
  isPromise,
  type Logger,
} from '../sdk/index.js';

const REQUIRED_CALLBACKS = {
  aggregate: ACCUMULATOR_CALLBACKS,
  table: ['process'],
  streamProcessor: ['process'],
  window: ['onRow'],
};

/** Runs the `setup` of each call, and gathers the callbacks that the code generator will bind. */
export class Setups {
  readonly calls = new Map<CallSite, Prepared<unknown>>();
  readonly diagnostics: Diagnostic[] = [];
  readonly shared = new SharedStates();

  constructor(
    /** Absent for calls that belong to no app, such as a batch query's. */
    private readonly environment: Environment | undefined,
    private readonly logger: Logger,
    private readonly clock: Clock = environment?.services.clock ?? wallClock,
  ) {}

  /** One after another, in the order of the text. */
  async run(uses: readonly CallUse[]): Promise<void> {
    for (const use of uses) {
      const pending = this.begin(use);
      if (pending) await pending;
    }
  }

  /** For what is compiled while the app runs, which cannot wait. */
  runNow(uses: readonly CallUse[]): void {
    for (const use of uses) {
      if (this.begin(use))
        this.fail(use, new DefinitionError('its setup is async, so only the queries of an app can call it'));
    }
  }

  /** Gives a promise, which never rejects, if the setup is async. */
  private begin(use: CallUse): Promise<void> | undefined {
    const { call } = use;
    if (this.calls.has(call.site)) return undefined;
    const context = this.contextFor(use);
    const finish = (returned: unknown): void => {
      this.calls.set(call.site, { call, context, callbacks: callbacksOf(use, returned) });
    };
    try {
      const returned = call.entry.definition.setup?.(context as never);
      if (isPromise(returned)) return returned.then(finish).catch((error) => this.fail(use, error));
      finish(returned);
    } catch (error) {
      this.fail(use, error);
    }
    return undefined;
  }

  private fail({ call }: CallUse, error: unknown): void {
    this.diagnostics.push(blame(call, error));
  }

  private contextFor(use: CallUse): Context {
    const { window } = use;
    const compile = window && ((text: string) => this.compileCondition(window, text));
    return { ...contextOf(use, this.logger, this.clock, this.shared), ...(compile && { compile }) };
  }

  private compileCondition({ call, planCondition }: WindowPlan, text: string): () => Condition {
    if (!call.entry.definition.compiles)
      throw new DefinitionError('it calls compile, but does not declare compiles: true');
    const plan = planCondition(text);
    const setups = new Setups(this.environment, this.logger);
    setups.runNow(callsOfCondition(plan));
    if (setups.diagnostics[0]) throw new Error(setups.diagnostics[0].message);
    const build = new Build(this.environment, setups.calls, false);
    const host = new Host(build.environment.services, undefined, call.span, 0);
    return compileCondition(plan, call.site.inputs.length, host, build);
  }
}

export function contextOf(
  { call, expiry }: CallUse,
  log: Logger,
  clock: Clock = wallClock,
  states = new SharedStates(),
): Context {
  const resources = call.entry.resources ?? folderResources(process.cwd());
  const shared: Context['shared'] = (name, shape, make) => states.obtain(call.site, name, shape, make);
  return { ...call.site, outputs: call.outputs, resources, log, clock, shared, ...(expiry && { expiry }) };
}

/** What `setup` returned, if anything, takes the place of the definition's own callbacks. */
export function callbacksOf({ call, window }: CallUse, returned: unknown): unknown {
  const { definition } = call.entry;
  if (definition.kind === 'scalar') {
    const callback = typeof returned === 'function' ? returned : definition.call;
    if (!callback) throw new DefinitionError('it has no "call", and its setup returned none');
    return callback;
  }
  const required = REQUIRED_CALLBACKS[definition.kind];
  const replaces = typeof returned === 'object' && returned !== null && required.some((name) => name in returned);
  const callbacks = { ...(replaces ? returned : definition.callbacks), setup: undefined };
  requireCallbacks(callbacks, window?.shape ? [] : required);
  return callbacks;
}
