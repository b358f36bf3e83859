import type { PartitionKey, PartitionPlan } from '../plan/app.js';
import { Partition, PRESENCE_ROLE, Presence } from '../runtime/partition.js';
import { type Code, commaList, js, type Part, quote, when } from './code.js';
import { columnVariables, rowOfEvent } from './consumer.js';
import { emitKey, emitTest, type Inputs } from './expression.js';
import type { Frame, Reader, Scope, Target } from './scope.js';
import { soleWrittenOut, targetOf } from './stream.js';

/** Routes events to the instances of a partition. All of its queries keep their state in one object for each key. */
export class PartitionCode {
  /** The runtime `Partition`. */
  readonly unit: Code;

  constructor(
    private readonly plan: PartitionPlan,
    private readonly scope: Scope,
    readsGlobalStream: boolean,
  ) {
    const { build } = scope;
    this.unit = build.module.name('partition');
    if (plan.purge) build.usesTimers('@purge', undefined);
    if (plan.purge || readsGlobalStream) scope.addState(PRESENCE_ROLE, js`new ${build.module.bind(Presence)}()`);
  }

  /** Runs when all of its queries have added their states to the frame. */
  declare(frame: Frame): void {
    const { build, host } = this.scope;
    const { module } = build;
    const args = [frame.declare(), module.bind(frame.owners, 'owners'), module.bind(this.plan.purge, 'purge'), host];
    module.declare(js`const ${this.unit} = new ${module.bind(Partition)}(${commaList(args)});`);
  }

  /** The way from a source outside the partition to those of its queries that read it. */
  route(source: string, readers: readonly Reader[]): Target {
    const { unit, scope } = this;
    const { module } = scope.build;
    const targets = readers.map((reader) => targetOf(reader));
    const key = this.plan.keys.find((each) => each.source === source);
    const columns = columnVariables(scope.build.fieldsOf(source).length);
    const single: Inputs = { time: js`time`, columns };
    const toReaders = {
      one: soleWrittenOut(targets) ?? targets.map((target) => target.one(js`time`, columns)),
      many: targets.map((target) => target.many(js`events`)),
    };

    const inInstance = (deliver: Part): Part => [
      js`const known = ${unit}.byKey.root.get(key);`,
      js`const s = known ?? ${unit}.beginTrial(key);`,
      this.plan.purge && js`${scope.state(PRESENCE_ROLE)}.lastEvent = ${scope.build.now()};`,
      deliver,
      js`if (known === undefined) ${unit}.endTrial(s);`,
    ];
    const toAll = (deliver: Part): Code => js`for (const s of ${unit}.instances()) {\n${deliver}\n}`;
    const routeOne = readers.every((reader) => reader.one)
      ? module.body(() => (key ? this.forEachKey(key, single, inInstance(toReaders.one)) : toAll(toReaders.one)))
      : undefined;
    const one = routeOne && module.function(`route${source}`, [js`time`, ...columns], () => routeOne);
    const many = module.function(`route${source}Chunk`, [js`events`], () => {
      if (!key) return toAll(toReaders.many);
      const keysOf = module.function('keysOf', [js`event`], () => [
        js`const keys = [];`,
        this.forEachKey(key, rowOfEvent(js`event`, columns.length, false), js`keys.push(key);`),
        js`return keys;`,
      ]);
      return js`${unit}.route(events, ${keysOf}, ${module.function('deliverRun', [js`key`, js`events`], () => inInstance(toReaders.many))});`;
    });
    return {
      chunked: true,
      one: (time, values) => js`${one}(${commaList([time, ...values])});`,
      many: (events) => js`${many}(${events});`,
      writtenOut: routeOne,
    };
  }

  /** A function that tells whether a row lies in several ranges, if the source has several. */
  overlapTest(source: string): Code | undefined {
    const { build } = this.scope;
    const key = this.plan.keys.find((each) => each.source === source);
    if (key?.kind !== 'ranges' || key.ranges.length < 2) return undefined;
    const columns = columnVariables(build.fieldsOf(source).length);
    return build.module.function('overlaps', [js`time`, ...columns], () => {
      const tests = key.ranges.map(({ condition }) => emitTest(condition, { time: js`time`, columns }, build));
      return js`return [${commaList(tests)}].filter(Boolean).length > 1;`;
    });
  }

  /** Runs `body` with each key that the row has in the variable `key`. */
  private forEachKey(key: PartitionKey, row: Inputs, body: Part): Code {
    const { scope } = this;
    const { build } = scope;
    const refuseNull = (): never => {
      throw new Error('The partition key is null, so the event belongs to no instance');
    };
    const statements =
      key.kind === 'value'
        ? [
            js`const key = ${emitKey(key.value, row, build)}${!key.takesNull && js` ?? ${build.module.bind(refuseNull)}()`};`,
            body,
          ]
        : key.ranges.map(({ condition, label }) =>
            when([emitTest(condition, row, build)], [js`const key = ${quote(label)};`, body]),
          );
    return scope.guardSource(key.source).around(row, statements);
  }
}
