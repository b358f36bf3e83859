import type { StreamInput } from '../plan/query.js';
import { type Code, js, lines } from './code.js';
import { type Consumer, columnVariables, type Row, rowOfEvent } from './consumer.js';
import { count } from './counting.js';
import type { Guard, Reader, Scope } from './scope.js';
import { compileSteps, widthAfter } from './steps.js';
import { compileWindow, expire } from './windows/window.js';

/** What a query does with the events of one source. A self-join does two things with each. */
export interface Intake {
  readonly source: string;
  readonly consumer: Consumer;
}

export interface InputPlace {
  readonly scope: Scope;
  /** Starts the roles of the input's states: empty, or a side of a join. */
  readonly side: string;
  readonly aggregatesAtOnce: boolean;
}

export const windowRole = (side: string): string => `${side}window`;

/** Puts an input's steps and window before `last`. */
export function compileStreamInput(
  input: StreamInput,
  { scope, side, aggregatesAtOnce }: InputPlace,
  last: Consumer,
): Intake {
  const { source, window } = input;
  const guard = scope.guardSource(source);
  const windowWidth = input.fields.length - widthAfter(input.after, 0);
  const after = compileSteps(
    input.after,
    { scope, guard, role: `${side}after`, width: windowWidth, expiring: true },
    last,
  );
  const fields = input.fields.slice(0, windowWidth);
  const windowed = window
    ? compileWindow(
        window,
        {
          scope,
          guard,
          role: windowRole(side),
          isRightSide: side === 'right_',
          fields,
          aggregatesAtOnce,
          storedLater: side !== '',
        },
        after,
      )
    : after;
  const width = windowWidth - widthAfter(input.before, 0);
  const expiring = scope.build.environment.plan.windows.has(source);
  return {
    source,
    consumer: compileSteps(input.before, { scope, guard, role: `${side}before`, width, expiring }, windowed),
  };
}

/** Declares the functions through which events come in, one pair for each source. */
export function declareReaders(intakes: readonly Intake[], scope: Scope): Reader[] {
  return [...new Set(intakes.map(({ source }) => source))].map((source) => {
    const consumers = intakes.filter((intake) => intake.source === source).map(({ consumer }) => consumer);
    return declareIntake(source, consumers, scope.build.environment.plan.windows.has(source), scope);
  });
}

/** `typed` is true where expired events come in too. */
export function declareIntake(source: string, consumers: readonly Consumer[], typed: boolean, scope: Scope): Reader {
  const guard = scope.guardSource(source);
  const width = scope.build.fieldsOf(source).length;
  const columns = columnVariables(width);
  const single: Row = { time: js`time`, columns, expired: false, alone: true, tickets: [] };
  const { host, owner } = scope.options;
  const countIn = (amount: Code | 1): Code | false =>
    owner.id.startsWith('query ') && count('in', host.label ?? '', amount, scope.build);
  const takeOne = typed
    ? undefined
    : scope.entry(() => [countIn(1), consumers.map((each) => takeCurrent(single, each, guard))]);
  const one = takeOne && scope.function(`on${source}`, [js`time`, ...columns], () => takeOne);

  const inChunk = { ...rowOfEvent(js`event`, width, false), tickets: [], counts: undefined };
  const take = (consumer: Consumer): Code =>
    typed ? takeTyped(consumer, width, guard) : takeCurrent(inChunk, consumer, guard);
  // Each side of a self-join finishes with an event before the other sees it.
  const oneByOne = consumers.length > 1;
  const takeMany = scope.entry(() =>
    lines(
      countIn(js`events.length`),
      js`for (const event of events) {
      ${consumers.map((consumer) => [take(consumer), oneByOne && consumer.end()])}
    }
    ${!oneByOne && consumers.map((consumer) => consumer.end())}`,
    ),
  );
  const many = scope.function(`on${source}Chunk`, [js`events`], () => takeMany);
  return { source, one, many, writtenOut: scope.hasState ? takeOne : undefined };
}

function takeCurrent(row: Row, consumer: Consumer, guard: Guard): Code {
  return guard.around(row, consumer.row(row));
}

/** A named window publishes expired events too. */
function takeTyped(consumer: Consumer, width: number, guard: Guard): Code {
  const row = rowOfEvent(js`event`, width, false);
  return lines(js`if (event.expired) {
    ${expire(row, () => row.time, guard, consumer)}
  } else {
    ${takeCurrent(row, consumer, guard)}
  }`);
}
