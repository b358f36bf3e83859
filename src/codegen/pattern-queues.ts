import { isDeepStrictEqual } from 'node:util';
import { type Expr, isVolatile, nodesOf } from '../plan/expression.js';
import { collectsSeveral, type Operand, type PatternInput } from '../plan/pattern.js';
import { isSettledAt, mustWaitItsTurn, type Search, searchPartials } from '../plan/search.js';
import { asThreshold, type Threshold } from '../plan/threshold.js';
import type { Build } from './build.js';
import { type Code, commaList, js, lines, type Part, quote, when } from './code.js';
import type { Row } from './consumer.js';
import { emit, emitTest, type Inputs } from './expression.js';
import { evaluateKey } from './keys.js';
import type { Scope } from './scope.js';
import { walk, withProbe } from './tables/search.js';

/** One operand of one step, and how an event finds the partial matches that wait there. */
interface Queue {
  readonly step: number;
  readonly operand: Operand;
  readonly search: Search;
  readonly threshold: Threshold | undefined;
  /** The node whose value each seat holds as `compared`. */
  readonly compared: Expr | undefined;
  /** The runtime queue. */
  readonly state: Code;
}

export function queuesOf(pattern: PatternInput, scope: Scope): Queue[] {
  return pattern.steps
    .flatMap(({ operands }, step) => operands.map((operand) => ({ step, operand })))
    .map(({ step, operand }, number) => {
      const search = searchPartials(pattern, step, operand);
      const isCompared = (node: Expr): boolean => node.kind === 'bound' && isSettledAt(pattern, step, node);
      // A sequence has only one partial match to try.
      const threshold = search.rest
        .map(asThreshold)
        .find((each) => each && !pattern.contiguous && isCompared(each.value));
      const compared = threshold?.value ?? search.rest.flatMap(nodesOf).find(isCompared);
      return { step, operand, search, threshold, compared, state: scope.state(`queue${number}`) };
    });
}

/** The queue's entry in the runtime's `Indexing`. */
export function indexingOf(pattern: PatternInput, { search, threshold, compared }: Queue, scope: Scope): Code {
  const keyOf = declareKeyOf(pattern, search, scope) ?? js`undefined`;
  const comparedOf = compared && js`(slots) => ${emit(compared, boundInputs(pattern, js`slots`), scope.build)}`;
  return js`{ parts: ${search.keys.length}, keyOf: ${keyOf}, comparedOf: ${comparedOf ?? js`undefined`}, hasThreshold: ${quote(threshold !== undefined)} }`;
}

export function boundInputs(
  pattern: PatternInput,
  slots: Code,
  event?: Inputs,
): Inputs & Required<Pick<Inputs, 'bound'>> {
  return {
    time: event?.time ?? js`undefined`,
    columns: event?.columns ?? [],
    bound({ slot, position, part }) {
      const index = part === 'time' ? 0 : part + 1;
      const held = js`${slots}[${slot}]`;
      const several = collectsSeveral(pattern, slot);
      if (position === 'all') {
        return several
          ? js`(${held}?.map((event) => event[${index}]) ?? [])`
          : js`(${held} ? [${held}[${index}]] : [])`;
      }
      if (several) return js`(${held}?.at(${position})?.[${index}] ?? null)`;
      return position === 0 || position === -1 ? js`(${held}?.[${index}] ?? null)` : js`null`;
    },
  };
}

/** The key under which a partial match waits. If that cannot be worked out, no event will find it. */
function declareKeyOf(pattern: PatternInput, { keys }: Search, scope: Scope): Code | undefined {
  if (keys.length === 0) return undefined;
  return scope.build.module.function(`${scope.options.hint}_keyOf`, [js`slots`], () => {
    const inputs = boundInputs(pattern, js`slots`);
    const key = evaluateKey(
      keys.map(({ stored }) => stored),
      inputs,
      scope.build,
    );
    return [
      scope.guard(undefined, []).around(inputs, [key.evaluate, js`return ${key.whole};`]),
      js`return ${keys.length === 1 ? js`null` : js`[${commaList(keys.map(() => js`null`))}]`};`,
    ];
  });
}

/** Visits the seats of a `Lane`, unless the event fails the threshold at both of its ends. */
function walkLane(found: Code, { fails }: Threshold, event: Row, build: Build, visit: (seat: Code) => Part): Code {
  const [lane, hopeless] = ['lane', 'hopeless'].map((hint) => build.module.name(hint));
  const failsAt = (end: Code): Code => emitTest(fails, { ...event, bound: () => js`${lane}.${end}` }, build);
  // An overflow is left for the walk, which reports it.
  return js`const ${lane} = ${found};
    if (${lane} !== undefined && ${lane}.first !== null) {
      let ${hopeless} = false;
      try {
        ${hopeless} = ${failsAt(js`lowest`)} && ${failsAt(js`highest`)};
      } catch {}
      if (!${hopeless}) ${walk(js`${lane}.first`, build, (seat) => [js`${lane}.cover(${seat});`, visit(seat)])}
    }`;
}

/** Adds to the site's hits the seats of one queue that the event fits. */
export function tryQueue(
  pattern: PatternInput,
  { search, threshold, compared, state: queue }: Queue,
  event: Row,
  site: Code,
  { build }: Scope,
): Code {
  // What depends on the event alone is tested once, and not for each partial match.
  const common: Expr[] = [];
  search.rest.forEach((condition, index) => {
    const independent = !isVolatile(condition) && nodesOf(condition).every((node) => node.kind !== 'bound');
    if (independent && (!mustWaitItsTurn(condition) || (common.length === index && search.keys.length === 0)))
      common.push(condition);
  });
  const trySeat = (seat: Code): Code => {
    const tests = search.rest.filter((condition) => !common.includes(condition));
    const inputs = boundInputs(pattern, js`${seat}.item.slots`, event);
    const bound: typeof inputs.bound = (node) =>
      isDeepStrictEqual(node, compared) ? js`${seat}.compared` : inputs.bound(node);
    const tried = when(
      tests.map((condition) => emitTest(condition, { ...inputs, bound }, build)),
      js`${site}.hits.push(${seat});`,
    );
    // The fault may lie in what this partial match has bound, and must not hold up the others.
    return js`try {
      ${tried}
    } catch (error) {
      failure ??= error;
    }`;
  };
  const tryAll = (bucket: Code): Code =>
    threshold ? walkLane(bucket, threshold, event, build, trySeat) : walk(js`${bucket}?.first`, build, trySeat);
  const indexed = search.keys.length > 0;
  const anyoneWaits = common.some(mustWaitItsTurn) && js`${queue}.first !== null`;
  return lines(
    when(
      [anyoneWaits, ...common.map((condition) => emitTest(condition, event, build))],
      indexed ? withProbe(search, event, build, (key) => tryAll(key.lookUp(js`${queue}.byKey`))) : tryAll(queue),
    ),
  );
}
