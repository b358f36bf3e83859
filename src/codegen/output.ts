import type { Span } from '../plan/diagnostic.js';
import type { RateLimit, Selection } from '../plan/query.js';
import { OutputRow } from '../runtime/event.js';
import { arranger } from '../runtime/ordering.js';
import { limiterFor } from '../runtime/rate-limits.js';
import { SnapshotLimiter, type SnapshotShape } from '../runtime/snapshot-limit.js';
import { keyOf } from '../sdk/index.js';
import { type Code, commaList, js, lines, NOTHING } from './code.js';
import type { Outlet } from './projection.js';
import type { Scope, Target } from './scope.js';

export interface OutputPlan {
  readonly selection: Selection;
  readonly rate: RateLimit | undefined;
  /** How many columns an input row has, and whether rows ever leave. A snapshot depends on both. */
  readonly width: number;
  readonly windowed: boolean;
  readonly span: Span | undefined;
}

/** Sorts, limits and rate-limits the selected rows, and sends them to the target. Rows wait only if they have to. */
export function compileOutput(plan: OutputPlan, target: Target, scope: Scope): Outlet {
  const { selection, rate } = plan;
  const { build } = scope;
  const { module } = build;
  const arranges = selection.orderBy.length > 0 || selection.offset > 0 || selection.limit !== undefined;
  const direct = !arranges && !rate;
  if (direct && !target.chunked) return { row: (row) => target.one(row.time, row.values), end: () => NOTHING };

  const limiter = rate && declareLimiter(rate, plan, target, scope);
  const follows = rate?.kind === 'snapshot' && plan.windowed;
  const chunk = module.name('chunk');
  module.declare(js`let ${chunk} = [];`);
  const release = scope.function('release', [], () => [
    js`const rows = ${arranges ? js`${module.bind(arranger(selection), 'arrange')}(${chunk})` : chunk};`,
    js`${chunk} = [];`,
    arranges && js`if (rows.length === 0) return;`,
    limiter ? js`${limiter}.push(rows);` : target.many(js`rows`),
  ]);

  return {
    ...(follows && {
      follower: { leave: (ticket) => js`${limiter}.leave(${ticket});`, reset: () => js`${limiter}.reset();` },
    }),
    row(row) {
      if (direct && row.alone) return target.one(row.time, row.values);
      const group = !rate
        ? js`null`
        : selection.groupBy.length > 1
          ? js`${module.bind(keyOf)}(${row.group})`
          : row.group;
      const sortKeys = row.sortKeys.length > 0 ? js`[${commaList(row.sortKeys)}]` : js`null`;
      const parts = [
        rate ? build.timestamp(row.time) : row.time,
        js`[${commaList(row.values)}]`,
        row.expired,
        group,
        sortKeys,
        follows && row.tickets,
      ];
      return lines(
        js`${chunk}.push(new ${module.bind(OutputRow)}(${commaList(parts)}));`,
        follows && js`if (!${row.expired}) ${limiter}.enter(${chunk}.at(-1));`,
        row.alone && js`${release}(s);`,
      );
    },
    end: () => js`if (${chunk}.length > 0) ${release}(s);`,
  };
}

function declareLimiter(
  rate: RateLimit,
  { selection, width, windowed, span }: OutputPlan,
  target: Target,
  scope: Scope,
): Code {
  const { build } = scope;
  const { module } = build;
  if (rate.kind === 'snapshot' || rate.unit === 'milliseconds') build.usesTimers('the output rate', span);
  const publish = js`(rows) => ${scope.function('publish', [js`rows`], () => target.many(js`rows`))}(s, rows)`;
  if (rate.kind !== 'snapshot') {
    return scope.addState(
      'limiter',
      js`${module.bind(limiterFor)}(${module.bind(rate, 'rate')}, ${scope.host}, ${publish})`,
    );
  }
  const aggregated = selection.columns.map(({ value }) => value.kind === 'column' && value.index >= width);
  const shape: SnapshotShape = { every: rate.every, windowed, grouped: selection.groupBy.length > 0, aggregated };
  return scope.addState(
    'limiter',
    js`new ${module.bind(SnapshotLimiter)}(${module.bind(shape, 'shape')}, ${scope.host}, ${publish})`,
  );
}
