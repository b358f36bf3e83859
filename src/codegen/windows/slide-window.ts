import type { Call } from '../../plan/expression.js';
import { CallError } from '../../runtime/errors/failure.js';
import { Ring } from '../../runtime/ring.js';
import { ArgumentError, type Shape } from '../../sdk/index.js';
import { type Code, js, lines, NOTHING } from '../code.js';
import { type Consumer, currentOnly, type Row, readsOf, TIME, union } from '../consumer.js';
import { emit } from '../expression.js';
import { RingCode } from './ring.js';
import { expire, type WindowPlace } from './window.js';

type Slide = Extract<Shape, { kind: 'slide' }>;

/** A window of the last so many rows, or of the last so much time by the clock or by an attribute. */
export function compileSlide(
  call: Call,
  { count, duration, time }: Slide,
  place: WindowPlace,
  next: Consumer,
): Consumer {
  const { scope, guard } = place;
  const { build } = scope;
  const { module } = build;
  const ownTime = call.args.find((argument) => argument.parameter.name === time)?.value;
  const hasTimer = duration !== undefined && !ownTime;
  const { current, expired, leaving } = next.reads;

  const stored = union(leaving, expired, expired && guard.reads);
  const reads = new Set([...stored].filter((index) => index !== TIME || leaving?.has(TIME)));
  const ring = new RingCode(place, next, {
    base: Ring,
    reads,
    keepsAll: !place.storedLater || expired !== undefined,
    limit: count ?? Number.POSITIVE_INFINITY,
    clocked: duration !== undefined,
  });

  const expireOldest = scope.function('expireOldest', [js`ring`, js`now`], () => {
    const { statements, row } = ring.shift();
    return [statements, expire(row, () => js`now`, guard, next)];
  });
  const oldestDue = js`ring.clock[ring.head] + ${duration ?? 0}`;
  // An attribute may count nanoseconds, which are bigints. Those compare with numbers, but cannot be added to them.
  const isExact = ownTime?.type === 'long';
  const isOld = (now: Code): Code => (isExact ? js`ring.clock[ring.head] <= horizon` : js`${oldestDue} <= ${now}`);
  const expireOld = (now: Code): Code => js`if (ring.size > 0 && ${isOld(now)}) {
      do ${expireOldest}(s, ring, ${now}); while (ring.size > 0 && ${isOld(now)});
      if (ring.size < ring.capacity >> 3) ring.shrink();
    }`;
  const setTimer = js`if (ring.size > 0 && ${oldestDue} < ring.timer.due) ring.timer.set(${oldestDue});`;

  if (hasTimer) {
    build.usesTimers(`the window ${call.site.name}`, call.span);
    const onTimer = scope.function('onTimer', [], () => [ring.open, expireOld(build.now()), setTimer, next.end()]);
    ring.declare(
      js`this.timer = ${scope.host}.timer('expiry', () => ${onTimer}(s)${place.isRightSide && js`, true`});`,
    );
  } else ring.declare(NOTHING);

  const readOwnTime = (row: Row): Code | undefined => {
    const refuseNull = (): never => {
      throw new CallError(call, new ArgumentError(time ?? 'time', 'is null, so the event has no place in the window'));
    };
    if (!ownTime) return undefined;
    const value = js`${emit(ownTime, row, build)} ?? ${module.bind(refuseNull)}()`;
    if (!isExact) return js`const now = Number(${value});`;
    const span = duration ?? 0;
    return js`const exact = ${value};
      const now = Number(exact);
      const horizon = typeof exact === 'number' ? exact - ${span} : exact - ${module.bind(BigInt(Math.ceil(span)), 'span')};`;
  };

  return {
    ...currentOnly(union(current, ring.stored, readsOf([ownTime]), hasTimer ? [TIME] : [])),
    end: next.end,
    row(row) {
      const now = ownTime ? js`now` : hasTimer || expired ? build.now() : js`undefined`;
      const alone = row.alone && !expired;
      const entered = {
        ...row,
        alone,
        tickets: [js`ring.firstTicket + ring.size - 1`],
        memo: ring.rowAt(js`0`).memo,
        counts: undefined,
      };
      return js`{
        ${readOwnTime(row)}
        ${ring.open}
        ${duration !== undefined && expireOld(now)}
        ${count !== undefined && js`if (ring.size === ${count}) ${expireOldest}(s, ring, ${now});`}
        ${ring.push(row, isExact ? js`exact` : ownTime ? now : hasTimer ? build.timestamp(row.time) : undefined)}
        ${hasTimer && setTimer}
        ${row.alone && !alone ? lines(guard.around(row, next.row(entered)), next.end()) : next.row(entered)}
      }`;
    },
  };
}
