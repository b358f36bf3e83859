import { Build } from '../../codegen/build.js';
import { commaList, js, NOTHING, objectOf, quote } from '../../codegen/code.js';
import { columnsOfArray } from '../../codegen/consumer.js';
import { emitKey } from '../../codegen/expression.js';
import { Module } from '../../codegen/module.js';
import { Setups } from '../../engine/setup.js';
import { callsOfExprs } from '../../plan/contents.js';
import type { Expr } from '../../plan/expression.js';
import type { Field, Logger, NamedRow } from '../../sdk/index.js';
import { hashPart, shardOfHash } from '../rows/hash.js';
import { EVERY_SHARD, Outbox, type Router } from '../rows/outbox.js';
import type { Context } from '../worker/task.js';
import type { Edge, Graph } from './graph.js';

/** About how many neighbouring rows go to one shard, where any will do. */
const STRETCH = 4096;

/** By stream, where this node's rows go. */
export async function openOutboxes(
  graph: Graph,
  context: Context<unknown>,
  logger: Logger,
): Promise<Map<string, Outbox[]>> {
  const outboxes = new Map<string, Outbox[]>();
  for (const edge of graph.edgesFrom(context.node)) {
    const outbox = new Outbox(context, edge, await routerOf(edge, logger));
    outboxes.set(edge.stream, [...(outboxes.get(edge.stream) ?? []), outbox]);
  }
  return outboxes;
}

async function routerOf({ route, shards, types }: Edge, logger: Logger): Promise<Router> {
  if (shards === 1 || route.kind === 'one') return () => 0;
  switch (route.kind) {
    case 'all':
      return () => EVERY_SHARD;
    case 'same':
      return (_values, _stamp, from) => from % shards;
    case 'any':
      // By the stamp, so that the rows of one chunk stay together.
      return (_values, { order, tie }) => Math.floor(Math.abs(order + tie) / STRETCH) % shards || 0;
    case 'key':
      return keyRouter(route.keys, types.length, shards, logger);
  }
}

async function keyRouter(keys: readonly Expr[], width: number, shards: number, logger: Logger): Promise<Router> {
  const setups = new Setups(undefined, logger);
  await setups.run(callsOfExprs(...keys));
  if (setups.diagnostics[0]) throw new Error(setups.diagnostics[0].message);
  const build = new Build(undefined, setups.calls, false);
  const { module } = build;
  const row = { time: NOTHING, columns: columnsOfArray(js`values`, width) };
  const route = module.function('route', [js`values`], () => {
    const hash = keys.reduce((all, key) => js`${module.bind(hashPart)}(${all}, ${emitKey(key, row, build)})`, js`1`);
    return js`try {
      return ${module.bind(shardOfHash)}(${hash}, ${shards});
    } catch {
      return 0;
    }`;
  });
  return module.run<Router>(route).value;
}

export function valuesReader(fields: readonly Field[]): (event: NamedRow) => unknown[] {
  const values = fields.map(({ name }) => js`event[${quote(name)}]`);
  return new Module().run<(event: NamedRow) => unknown[]>(js`(event) => [${commaList(values)}]`).value;
}

export function eventMaker(fields: readonly Field[]): (values: readonly unknown[]) => NamedRow {
  const event = objectOf(fields, (index) => js`values[${index}]`);
  return new Module().run<(values: readonly unknown[]) => NamedRow>(js`(values) => (${event})`).value;
}
