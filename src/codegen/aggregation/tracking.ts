import type { Group } from '../../runtime/aggregation/aggregators.js';
import { groupMemo, Receipts } from '../../runtime/aggregation/groups.js';
import type { Instance } from '../../runtime/state/state.js';
import { type Code, js, lines, NOTHING, type Part } from '../code.js';
import { type Consumer, columnsOfArray, type Reads, type Row, readsOf } from '../consumer.js';
import { type Projection, ticketList } from '../projection.js';
import type { Scope } from '../scope.js';
import type { GroupCode } from './group.js';

/** How a query finds out what a row added to its aggregates, when the row leaves or a group has to be counted again. */
export type Tracking =
  | { readonly kind: 'none' }
  /** The query's window stores the arguments, and each row's memo is its group. */
  | { readonly kind: 'window'; readonly role: string; readonly rowsLeave: boolean }
  /** `someLast` is true if some rows never leave, though others do. */
  | { readonly kind: 'receipts'; readonly someLast?: boolean };

export interface GroupAccess {
  readonly code: GroupCode;
  /** The group, without `group by`. It is one look into memory closer than a row's memo. */
  readonly sole: Code | undefined;
  /** Statements for when `group` has become empty, and for before a row leaves it. */
  readonly vacated: Code;
  beforeLeaving(): Code;
  groupOf(owner: Instance, key: unknown): Group;
}

export interface Tracker extends Pick<Consumer, 'memo' | 'leave'> {
  readonly argumentReads: Reads;
  readonly leaving: Reads | undefined;
  readonly reset: Code;
  /** `evaluate` may throw, and changes nothing. `add` then adds the row to `group`. */
  enter(row: Row): { readonly evaluate: Code; readonly add: Code };
}

export function trackRows(
  tracking: Tracking,
  access: GroupAccess,
  { selection, width }: Projection,
  scope: Scope,
): Tracker {
  const { code } = access;
  const { module } = scope.build;
  const argumentReads = readsOf(selection.aggregates.flatMap((call) => call.args.map((argument) => argument.value)));
  const untracked = { argumentReads, leaving: undefined, reset: NOTHING, leave: () => NOTHING };
  const enter = (
    row: Row,
    ticket: Code | undefined,
    heldRows: Code | undefined,
    note: (contribution: Code) => Part,
  ) => {
    const inflow = code.inflow(row, ticket);
    return { evaluate: inflow.evaluate, add: lines(code.add(inflow, heldRows), note(inflow.contribution)) };
  };
  // The last row is not taken out: its states are released, which also rids them of any rounding.
  const leaveGroup = (remove: Part): Code => js`${access.beforeLeaving()}
    if (--group.rows === 0) {
      ${code.close}(group);
      ${access.vacated}
    } else {
      ${remove}
    }`;

  switch (tracking.kind) {
    case 'none':
      return { ...untracked, enter: (row) => enter(row, undefined, undefined, () => NOTHING) };

    case 'window': {
      const rowsOf = scope.function('rowsOf', [js`group`], () => {
        const inflow = code.inflow(
          { time: js`row.time`, columns: columnsOfArray(js`row.values`, width) },
          js`row.ticket`,
        );
        return js`return ${scope.state(tracking.role)}.heldRows().filter((row) => row.memo === group).map((row) => {
          ${inflow.evaluate}
          return { ${inflow.contribution} };
        });`;
      });
      const heldRows = js`${rowsOf}(s, group)`;
      return {
        ...untracked,
        memo: groupMemo(access.groupOf),
        leaving: tracking.rowsLeave ? argumentReads : undefined,
        enter: (row) => enter(row, row.tickets[0], heldRows, () => js`${row.memo} = group;`),
        leave(row) {
          const inflow = code.inflow(row, row.tickets[0]);
          return js`if (${row.memo} !== null) {
            const group = ${access.sole ?? row.memo};
            ${leaveGroup([inflow.evaluate, code.remove(inflow, heldRows)])}
          }`;
        },
      };
    }

    case 'receipts': {
      const groupOf = module.bind(access.groupOf, 'groupOf');
      const state = scope.addState('receipts', js`new ${module.bind(Receipts)}((key) => ${groupOf}(s, key))`);
      const strike = scope.function(
        'strike',
        [js`ticket`],
        () => js`${state}.ledger.strike(ticket, (receipt) => {
        const { group } = receipt;
        ${leaveGroup(js`${state}.refund(receipt);`)}
      });`,
      );
      // A row that lasts needs a receipt only in case a callback throws and its group is counted again.
      const skipsLasting =
        tracking.someLast && code.aggregators.all.every(({ builtIn, ticketed }) => builtIn && !ticketed);
      return {
        argumentReads,
        leaving: new Set(),
        reset: js`${state}.ledger.clear();`,
        enter: (row) =>
          enter(row, js`${state}.nextTicket`, skipsLasting ? undefined : js`${state}.of(group)`, (contribution) => [
            !(skipsLasting && row.lasts) &&
              js`${state}.ledger.record({ group, ${contribution} }, ${ticketList(row.tickets)} ?? []);`,
            js`${state}.nextTicket++;`,
          ]),
        leave: ({ tickets }) => lines(tickets.map((ticket) => js`${strike}(s, ${ticket});`)),
      };
    }
  }
}
