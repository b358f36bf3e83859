import type { EventKinds } from '../../plan/query.js';
import { type Group, OWES } from '../../runtime/aggregation/aggregators.js';
import { Groups, LastingGroups } from '../../runtime/aggregation/groups.js';
import { once } from '../../runtime/once.js';
import type { Instance } from '../../runtime/state/state.js';
import { type Code, identifier, js, lines, NOTHING, quote, when } from '../code.js';
import { type Consumer, type Row, range, readsOf, TIME, union } from '../consumer.js';
import { evaluateKey } from '../keys.js';
import { type Projection, ticketList } from '../projection.js';
import type { Guard, Scope } from '../scope.js';
import { GroupCode } from './group.js';
import { type GroupAccess, type Tracking, trackRows } from './tracking.js';

export interface GroupingOptions {
  readonly scope: Scope;
  readonly guard: Guard;
  readonly events: EventKinds;
  readonly tracking: Tracking;
  /** Whether each row that leaves is at once shown as expired, with nothing in between that could drop it. */
  readonly showsAllThatLeave: boolean;
}

/**
 * A selection with aggregates or groups. Of each chunk it gives one row for each group: that of its last candidate.
 * A candidate only notes its columns in the group, which then owes a row. Results are read when the chunk ends, or
 * earlier if the group is about to change, so a batch reads them once and not once for each row.
 */
export function selectGroups(projection: Projection, options: GroupingOptions): Consumer {
  const { scope, guard, events } = options;
  const { build } = scope;
  const { selection, outlet, width } = projection;
  const grouped = selection.groupBy.length > 0;
  const aggregates = selection.aggregates.length > 0;

  const noted = range(width).filter((index) => projection.reads.has(index) || guard.reads.has(index));
  const results = selection.aggregates.map((_, index) => `r${index}`);
  const code = new GroupCode(selection.aggregates, build, scope.options.host, {
    candidate: ['time', ...noted.map((index) => `c${index}`)],
    scratch: [
      ...results,
      ...(events === 'current' ? [] : ['expired']),
      ...(outlet.follower ? ['tickets'] : []),
      ...(grouped ? ['heir'] : []),
    ],
  });
  scope.layout.aggregators = code.aggregators;
  scope.layout.needs.set('groups', noted);
  const lasting = grouped && code.aggregators.all.some(({ forever }) => forever);
  const create = js`(key) => new ${code.className}(key)`;
  const state = scope.addState(
    'groups',
    grouped
      ? js`new ${build.module.bind(lasting ? LastingGroups : Groups)}(${selection.groupBy.length}, ${scope.slack}, ${create})`
      : js`new ${code.className}(null)`,
  );

  const candidate = {
    time: js`group.time`,
    columns: range(width).map((index) => (noted.includes(index) ? js`group.c${index}` : undefined)),
  };
  const settle = once(() =>
    scope.function(
      'settle',
      [js`group`],
      () => js`const vacant = group.rows === 0;
      group.owes = ${OWES.failed};
      ${guard.around(candidate, [
        js`if (vacant) ${code.open}(group);`,
        results.map((field, index) => js`group.${identifier(field)} = ${code.results[index]};`),
        js`group.owes = ${OWES.settled};`,
      ])}
      if (vacant) ${code.close}(group);`,
    ),
  );
  const settleFirst = (): Code => js`if (group.owes === ${OWES.unsettled}) ${settle()}(s, group);`;
  const vacated = grouped ? js`${state}.vacated();` : NOTHING;

  const pay = once(() =>
    scope.function('pay', [js`group`], () => {
      const expired = events === 'current' ? js`false` : js`group.expired`;
      const facts = { expired, alone: !grouped && !outlet.follower, group: js`group.key`, tickets: js`group.tickets` };
      const row = projection.row(
        candidate,
        results.map((field) => js`group.${identifier(field)}`),
        facts,
      );
      return js`${settleFirst()}
        const settled = group.owes === ${OWES.settled};
        group.owes = ${OWES.nothing};
        ${when([js`settled`], guard.around(candidate, row))}
        ${grouped && js`if (group.rows === 0) ${vacated}`}`;
    }),
  );

  const show = (row: Row): Code => {
    const facts = { expired: quote(row.expired), alone: true, group: js`group.key`, tickets: ticketList(row.tickets) };
    if (row.alone) {
      const values = code.results.map(() => build.module.name('result'));
      const read = values.map((name, index) => js`const ${name} = ${code.results[index]};`);
      return lines(read, projection.row(row, values, facts), !aggregates && vacated);
    }
    return lines(
      js`group.time = ${build.timestamp(row.time)};`,
      noted.map((index) => js`group.c${index} = ${row.columns[index]};`),
      events !== 'current' && js`group.expired = ${facts.expired};`,
      grouped && !outlet.follower && js`if (group.owes === ${OWES.nothing}) ${state}.owing.push(group);`,
      js`group.owes = ${OWES.unsettled};`,
      outlet.follower && [js`group.tickets = ${facts.tickets};`, js`${pay()}(s, group);`],
    );
  };

  const stateIn = scope.accessor<Groups | Group>('groups');
  const access: GroupAccess = {
    code,
    sole: grouped ? undefined : state,
    vacated,
    beforeLeaving: () => (options.showsAllThatLeave ? NOTHING : settleFirst()),
    groupOf: (owner: Instance, key: unknown) =>
      grouped ? (stateIn(owner) as Groups).obtain(key) : (stateIn(owner) as Group),
  };
  const tracker = trackRows(aggregates ? options.tracking : { kind: 'none' }, access, projection, scope);
  const keyReads = readsOf(selection.groupBy);
  const shown = union(keyReads, projection.reads, guard.reads, [TIME]);
  const empty = once(() => scope.function('empty', [js`group`], () => [settleFirst(), js`${code.close}(group);`]));

  return {
    reads: {
      current: union(keyReads, tracker.argumentReads, events === 'expired' ? undefined : shown),
      expired: events === 'current' ? undefined : shown,
      leaving: tracker.leaving ?? (outlet.follower && new Set()),
    },
    memo: tracker.memo,
    row(row) {
      const wanted = row.expired || events !== 'expired';
      const counted = aggregates && !row.expired;
      if (!wanted && !counted) return NOTHING;
      const key = evaluateKey(selection.groupBy, row, build);
      const entry = counted ? tracker.enter(row) : undefined;
      return js`{
        ${key.evaluate}
        ${entry?.evaluate}
        const group = ${grouped ? js`${key.lookUp(js`${state}.byKey`)} ?? ${state}.create(${key.whole})` : state};
        ${!wanted && settleFirst()}
        ${entry && lasting && js`if (group.rows === 0) ${state}.filled.add(group);`}
        ${entry && when([row.counts], entry.add)}
        ${wanted && show(row)}
      }`;
    },
    leave: (row) =>
      lines(
        tracker.leave(row),
        row.tickets.map((ticket) => outlet.follower?.leave(ticket)),
      ),
    reset: () =>
      lines(
        aggregates && (grouped ? js`${state}.reset(${empty()}, s);` : js`${empty()}(s, ${state});`),
        tracker.reset,
        outlet.follower?.reset(),
      ),
    end() {
      if (outlet.follower) return outlet.end();
      if (!grouped) return js`if (${state}.owes !== ${OWES.nothing}) ${pay()}(s, ${state});`;
      return js`if (${state}.owing.length > 0) {
        for (const group of ${state}.takeOwing()) ${pay()}(s, group);
        ${outlet.end()}
      }`;
    },
  };
}
