import type { Span } from '../plan/diagnostic.js';
import { nodesOf } from '../plan/expression.js';
import type { PatternInput } from '../plan/pattern.js';
import { Matcher } from '../runtime/pattern/matcher.js';
import { PatternSite } from '../runtime/pattern/site.js';
import { type Code, commaList, finallyDo, js, NOTHING, quote, when } from './code.js';
import { type Consumer, currentOnly, type Row, range, TIME } from './consumer.js';
import { emit } from './expression.js';
import { boundInputs, indexingOf, queuesOf, tryQueue } from './pattern-queues.js';
import type { Scope } from './scope.js';
import type { Intake } from './stream-input.js';

/** Writes the part of a pattern that every event goes through, which is trying filters. A `Matcher` does the rest. */
export function compilePattern(pattern: PatternInput, span: Span, scope: Scope, selector: Consumer): Intake[] {
  const { build } = scope;
  const { module, environment } = build;
  const queues = queuesOf(pattern, scope);
  const timed = queues.some(({ operand }) => operand.kind === 'absence' && operand.duration !== undefined);
  if (timed || pattern.within !== undefined) build.usesTimers('the pattern', span);

  const site = module.name('pattern');
  const shapes = queues.map((queue) => indexingOf(pattern, queue, scope));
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
