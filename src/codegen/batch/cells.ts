import type { Aggregator } from '../../runtime/aggregation/aggregators.js';
import type { Cells } from '../../sdk/index.js';
import type { Inflow } from '../aggregation/group.js';
import { invoke, onBehalfOf } from '../calls.js';
import { type Code, commaList, identifier, js, type Part, when } from '../code.js';
import type { Unit } from './unit.js';

/** Code that keeps the aggregates of the group `id` in the `cells` of the GroupTable `state`. */
export class CellCode {
  readonly width: number = 0;
  private readonly places = new Map<Aggregator, { readonly cells: Cells; readonly offset: number }>();

  private constructor(
    aggregators: readonly Aggregator[],
    private readonly unit: Unit,
  ) {
    for (const each of aggregators) {
      const cells = each.callbacks.cells as Cells;
      this.places.set(each, { cells, offset: this.width });
      this.width += cells.width;
    }
  }

  /** Nothing unless all of them have cells, and none minds a state that is made only to be read. */
  static of(aggregators: readonly Aggregator[], unit: Unit): CellCode | undefined {
    return aggregators.every(({ callbacks }) => callbacks.cells && !callbacks.release)
      ? new CellCode(aggregators, unit)
      : undefined;
  }

  add(inflow: Inflow): Part {
    return this.perAggregate((aggregator, cells, at) => {
      const { call, callbacks, field } = aggregator;
      const { values = [], present = [] } = inflow.byAggregator.get(aggregator) ?? {};
      const { module } = this.unit;
      const taken = js`${module.bind(cells.add, `${call.site.name}_toCells`)}(${commaList([js`cells`, at, ...values])})`;
      const slowly = invoke(
        call,
        module.bind(callbacks.add),
        [js`state.opened(id).${identifier(field)}`, ...values],
        [],
        this.unit,
      );
      return when([...present, js`!${taken}`], slowly);
    });
  }

  /** Into the states of `group`. */
  flush(): Part {
    return this.perAggregate(
      ({ field }, cells, at) => js`${this.unit.module.bind(cells.flush)}(group.${identifier(field)}, cells, ${at});`,
    );
  }

  private perAggregate(write: (aggregator: Aggregator, cells: Cells, at: Code) => Part): Part {
    const statements = [...this.places].map(([each, { cells, offset }]) =>
      onBehalfOf(each.call, write(each, cells, js`id * ${this.width} + ${offset}`), this.unit),
    );
    return [js`const { cells } = state;`, statements];
  }
}
