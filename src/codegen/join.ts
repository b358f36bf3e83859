import { activeSides, isWindowed } from '../plan/expiry.js';
import type { JoinInput, JoinSide } from '../plan/query.js';
import { conditionsOn, offsetOf, searchSide } from '../plan/search.js';
import { JoinSideRows, joinSideMemo } from '../runtime/join-side.js';
import { type Code, finallyDo, js, lines, NOTHING, when } from './code.js';
import {
  arrayOf,
  type Consumer,
  columnsOfArray,
  type Reads,
  type Row,
  range,
  readsOf,
  TIME,
  union,
} from './consumer.js';
import { emitTest } from './expression.js';
import { evaluateKey, isComparable } from './keys.js';
import type { Scope } from './scope.js';
import { type Found, testsOf, visitAggregation, visitTable, walk, withProbe, withStored } from './search.js';
import { compileStreamInput, type Intake } from './stream-input.js';

/** Each side's window tells it which rows to keep in an index, in which the other side's events look for partners. */
export function compileJoin(join: JoinInput, scope: Scope, selector: Consumer): Intake[] {
  const code = new JoinCode(join, scope, selector);
  return [join.left, join.right].flatMap((side) => {
    const { input } = side;
    if (input.kind === 'stream')
      return [
        compileStreamInput(
          input,
          { scope, side: `${code.nameOf(side)}_`, aggregatesAtOnce: false },
          code.consumer(side),
        ),
      ];
    return side.triggers ? [{ source: input.source, consumer: code.consumer(side) }] : [];
  });
}

class JoinCode {
  private readonly active: readonly JoinSide[];
  /** The columns of the joined row that anything reads. */
  private readonly reads: Reads;

  constructor(
    private readonly join: JoinInput,
    private readonly scope: Scope,
    private readonly selector: Consumer,
  ) {
    this.active = activeSides(join);
    this.reads = union(selector.reads.current, selector.reads.expired, readsOf([join.on]));
  }

  nameOf(side: JoinSide): string {
    return side === this.join.left ? 'left' : 'right';
  }

  consumer(side: JoinSide): Consumer {
    const { scope, selector } = this;
    const { input } = side;
    const active = this.active.includes(side);
    const kept = this.keepsRows(side) ? this.keep(side) : undefined;
    const unwindowed = input.kind === 'stream' && !input.window;
    const other = this.otherThan(side).input;
    const bounds = other.kind === 'aggregation' ? readsOf([...other.within, other.per]) : [];
    const own = union(
      this.ownReads(side),
      bounds,
      input.kind === 'stream' || !input.filter ? [] : range(input.fields.length),
    );
    const leave = (row: Row): Code =>
      active && selector.reads.leaving
        ? selector.leave({ ...row, tickets: [this.ticket(side, row.tickets[0])] })
        : NOTHING;

    return {
      reads: {
        current: own,
        expired: active && selector.reads.expired ? own : undefined,
        leaving: kept || (active && selector.reads.leaving) ? new Set() : undefined,
      },
      memo: kept?.memo,
      leave: (row) => lines(kept && js`if (${row.memo} !== null) ${kept.state}.remove(${row.memo});`, leave(row)),
      reset: () => (active ? selector.reset() : NOTHING),
      end: () => NOTHING,
      row: (row) => {
        const trigger = active ? this.trigger(side, row) : NOTHING;
        if (input.kind !== 'stream') {
          return when(
            [
              input.filter &&
                emitTest(input.filter, { ...row, stored: (index) => row.columns[index] as Code }, scope.build),
            ],
            trigger,
          );
        }
        if (!unwindowed || !active) return lines(!row.expired && kept?.add(row), trigger);
        // With no window, an event leaves as soon as it has come, and takes all aggregates with it.
        const expiry = selector.reads.expired && [
          leave(row),
          this.trigger(side, { ...row, expired: true, time: scope.build.now() }),
        ];
        return finallyDo([trigger, expiry], selector.reset());
      },
    };
  }

  private otherThan(side: JoinSide): JoinSide {
    return side === this.join.left ? this.join.right : this.join.left;
  }

  private keepsRows(side: JoinSide): boolean {
    const { input } = side;
    return input.kind === 'stream' && input.window !== undefined && this.active.includes(this.otherThan(side));
  }

