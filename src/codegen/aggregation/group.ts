import type { AggregateCall } from '../../plan/expression.js';
import { type Aggregator, Aggregators, Group } from '../../runtime/aggregation/aggregators.js';
import { blame, requireState } from '../../runtime/errors/failure.js';
import type { Host } from '../../runtime/host.js';
import type { Accumulator, AggregateContext } from '../../sdk/index.js';
import type { Build } from '../build.js';
import { type Arguments, evaluateArguments, invoke, onBehalfOf, returnChecked } from '../calls.js';
import { type Code, commaList, identifier, joined, js, lines, type Part } from '../code.js';
import { counted } from '../counting.js';
import type { Inputs } from '../expression.js';

/** One row's arguments for all the aggregates. */
export interface Inflow {
  readonly evaluate: Code;
  readonly ticket: Code;
  readonly byAggregator: ReadonlyMap<Aggregator, Arguments>;
  /** The members of a runtime `Contribution`. */
  readonly contribution: Code;
}

/**
 * The aggregation operator: the class of a group, and the code that adds a row to one, takes a row out and reads the
 * results. Where it is inline, the group is in the variable `group`. States exist while the group has rows.
 */
export class GroupCode {
  readonly aggregators: Aggregators;
  readonly className: Code;
  /** Functions of a group: they make its states, and release them. */
  readonly open: Code;
  readonly close: Code;
  /** For each aggregate, the code that reads its result from `group`. */
  readonly results: readonly Code[];
  private readonly shared: Code;

  constructor(
    calls: readonly AggregateCall[],
    private readonly build: Build,
    host: Pick<Host, 'report'>,
    /** Fields that a snapshot saves while the group owes a row, and others that it does not. */
    extra: { readonly candidate: readonly string[]; readonly scratch: readonly string[] } = {
      candidate: [],
      scratch: [],
    },
  ) {
    const { module } = build;
    this.aggregators = new Aggregators(
      calls.map((call) => build.prepared<Accumulator, AggregateContext>(call)),
      host,
    );
    const { all } = this.aggregators;
    this.shared = module.bind(this.aggregators, 'aggregators');
    this.className = module.name('Group');
    module.declare(js`class ${this.className} extends ${module.bind(Group)} {
      constructor(key) {
        super();
        this.key = key;
        this.rows = this.owes = 0;
        ${all.map(({ field }) => js`this.${identifier(field)} = undefined;`)}
        ${[...extra.candidate, ...extra.scratch].map((field) => js`this.${identifier(field)} = 0;`)}
      }
      get aggregators() {
        return ${this.shared};
      }
      get candidateFields() {
        return ${module.bind(extra.candidate, 'candidateFields')};
      }
    }`);

    // A state may be there already: it never expires, or another aggregate's `init` threw the last time.
    this.open = module.function('open', [js`group`], () =>
      all.map((each) => {
        const state = js`${counted(each.call, this.callback(each, 'init'), 1, 'upkeep', build)}(${module.bind(each.context, 'context')})`;
        const checked = each.builtIn ? state : js`${module.bind(requireState)}(${state})`;
        return onBehalfOf(each.call, js`${stateOf(each)} ??= ${checked};`, build);
      }),
    );
    this.close = module.function('close', [js`group`], () => [
      js`group.rows = 0;`,
      all
        .filter(({ forever }) => !forever)
        .map((each) =>
          each.callbacks.release
            ? js`${this.shared}.release(${module.bind(each, 'aggregator')}, group);`
            : js`${stateOf(each)} = undefined;`,
        ),
    ]);
    this.results = all.map((each) => {
      const read = js`${counted(each.call, this.callback(each, 'result'), 1, 'upkeep', build)}(state)`;
      const name = module.function(`${each.call.site.name}_of`, [js`state`], () =>
        returnChecked(each.call, read, each.call.type, build),
      );
      return js`${name}(${stateOf(each)})`;
    });
  }

  inflow(inputs: Inputs, ticket: Code | undefined): Inflow {
    const byAggregator = new Map(
      this.aggregators.all.map((each) => [each, evaluateArguments(each.call, inputs, this.build)]),
    );
    const args = [...byAggregator.values()].map(argumentList);
    const evaluate = lines([...byAggregator.values()].map((each) => each.evaluate));
    return {
      evaluate,
      ticket: ticket ?? js`0`,
      byAggregator,
      contribution: js`ticket: ${ticket ?? 0}, args: [${commaList(args)}]`,
    };
  }

  /** If an `add` throws, the group is put right, from `heldRows` if the group's rows are known, and the error goes on. */
  add(inflow: Inflow, heldRows: Code | undefined): Code {
    const order = this.aggregators.inAddingOrder;
    return js`if (group.rows === 0) ${this.open}(group);
      ${this.inTurn(order, inflow, 'add', [
        js`if (group.rows === 0) ${this.close}(group);`,
        js`else ${this.shared}.recover(group, step, { ${inflow.contribution} }, ${heldRows ?? js`undefined`});`,
        js`throw ${this.blame(order)};`,
      ])}
      group.rows++;`;
  }

  /** Takes out a row that is not the group's last. */
  remove(inflow: Inflow, heldRows: Code): Code {
    const expiring = this.aggregators.all.filter(({ forever }) => !forever);
    return this.inTurn(
      expiring,
      inflow,
      'remove',
      js`${this.shared}.repair(group, ${this.blame(expiring)}, ${heldRows});`,
    );
  }

  private inTurn(aggregators: readonly Aggregator[], inflow: Inflow, action: 'add' | 'remove', onError: Part): Code {
    const steps = aggregators.map((each, step) => {
      const { values = [], present = [] } = inflow.byAggregator.get(each) ?? {};
      const args = [stateOf(each), each.ticketed && inflow.ticket, ...values];
      return [
        step > 0 && js`step = ${step};`,
        invoke(
          each.call,
          this.callback(each, action),
          args,
          present,
          this.build,
          action === 'add' ? 'calls' : 'upkeep',
        ),
      ];
    });
    return js`let step = 0;
      try {
        ${steps}
      } catch (error) {
        ${onError}
      }`;
  }

  private blame(aggregators: readonly Aggregator[]): Code {
    const { module } = this.build;
    return js`${module.bind(blame)}(${module.bind(
      aggregators.map(({ call }) => call),
      'sites',
    )}[step], error)`;
  }

  private callback(each: Aggregator, name: 'init' | 'add' | 'remove' | 'result'): Code {
    return this.build.module.bind(each.callbacks[name], `${each.call.site.name}_${name}`);
  }
}

/** An array of a row's arguments, or null if the aggregate skips the row. */
export function argumentList({ present, values }: Arguments): Code {
  return present.length > 0
    ? js`${joined(present, js` && `)} ? [${commaList(values)}] : null`
    : js`[${commaList(values)}]`;
}

function stateOf({ field }: Aggregator): Code {
  return js`group.${identifier(field)}`;
}
