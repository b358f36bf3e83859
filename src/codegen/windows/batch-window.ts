import type { Call } from '../../plan/expression.js';
import { BatchRing } from '../../runtime/ring.js';
import { boundaryAfter, type Shape } from '../../sdk/index.js';
import { type Code, js, lines, NOTHING, type Part } from '../code.js';
import { type Consumer, currentOnly, union } from '../consumer.js';
import { RingCode } from './ring.js';
import { expire, type WindowPlace } from './window.js';

type Batch = Extract<Shape, { kind: 'batch' }>;

/** A window that flushes every so many rows, or every period. */
export function compileBatch(call: Call, shape: Batch, place: WindowPlace, next: Consumer): Consumer {
  const { scope, guard, aggregatesAtOnce } = place;
  const { build } = scope;
  const { current, expired, leaving } = next.reads;
  const reads = union(current, expired, leaving, guard.reads);
  const ring = new RingCode(place, next, {
    base: BatchRing,
    reads: aggregatesAtOnce ? new Set() : reads,
    keepsAll: true,
    limit: Number.POSITIVE_INFINITY,
    clocked: false,
  });

  const flush = scope.function('flush', [], () => [
    ring.open,
    js`ring.collected = 0;`,
    // The consumer has had the rows already, as one chunk that was left open.
    aggregatesAtOnce ? [next.end(), next.reset()] : showStoredBatch(ring, place, next),
  ]);

  let afterRow: Code;
  let timer: Part = NOTHING;
  if ('count' in shape) afterRow = js`if (ring.collected === ${shape.count}) ${flush}(s);`;
  else {
    build.usesTimers(`the window ${call.site.name}`, call.span);
    // The timer rests while there is nothing to flush or expire. The next row sets it to the same beat.
    const onTimer = scope.function('onTimer', [js`due`], () => [
      ring.open,
      js`${flush}(s);`,
      js`if (ring.size > 0) ring.timer.set(due + ${shape.duration});`,
    ]);
    timer = js`this.timer = ${scope.host}.timer('step', (due) => ${onTimer}(s, due));`;
    const origin = shape.start ?? js`(ring.origin ??= ${build.now()})`;
    afterRow = js`if (!ring.timer.isSet) ring.timer.set(${build.module.bind(boundaryAfter)}(${build.now()}, ${origin}, ${shape.duration}));`;
  }
  ring.declare(
    [js`this.shown = this.collected = 0;`, js`this.origin = null;`, timer],
    js`close() {
      if (this.collected > 0) ${flush}(this.owner);
    }`,
  );

  return {
    ...currentOnly(union(reads, ring.stored)),
    end: () => NOTHING,
    row: (row) => js`{
      ${ring.open}
      ${aggregatesAtOnce ? next.row({ ...row, alone: false }) : ring.push(row)}
      ring.collected++;
      ${afterRow}
    }`,
  };
}

/** The batch before expires, and the collected rows enter. They stay stored only if someone must see them leave. */
function showStoredBatch(ring: RingCode, { scope, guard }: WindowPlace, next: Consumer): Code {
  const oldest = ring.shift();
  const row = ring.rowAt(js`offset`);
  const rowsStay = next.reads.expired !== undefined || next.reads.leaving !== undefined;
  const expireShown = js`for (; ring.shown > 0; ring.shown--) {
    ${oldest.statements}
    ${expire(oldest.row, () => scope.build.now(), guard, next)}
  }`;
  const showCollected = js`for (let offset = 0; offset < ring.size; offset++) {
    ${ring.slotAt(js`offset`)}
    ${guard.around(row, next.row(row))}
  }`;
  const forget = js`while (ring.size > 0) {
    ${oldest.statements}
  }`;
  // Before the rows go, the ring's size is that of a batch, which the next one is likely to need again.
  return rowsStay
    ? lines(expireShown, js`ring.shrink();`, next.reset(), showCollected, js`ring.shown = ring.size;`, next.end())
    : lines(js`ring.shrink();`, showCollected, forget, next.end(), next.reset());
}
