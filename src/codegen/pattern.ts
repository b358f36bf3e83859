import type { Span } from '../plan/diagnostic.js';
import { type Expr, isVolatile, nodesOf } from '../plan/expression.js';
import { collectsSeveral, type Operand, type PatternInput } from '../plan/pattern.js';
import { isSettledAt, mustWaitItsTurn, type Search, searchPartials } from '../plan/search.js';
import { Matcher } from '../runtime/pattern/matcher.js';
import { PatternSite } from '../runtime/pattern/site.js';
import { type Code, commaList, finallyDo, js, lines, NOTHING, quote, when } from './code.js';
import { type Consumer, currentOnly, type Row, range, TIME } from './consumer.js';
import { emit, emitTest, type Inputs } from './expression.js';
import { evaluateKey } from './keys.js';
import type { Scope } from './scope.js';
import type { Intake } from './stream-input.js';
import { walk, withProbe } from './tables/search.js';

/** One operand of one step, and how an event finds the partial matches that wait there. */
interface Queue {
  readonly step: number;
  readonly operand: Operand;
  readonly search: Search;
  /** The node whose value each seat holds as `compared`. */
  readonly compared: Expr | undefined;
  /** The runtime queue. */
  readonly state: Code;
}

/** Writes the part of a pattern that every event goes through, which is trying filters. A `Matcher` does the rest. */
export function compilePattern(pattern: PatternInput, span: Span, scope: Scope, selector: Consumer): Intake[] {
  const { build } = scope;
  const { module, environment } = build;
  const queues = pattern.steps
    .flatMap((step, index) =>
      step.operands.map((operand) => ({ step: index, operand, search: searchPartials(pattern, index, operand) })),
    )
    .map((queue, number): Queue => {
      const isCompared = (node: Expr): boolean => node.kind === 'bound' && isSettledAt(pattern, queue.step, node);
      const compared = queue.search.rest.flatMap(nodesOf).find(isCompared);
      return { ...queue, compared, state: scope.state(`queue${number}`) };
    });
  const timed = queues.some(({ operand }) => operand.kind === 'absence' && operand.duration !== undefined);
  if (timed || pattern.within !== undefined) build.usesTimers('the pattern', span);

  const site = module.name('pattern');
  const shapes = queues.map(({ search, compared }) => {
    const keyOf = declareKeyOf(pattern, search, scope) ?? js`undefined`;
    const comparedOf = compared
      ? js`(slots) => ${emit(compared, boundInputs(pattern, js`slots`), build)}`
      : js`undefined`;
    return js`{ parts: ${search.keys.length}, keyOf: ${keyOf}, comparedOf: ${comparedOf} }`;
  });
  const siteArgs = [
    module.bind(pattern, 'plan'),
    js`[${commaList(shapes)}]`,
    scope.host,
    scope.slack,
    quote(environment.plan.playback !== undefined),
  ];
  module.declare(js`const ${site} = new ${module.bind(PatternSite)}(${commaList(siteArgs)});`);

  const deliver = scope.function('onMatches', [js`time`], () => {
    const columns = pattern.captures.map((_, index) => js`c${index}`);
    const row: Row = { time: js`time`, columns, expired: false, alone: true, tickets: [] };
    return js`const { items, length } = ${site}.matches;
      for (let index = 0; index < length; index++) {
        const { slots } = items[index];
        ${pattern.captures.map((capture, index) => js`const ${columns[index]} = ${emit(capture, boundInputs(pattern, js`slots`), build)};`)}
        ${scope.guard(undefined, pattern.fields).around(row, selector.row(row))}
      }
      ${site}.matches.clear();`;
  });
  const state = scope.addState('pattern', js`new ${module.bind(Matcher)}(${site}, ${deliver}, s)`);
  for (const number of queues.keys()) scope.addShortcut(`queue${number}`, js`${state}.queues[${number}]`);
  const everything = [...pattern.captures, ...queues.flatMap(({ operand }) => operand.filter ?? [])].flatMap(nodesOf);
  scope.layout.bound = everything.flatMap((node) =>
    node.kind === 'bound' && node.part !== 'time' ? { slot: node.slot, column: node.part } : [],
  );

  return [...new Set(queues.map(({ operand }) => operand.source))].map((source) => {
    const own = queues.filter(({ operand }) => operand.source === source);
    const slots = own.flatMap(({ operand }) => (operand.kind === 'event' ? [operand.slot] : []));
    const read = new Set(
      everything.flatMap((node) =>
        node.kind === 'bound' && slots.includes(node.slot) && node.part !== 'time' ? [node.part] : [],
      ),
    );
    const width = build.fieldsOf(source).length;
    const kept = build.environment.keepRows ? new Set(range(width)) : read;
    // Two operands of one step each have a queue, and the step's own order runs across both.
    const interleaves = own.some((queue, index) => queue.step === own[index + 1]?.step);

    const row = (event: Row): Code => {
      const time = build.timestamp(event.time);
      const bound = js`[${commaList([time, ...range(Math.max(-1, ...kept) + 1).map((index) => (kept.has(index) ? event.columns[index] : js`undefined`))])}]`;
      const advance = [
        interleaves && js`${site}.hits.sort((a, b) => b.queue.step.index - a.queue.step.index || a.ticket - b.ticket);`,
        js`matcher.${pattern.contiguous ? js`advanceAdjacent` : js`advance`}(${bound});`,
      ];
      const steps = [
        pattern.within !== undefined && [
          js`${site}.observe(${time});`,
          js`if (${time} - matcher.earliestStart > ${pattern.within}) matcher.discardOld(${time});`,
        ],
        pattern.contiguous && pattern.repeats.length > 0 && js`matcher.offerFreshStart();`,
        own.toSorted((a, b) => b.step - a.step).map((queue) => tryQueue(pattern, queue, event, site, scope)),
        when([!pattern.contiguous && js`${site}.hits.length > 0`], advance),
        js`if (failure !== undefined) throw failure;`,
      ];
      const finish = [js`${site}.hits.clear();`, js`if (${site}.matches.length > 0) ${deliver}(s, ${time});`];
      return finallyDo([js`const matcher = ${state};`, js`let failure;`, steps], finish);
    };
    return { source, consumer: { ...currentOnly(new Set([TIME, ...range(width)])), row, end: () => NOTHING } };
  });
}

function boundInputs(pattern: PatternInput, slots: Code, event?: Inputs): Inputs & Required<Pick<Inputs, 'bound'>> {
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

/** Adds to the site's hits the seats of one queue that the event fits. */
function tryQueue(
  pattern: PatternInput,
  { search, compared, state: queue }: Queue,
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
  const visitFrom = (first: Code): Code =>
    walk(first, build, (seat) => {
      const tests = search.rest.filter((condition) => !common.includes(condition));
      const inputs = boundInputs(pattern, js`${seat}.item.slots`, event);
      const bound: typeof inputs.bound = (node) => (node === compared ? js`${seat}.compared` : inputs.bound(node));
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
    });
  const indexed = search.keys.length > 0;
  const anyoneWaits = common.some(mustWaitItsTurn) && js`${queue}.first !== null`;
  return lines(
    when(
      [anyoneWaits, ...common.map((condition) => emitTest(condition, event, build))],
      indexed
        ? withProbe(search, event, build, (key) => visitFrom(js`${key.lookUp(js`${queue}.byKey`)}?.first`))
        : visitFrom(js`${queue}.first`),
    ),
  );
}