  private ownReads(side: JoinSide, reads: Reads = this.reads): Reads {
    const offset = offsetOf(this.join, side);
    return new Set(
      [TIME, ...range(side.input.fields.length)].filter((index) => reads.has(index === TIME ? TIME : index + offset)),
    );
  }

  /** The two windows number their rows independently, so the left gets the even tickets and the right the odd. */
  private ticket(side: JoinSide, own: Code | undefined): Code {
    return js`2 * (${own ?? -1}) + ${side === this.join.left ? 0 : 1}`;
  }

  private joined(
    side: JoinSide,
    own: readonly (Code | undefined)[],
    other: readonly (Code | undefined)[],
  ): (Code | undefined)[] {
    const padded = range(side.input.fields.length).map((index) => own[index]);
    return side === this.join.left
      ? [...padded, ...other]
      : [...range(offsetOf(this.join, side)).map((index) => other[index]), ...padded];
  }

  private keep(side: JoinSide): { state: Code; memo: Consumer['memo']; add(row: Row): Code } {
    const { scope, join, selector } = this;
    const { build } = scope;
    const { keys, rest } = searchSide(build.environment.plan, join, side);
    const role = `${this.nameOf(side)}_rows`;
    const state = scope.addState(role, js`new ${build.module.bind(JoinSideRows)}(${keys.length}, ${scope.slack})`);
    const needed = this.ownReads(side, union(selector.reads.current, selector.reads.expired, readsOf(rest)));
    return {
      state,
      memo: joinSideMemo(scope.accessor(role)),
      add: (row) => {
        const key = evaluateKey(
          keys.map(({ stored }) => stored),
          { time: row.time, columns: this.joined(side, row.columns, []) },
          build,
        );
        const bucket = js`(${key.lookUp(js`${state}.byKey`)} ?? ${state}.create(${key.whole}))`;
        return lines(
          key.evaluate,
          when(
            [row.counts, ...isComparable(key)],
            js`${row.memo} = ${bucket}.add(${arrayOf(row, needed)}, ${row.tickets[0]});`,
          ),
        );
      },
    };
  }

  /** Pairs an event with its partners, as one chunk. */
  private trigger(side: JoinSide, row: Row): Code {
    const { scope, join, selector } = this;
    const { build } = scope;
    const { plan } = build.environment;
    const other = this.otherThan(side);
    const { input } = other;
    const search = searchSide(plan, join, other);
    const alone = search.unique && !row.expired && !row.counts;
    const matched = build.module.name('matched');

    const pair = (columns: readonly Code[], link?: Code): Row => {
      const partnerLeaves = link && this.active.includes(other) && isWindowed(input, plan);
      const tickets = [
        this.ticket(side, row.tickets[0]),
        ...(partnerLeaves ? [this.ticket(other, js`${link}.ticket`)] : []),
      ];
      return { ...row, columns: this.joined(side, row.columns, columns), tickets, memo: undefined, alone };
    };
    const visit = (found: Found): Code => {
      const paired = pair(columnsOfArray(found.values, input.fields.length), found.link);
      return when(testsOf(search, withStored(paired, found), build), [
        side.outer && js`${matched} = true;`,
        selector.row(paired),
      ]);
    };
    const alongside = { time: row.time, columns: this.joined(side, row.columns, []) };
    const findPartners = (): Code | false => {
      if (input.kind === 'aggregation')
        return visitAggregation(input, search, { probe: alongside, period: row }, build, visit);
      if (input.kind !== 'stream')
        return visitTable(input.source, search, conditionsOn(join, other).storedColumn, alongside, build, visit);
      const rows = js`${scope.state(`${this.nameOf(other)}_rows`)}.byKey`;
      return (
        this.keepsRows(other) &&
        withProbe(search, alongside, build, (key) => walk(js`${key.lookUp(rows)}?.first`, build, visit))
      );
    };
    const pairs = [
      side.outer && js`let ${matched} = false;`,
      findPartners(),
      side.outer && when([js`!${matched}`], selector.row(pair(input.fields.map(() => js`null`)))),
    ];
    return finallyDo(pairs, alone ? NOTHING : selector.end());
  }
}
