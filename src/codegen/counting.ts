import type { Call } from '../plan/expression.js';
import type { Build } from './build.js';
import { type Code, commaList, finallyDo, js, lines, NOTHING } from './code.js';
import { columnsOfArray } from './consumer.js';
import type { Target } from './scope.js';

/** Adds to a tally. Without the option `metrics`, nothing here writes any code. */
export function count(kind: 'stream' | 'in' | 'out', name: string, amount: Code | 1, build: Build): Code {
  const tally = build.counters?.tally(kind, name);
  return tally ? js`${build.module.bind(tally, 'tally')}.count += ${amount};` : NOTHING;
}

/** A query's target, with what goes there counted. */
export function countedTarget(target: Target, query: string, build: Build): Target {
  if (!build.counters) return target;
  return {
    chunked: target.chunked,
    one: (time, values) => lines(count('out', query, 1, build), target.one(time, values)),
    many: (events) => lines(count('out', query, js`${events}.length`, build), target.many(events)),
  };
}

/** A callback that counts its calls. A user's also times a sample of them, and notes that it is running. */
export function counted(call: Call, callback: Code, arity: number, kind: 'calls' | 'upkeep', build: Build): Code {
  const { counters, module } = build;
  const builtIn = call.entry.origin.kind === 'built-in';
  if (!counters || (builtIn && kind === 'upkeep')) return callback;
  const { name } = call.site;
  const tally = module.bind(counters.tally(kind, name), 'tally');
  const params = Array.from({ length: arity }, (_, index) => js`a${index}`);
  const plain = js`${callback}(${commaList(params)})`;
  return module.function(`counted_${name}`, params, () => {
    if (builtIn) return [js`${tally}.count++;`, js`return ${plain};`];
    const sampled = js`return ++${tally}.count < ${tally}.nextSample ? ${plain} : ${tally}.timed(${commaList([callback, ...params])});`;
    if (!counters.activity) return sampled;
    const cell = js`${module.bind(counters.activity.cells, 'activity')}[0]`;
    const entered = js`${cell} = ${counters.activity.numberOf(name)};`;
    return [js`const outer = ${cell};`, entered, finallyDo(sampled, js`${cell} = outer;`)];
  });
}

/** A query's target, with what goes there shown to the app's `tap`. */
export function tappedTarget(target: Target, query: string, { environment, module }: Build): Target {
  const { tap } = environment;
  if (!tap) return target;
  const show = module.bind((values: readonly unknown[]) => tap(query, values), 'tap');
  return {
    chunked: target.chunked,
    one(time, values) {
      // A value is code that may call a function, which must not run twice.
      const row = module.name('tapped');
      const kept = columnsOfArray(row, values.length);
      return js`{ const ${row} = [${commaList(values)}]; ${show}(${row}); ${target.one(time, kept)} }`;
    },
    many: (events) => lines(js`for (const { values } of ${events}) ${show}(values);`, target.many(events)),
  };
}
