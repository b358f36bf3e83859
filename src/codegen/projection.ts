import { columnsMutated } from '../plan/mutation.js';
import type { EventKinds, Selection } from '../plan/query.js';
import { deepCopy } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, js, lines, NOTHING, quote, when } from './code.js';
import { type Consumer, type Reads, range, readsOf, TIME, union, within } from './consumer.js';
import { emit, emitTest, type Inputs } from './expression.js';

/** What an outlet is told of a selected row, besides its values. */
export interface RowFacts {
  readonly expired: Code;
  readonly alone: boolean;
  /** The key of its group, as `KeyMap` stores it. */
  readonly group: Code;
  /** An array of its tickets. */
  readonly tickets: Code;
}

export interface SelectedRow extends RowFacts {
  readonly time: Code;
  readonly values: readonly Code[];
  readonly sortKeys: readonly Code[];
}

/** Takes a query's selected rows. */
export interface Outlet {
  /** Present if it follows the window's contents itself, and so wants every row and not only each group's last. */
  readonly follower?: { leave(ticket: Code): Code; reset(): Code };
  row(row: SelectedRow): Code;
  end(): Code;
}

/** Computes the selected columns from an input row and the aggregates' results, and applies `having`. */
export class Projection {
  readonly reads: Reads;

  constructor(
    readonly selection: Selection,
    /** How many columns an input row has. */
    readonly width: number,
    readonly outlet: Outlet,
    private readonly build: Build,
  ) {
    const { columns, having, orderBy } = selection;
    this.reads = union(
      within(readsOf([...columns, ...orderBy].map(({ value }) => value).concat(having ?? [])), width),
      [TIME],
    );
  }

  row(input: Inputs, results: readonly Code[], facts: RowFacts): Code {
    const { selection, build } = this;
    const values = selection.columns.map(({ name }) => build.module.name(name));
    const columns = [...range(this.width).map((index) => input.columns[index]), ...results, ...values];
    const ownColumns = columnsMutated(selection.columns.map(({ value }) => value));
    const copies = [...ownColumns].map((index) => {
      const shared = columns[index];
      columns[index] = build.module.name('own');
      return js`const ${columns[index]} = ${build.module.bind(deepCopy)}(${shared});`;
    });
    const inputs = { time: input.time, columns, ownColumns };
    const sortKeys = selection.orderBy.map(({ value }) => emit(value, inputs, build));
    return lines(
      copies,
      selection.columns.map(({ value }, index) => js`const ${values[index]} = ${emit(value, inputs, build)};`),
      when(
        [selection.having && emitTest(selection.having, inputs, build)],
        this.outlet.row({ ...facts, time: input.time, values, sortKeys }),
      ),
    );
  }
}

export function ticketList(tickets: readonly Code[]): Code {
  return tickets.length === 0 ? js`null` : js`[${tickets[0]}${tickets[1] && js`, ${tickets[1]}`}]`;
}

/** A selection with no aggregate and no group: each wanted row gives one. */
export function selectEach(projection: Projection, events: EventKinds): Consumer {
  const { reads, outlet } = projection;
  return {
    reads: {
      current: events === 'expired' ? new Set() : reads,
      expired: events === 'current' ? undefined : reads,
      leaving: outlet.follower && new Set(),
    },
    row(row) {
      if (events === 'expired' && !row.expired) return NOTHING;
      return projection.row(row, [], {
        expired: quote(row.expired),
        alone: row.alone,
        group: js`null`,
        tickets: ticketList(row.tickets),
      });
    },
    leave: ({ tickets }) => lines(tickets.map((ticket) => outlet.follower?.leave(ticket))),
    reset: () => outlet.follower?.reset() ?? NOTHING,
    end: outlet.end,
  };
}
