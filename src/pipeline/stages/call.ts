import type { Entry } from '../../catalog/catalog.js';
import { codePrintOf } from '../../catalog/code-print.js';
import { didYouMean } from '../../catalog/suggest.js';
import { refuse } from '../../plan/problems.js';
import { requireCallbacks } from '../../sdk/definition.js';
import { type Context, compute, type StreamProcessor, scalar, type TableFunction } from '../../sdk/index.js';
import { group, targetPath, verbatim } from '../settings/index.js';
import { stage } from '../stage.js';
import { type Callee, CallRun } from './call-run.js';

const KINDS = ['table', 'streamProcessor'] as const;

/** Filled in when the call is set up, and when its stage is built. */
interface Link {
  callee?: Callee;
  receive?(args: unknown[]): void;
}

/** A scalar with the function's parameters, so that the expression compiler picks the overload and coerces the arguments. */
function standIn(entry: Entry<TableFunction | StreamProcessor>, link: Link): Entry {
  const { definition } = entry;
  const proxy = scalar({
    name: 'call',
    params: {},
    returns: 'bool',
    deterministic: false,
    async setup(site) {
      const outputs = compute(definition.columns, site).map((field, index) => ({ ...field, index }));
      const context: Context = { ...site, outputs };
      const returned = await definition.setup?.(context);
      const callbacks = returned && 'process' in returned ? returned : definition.callbacks;
      requireCallbacks({ ...callbacks, setup: undefined }, ['process']);
      const hasSetup = entry.origin.kind !== 'built-in' && definition.setup !== undefined;
      link.callee = { kind: definition.kind, context, callbacks, hasSetup, codePrint: codePrintOf(entry) } as Callee;
      return (...args: unknown[]) => {
        link.receive?.(args);
        return true;
      };
    },
  });
  return { ...entry, definition: { ...proxy, name: definition.name, parameters: definition.parameters } };
}

const invocation = verbatim.map(async (node, reading) => {
  const { catalog } = reading;
  const name =
    /^\$\{\s*([\w:]+)\s*\(.*\)\s*\}\s*$/s.exec(node.text)?.[1] ??
    refuse('invalid-setting', "Expected one call, such as ${words(record:value('/text'))}", node.span);
  const entries = catalog.find(KINDS, name);
  if (entries.length === 0) {
    const isScalar = catalog.find(['scalar'], name).length > 0;
    const hint = isScalar ? 'It gives one value: call it in a "set" stage.' : didYouMean(name, catalog.names(KINDS));
    refuse('unknown-function', `There is no table function or stream processor "${name}"`, node.span, hint);
  }
  const link: Link = {};
  const withStandIns = catalog.with(entries.map((entry) => standIn(entry, link)));
  const { evaluate } = await reading.compile(node, { as: 'field', reads: 'record' }, withStandIns);
  return { link, evaluate };
});

export const call = stage({
  key: 'call',
  description:
    'Calls a table function or a stream processor. Each row that it emits is a record with those columns added.',
  settings: group(
    { function: invocation, into: targetPath.optional().about('A map for the columns. The default is the root.') },
    'function',
  ),
  build({ function: { link, evaluate }, into }, ctx) {
    const run = new CallRun(link.callee as Callee, evaluate, into, ctx);
    link.receive = (args) => run.receive(args);
    return run;
  },
});
