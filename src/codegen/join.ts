import { activeSides, isWindowed, keepsForEver } from '../plan/expiry.js';
import type { JoinInput, JoinSide } from '../plan/query.js';
import { conditionsOn, offsetOf, searchSide } from '../plan/search.js';
import { type Code, finallyDo, js, lines, NOTHING, type Part, when } from './code.js';
import { type Consumer, type Reads, type Row, range, readsOf, TIME, union } from './consumer.js';
import { emitTest } from './expression.js';
import { JoinIndexCode, type KeptSide } from './join-index.js';
import { evaluateKey } from './keys.js';
import type { Scope } from './scope.js';
import { compileStreamInput, type Intake, windowRole } from './stream-input.js';
import { type Found, testsOf, visitAggregation, visitTable, withStored } from './tables/search.js';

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
  /** There is one if either side has rows to keep. */
  private readonly index: JoinIndexCode | undefined;

  constructor(
    private readonly join: JoinInput,
    private readonly scope: Scope,
    private readonly selector: Consumer,
  ) {
    this.active = activeSides(join);
    this.reads = union(selector.reads.current, selector.reads.expired, readsOf([join.on]));
    const keeper = [join.left, join.right].find((side) => this.keepsRows(side));
    if (!keeper) return;
    const kept = (side: JoinSide): KeptSide => ({
      fields: side.input.fields,
      stored: this.keepsRows(side) ? this.storedOf(side) : new Set(),
    });
    const { keys } = searchSide(scope.build.environment.plan, join, keeper);
    this.index = new JoinIndexCode({ left: kept(join.left), right: kept(join.right) }, keys.length, scope);
  }

  nameOf(side: JoinSide): 'left' | 'right' {
    return side === this.join.left ? 'left' : 'right';
  }

  consumer(side: JoinSide): Consumer {
    const { scope, selector } = this;
    const { input } = side;
    const active = this.active.includes(side);
    const kept = this.keepsRows(side);
    const unwindowed = input.kind === 'stream' && !input.window;
    const other = this.otherThan(side).input;
    const bounds = other.kind === 'aggregation' ? readsOf([...other.within, other.per]) : [];
    const own = union(
      this.ownReads(side),
      bounds,
      kept ? this.storedOf(side) : [],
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
      memo: kept ? this.index?.memo(this.nameOf(side)) : undefined,
      hold: kept ? (row) => this.take(side, row, false) : undefined,
      leave: (row) => lines(kept && this.index?.remove(this.nameOf(side), row), leave(row)),
      reset: () => (active ? selector.reset() : NOTHING),
      end: () => NOTHING,
      row: (row) => {
        const trigger = this.take(side, row);
        if (input.kind !== 'stream') {
          return when(
            [
              input.filter &&
                emitTest(input.filter, { ...row, stored: (index) => row.columns[index] as Code }, scope.build),
            ],
            trigger,
          );
        }
        if (!unwindowed || !active) return trigger;
        // With no window, an event leaves as soon as it has come, and takes all aggregates with it.
        const expiry = selector.reads.expired && [
          leave(row),
          this.take(side, { ...row, expired: true, time: scope.build.now() }),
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

  /** The columns that the index stores of a side's rows. */
  private storedOf(side: JoinSide): Reads {
    const { scope, selector } = this;
    const { rest } = searchSide(scope.build.environment.plan, this.join, side);
    const needed = this.ownReads(side, union(selector.reads.current, selector.reads.expired, readsOf(rest)));
    return scope.holds(`${windowRole(`${this.nameOf(side)}_`)} index`, needed, side.input.fields.length);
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

  /** Keeps the row if the other side will look for it, and pairs it if this side triggers. One look-up serves both. */
  private take(side: JoinSide, row: Row, isSeen = true): Code {
    const { scope, join, index } = this;
    const { build } = scope;
    const other = this.otherThan(side);
    const keeps = this.keepsRows(side) && !row.expired;
    const pairs = isSeen && this.active.includes(side) && this.pairUp(side, row);
    if (!index || (!keeps && !(pairs && this.keepsRows(other)))) return lines(pairs);

    const { keys } = searchSide(build.environment.plan, join, keeps ? side : other);
    const own = keys.map(({ stored, probe }) => (keeps ? stored : probe));
    const key = evaluateKey(own, { time: row.time, columns: this.joined(side, row.columns, []) }, build);
    const keep = keeps && when([row.held], index.add(this.nameOf(side), key, row));
    return js`{
      ${key.evaluate}
      let heads;
      ${when(key.comparable, [index.lookUp(key), keep])}
      ${pairs}
    }`;
  }

  /** Pairs an event with its partners, as one chunk. Those in a window are found through `heads`. */
  private pairUp(side: JoinSide, row: Row): Code {
    const { scope, join, selector } = this;
    const { build } = scope;
    const { plan } = build.environment;
    const other = this.otherThan(side);
    const { input } = other;
    const search = searchSide(plan, join, other);
    const alone = search.unique && !row.expired && !row.counts;
    const matched = build.module.name('matched');

    const pair = ({ columns, ticket }: Found): Row => {
      const partnerLeaves = ticket && this.active.includes(other) && isWindowed(input, plan);
      const tickets = [this.ticket(side, row.tickets[0]), ...(partnerLeaves ? [this.ticket(other, ticket)] : [])];
      return { ...row, columns: this.joined(side, row.columns, columns), tickets, memo: undefined, alone };
    };
    const visit = (found: Found): Code => {
      const paired = pair(found);
      return when(testsOf(search, withStored(paired, found), build), [
        side.outer && js`${matched} = true;`,
        selector.row(paired),
      ]);
    };
    const alongside = { time: row.time, columns: this.joined(side, row.columns, []) };
    const findPartners = (): Part => {
      if (input.kind === 'aggregation')
        return visitAggregation(input, search, { probe: alongside, period: row }, build, visit);
      if (input.kind !== 'stream')
        return visitTable(input.source, search, conditionsOn(join, other).storedColumn, alongside, build, visit);
      return this.keepsRows(other) && this.index?.walk(this.nameOf(other), visit);
    };
    const unmatched = { ...pair({ columns: input.fields.map(() => js`null`) }), lasts: keepsForEver(side.input, plan) };
    const pairs = [
      side.outer && js`let ${matched} = false;`,
      findPartners(),
      side.outer && when([js`!${matched}`], selector.row(unmatched)),
    ];
    return finallyDo(pairs, alone ? NOTHING : selector.end());
  }
}
