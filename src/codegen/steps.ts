import type { Call, Expr } from '../plan/expression.js';
import type { Step } from '../plan/query.js';
import { blame } from '../runtime/errors/failure.js';
import { ChunkStep, ProcessorSite, ProcessorStep, TableStep } from '../runtime/processor.js';
import type { ProcessorCallbacks, StreamProcessor, TableFunction } from '../sdk/index.js';
import { evaluateArguments, invoke } from './calls.js';
import { type Code, commaList, joined, js, lines, NOTHING, when } from './code.js';
import {
  type Consumer,
  eventOfRow,
  type Reads,
  type Row,
  readsOf,
  rowOfEvent,
  TIME,
  union,
  within,
} from './consumer.js';
import { emit, emitTest } from './expression.js';
import type { Guard, Scope } from './scope.js';

export interface StepPlace {
  readonly scope: Scope;
  readonly guard: Guard;
  /** Starts the roles of the steps' states. */
  readonly role: string;
  /** How many columns come in. */
  readonly width: number;
  /** Whether expired rows come this way. */
  readonly expiring: boolean;
}

export function widthAfter(steps: readonly Step[], width: number): number {
  const added = (step: Step): number =>
    step.kind === 'filter' ? 0 : (step.kind === 'compute' ? step.values : step.call.outputs).length;
  return steps.reduce((sum, step) => sum + added(step), width);
}

export function compileSteps(steps: readonly Step[], place: StepPlace, last: Consumer): Consumer {
  return steps.reduceRight((next, step, index) => {
    const here = { ...place, role: `${place.role}${index}`, width: widthAfter(steps.slice(0, index), place.width) };
    if (step.kind === 'process') return process(step.call, here, next);
    return step.kind === 'filter' ? filter(step.condition, here, next) : compute(step.values, here, next);
  }, last);
}

/** What a step reads: its own inputs, and those of later operators that it does not make itself. */
function readsThrough(own: Reads, width: number, next: Consumer): Consumer['reads'] {
  const { current, expired, leaving } = next.reads;
  return {
    current: union(own, within(current, width)),
    expired: expired && union(own, within(expired, width)),
    leaving,
  };
}

function filter(condition: Expr, { scope, width }: StepPlace, next: Consumer): Consumer {
  const passing = (take: Consumer['row']) => (row: Row) => when([emitTest(condition, row, scope.build)], take(row));
  return {
    ...next,
    reads: readsThrough(readsOf([condition]), width, next),
    row: passing((row) => next.row(row)),
    hold: next.hold && passing(next.hold),
  };
}

function compute(values: readonly Expr[], { scope: { build }, width }: StepPlace, next: Consumer): Consumer {
  return {
    ...next,
    reads: readsThrough(readsOf(values), width, next),
    hold: undefined,
    row(row) {
      const names = values.map(() => build.module.name('computed'));
      const statements = values.map((value, index) => js`const ${names[index]} = ${emit(value, row, build)};`);
      return lines(statements, next.row({ ...row, columns: [...row.columns, ...names] }));
    },
  };
}

function process(call: Call<TableFunction | StreamProcessor>, place: StepPlace, next: Consumer): Consumer {
  const { scope, guard, width, expiring } = place;
  const { build } = scope;
  const { module } = build;
  const prepared = build.prepared<ProcessorCallbacks>(call);
  const isTable = call.entry.definition.kind === 'table';
  // A stream processor may hold rows back, so a row leaves later operators when it passes on the expired one.
  const relaysLeaving = expiring && !isTable;
  build.readsClock = true;
  if (prepared.callbacks.onTimer) build.usesTimers(`#${call.site.name}`, call.span);

  const state = scope.state(place.role);
  const forward = scope.function('forward', [], () => {
    const emitted = (expired: boolean): Code => {
      const row = rowOfEvent(js`event`, width + call.outputs.length, expired);
      const shown = (!expired || next.reads.expired) && guard.around(row, next.row(row));
      return lines(expired && relaysLeaving && next.reads.leaving && next.leave(row), shown);
    };
    const byKind = js`if (event.expired) {
      ${expiring && emitted(true)}
    } else {
      ${emitted(false)}
    }`;
    return js`for (const event of ${state}.takeEmitted()) {
      ${byKind}
    }`;
  });
  const deliver = scope.function('deliver', [], () => [js`${forward}(s);`, next.end()]);
  const endsChunks = !isTable && prepared.callbacks.onChunkEnd !== undefined;
  const settle =
    endsChunks &&
    scope.function('settle', [], () => {
      const endChunk = guard.around(rowOfEvent(js`event`, width, false), js`${state}.endChunk();`);
      return js`const event = ${state}.takeLast();
      ${when([js`event !== null`], endChunk)}
      ${forward}(s);`;
    });
  const settled = (rest: Code): Code => lines(settle && js`${settle}(s);`, rest);
  const site = module.bind(new ProcessorSite(prepared, scope.options.host, width), 'step');
  const processorStep = endsChunks ? ChunkStep : ProcessorStep;
  scope.addState(place.role, js`new ${module.bind(isTable ? TableStep : processorStep)}(${site}, ${deliver}, s)`);

  const own = union(readsOf(call.args.map((arg) => arg.value)), guard.reads, [TIME]);
  // Only a stream processor can hold rows.
  const held = isTable ? [] : scope.holds(place.role, readsThrough(own, width, next).current, width);
  const reads = readsThrough(union(own, held), width, next);
  scope.layout.extensions.set(place.role, prepared);
  return {
    reads: relaysLeaving
      ? { current: reads.current, expired: union(reads.current, reads.expired), leaving: undefined }
      : reads,
    leave: (row) => (relaysLeaving ? NOTHING : next.leave(row)),
    reset: next.reset,
    end: () => settled(next.end()),
    row(row) {
      const args = evaluateArguments(call, row, build);
      const received = module.name('received');
      const callback = module.bind(prepared.callbacks.process, call.site.name);
      // Null gives no rows from a table function. A stream processor is passed by, so that the event is not lost.
      const bypass = js`${state}.emit(${commaList([received, ...call.outputs.map(() => js`null`)])});`;
      return js`${args.evaluate}
      const ${received} = ${state}.receive(${eventOfRow(row, build)});
      try {
        ${invoke(call, callback, [state, !isTable && received, ...args.values], args.present, build)}
        ${!isTable && args.present.length > 0 && js`if (!(${joined(args.present, js` && `)})) ${bypass}`}
      } catch (error) {
        ${isTable && js`${state}.takeEmitted();`}
        throw ${module.bind(blame)}(${module.bind(call, 'site')}, error);
      } finally {
        ${row.alone ? settled(js`${deliver}(s);`) : js`${forward}(s);`}
      }`;
    },
  };
}
