import { type Entry, ofKind } from '../../../catalog/catalog.js';
import { isIndirectCall } from '../../../catalog/indirect.js';
import { didYouMean } from '../../../catalog/suggest.js';
import { elLibrary } from '../../../library/el/index.js';
import type { Scope } from '../../../library/el/scope.js';
import { computeFor, resolveCall } from '../../../plan/call.js';
import type { Span } from '../../../plan/diagnostic.js';
import { type Expr, literal, mapArguments } from '../../../plan/expression.js';
import { chooseOverload, takesCount, type WrittenArgument } from '../../../plan/overloads.js';
import { mapAll, refuse } from '../../../plan/problems.js';
import type { Scalar } from '../../../sdk/index.js';
import { isDynamic } from '../../../sdk/index.js';
import { directCall } from '../../shared/indirect.js';
import type { Name } from '../../shared/token.js';
import type { Node } from '../syntax/tree.js';
import { coerceArgument, fieldMaker, plain } from './coerce.js';
import type { Environment } from './environment.js';
import { fieldReadBy, planFieldRead } from './fields.js';
import { apply, COLUMNS } from './nodes.js';
import { dispatch, parameterAt, staticOverload } from './overloads.js';

type CallSyntax = Node & { readonly kind: 'call' };

const OWN: ReadonlySet<Scalar> = new Set(elLibrary);
/** StreamSets' functions that belong to its servers and connectors. */
const ABSENT = /^(credential|vault|avro|offset|field):|^sdc:authToken$/;

export function planCall(env: Environment, written: CallSyntax, plan: (node: Node) => Expr): Expr {
  const { entries, name, args: nodes } = calleeOf(env, written);
  const { span } = written;
  const args = mapAll(nodes, (node) => ({ value: plan(node), span: node.span, field: fieldReadBy(node) }));
  env.uses.calls.add(name.text);
  const candidates = entries.filter((entry) => takesCount(entry, args.length));
  // With none, this refuses and shows the signatures.
  const [first = chooseOverload(entries, args, span).entry] = candidates;
  if (OWN.has(first.definition)) requireInput(env, name);
  const read = OWN.has(first.definition) && planFieldRead(name.text, args, { name: name.text, span });
  if (read) return read;
  const only = candidates.length === 1 ? first : staticOverload(candidates, args, span);
  if (only) return planOverload(env, only, args, span);
  return dispatch(candidates, first, args, span, (entry, shared) => planOverload(env, entry, shared, span));
}

function calleeOf(
  { catalog }: Environment,
  syntax: CallSyntax,
): { entries: readonly Entry<Scalar>[]; name: Name; args: readonly Node[] } {
  const { entries, name, args } = isIndirectCall(syntax.name.text)
    ? directCall(catalog, syntax, syntax.args)
    : { ...syntax, entries: catalog.find(['scalar'], syntax.name.text) };
  const scalars = ofKind(entries, ['scalar']);
  if (scalars.length > 0) return { entries: scalars, name, args };
  const { text, span } = name;
  const [other] = [...entries, ...catalog.findAll(text)];
  if (other) {
    const { kind } = other.definition;
    const usage = kind === 'table' || kind === 'streamProcessor' ? 'In a pipeline, give it a "call" stage.' : undefined;
    refuse('wrong-kind', `${text} is of the kind ${kind}, and an expression calls only scalars`, span, usage);
  }
  const known = catalog.names(['scalar']);
  const hint = ABSENT.test(text)
    ? "It belongs to StreamSets' own servers and connectors. Use a parameter, or write a function of this name."
    : (didYouMean(text, known) ?? 'Functions of your own come from the functions/ folder or the "functions" option.');
  const prefixed = known.find((each) => each.endsWith(`:${text}`));
  return refuse(
    'unknown-function',
    `There is no function "${text}"`,
    span,
    prefixed ? `Did you mean "${prefixed}"?` : hint,
  );
}

function requireInput(env: Environment, { text, span }: Name): void {
  const [prefix] = text.split(':');
  if (prefix === 'f' && env.reads !== 'field')
    refuse(
      'no-field',
      `${text} reads a visited field, and there is none here`,
      span,
      'It belongs in a path filter, a Field Mapper or a Field Replacer.',
    );
  if (prefix !== 'f' && prefix !== 'record' && prefix !== 'drift') return;
  if (env.reads === 'nothing')
    refuse('no-record', `${text} reads a record, but this setting is worked out once, at the start`, span);
  env.uses.input = true;
}

function planOverload(env: Environment, entry: Entry<Scalar>, args: readonly WrittenArgument[], span: Span): Expr {
  const { name } = entry;
  const isOwn = OWN.has(entry.definition);
  const coerced = args.map((arg, index) => ({
    ...arg,
    value: coerceArgument(arg.value, parameterAt(entry, index).type, isOwn, { name, span: arg.span }),
  }));
  const values = (): Expr[] => {
    if (isOwn) return [COLUMNS.record, COLUMNS.scope, literal(env.own, 'object')];
    env.uses.input = true;
    return [plain(COLUMNS.root, { name, span })];
  };
  const call = mapArguments(resolveCall([entry], coerced, { fields: [], values }, span), (value) => {
    if (value.kind !== 'now' && value.kind !== 'eventTime') return value;
    env.uses.time = true;
    return apply((scope: Scope) => scope.time ?? env.now(), [COLUMNS.scope], 'long', { name, span });
  });
  const type = computeFor(call, entry.definition.returns);
  const result: Expr = { kind: 'call', type, call: { ...call, outputs: [{ name: 'result', type, index: 0 }] } };
  return isDynamic(type) && !isOwn ? apply(fieldMaker(type), [result], 'any', { name, span }) : result;
}
