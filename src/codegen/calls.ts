import type { Call, CallArgument } from '../plan/expression.js';
import { isShared } from '../plan/mutation.js';
import { blame, refuseBigLong, requireSynchronous, resultChecker } from '../runtime/errors/failure.js';
import { type Callback, deepCopy, type Type } from '../sdk/index.js';
import type { Build } from './build.js';
import { type Code, commaList, joined, js, lines, type Part, when } from './code.js';
import { counted } from './counting.js';
import { emit, type Inputs, mayBeNull } from './expression.js';

/** The arguments of a call, evaluated into variables so that no state has changed if one of them fails. */
export interface Arguments {
  readonly evaluate: Code;
  readonly values: readonly Code[];
  /** Conditions that all hold unless a null has reached a parameter that takes none. */
  readonly present: readonly Code[];
}

export function evaluateArguments(call: Call, inputs: Inputs, build: Build): Arguments {
  const values = call.args.map(({ parameter }) => build.module.name(parameter.name));
  const evaluate = call.args.map(
    (argument, index) => js`const ${values[index]} = ${emitArgument(call, argument, inputs, build)};`,
  );
  return { evaluate: lines(evaluate), values, present: presenceTests(call, values) };
}

function presenceTests(call: Call, values: readonly Code[]): Code[] {
  return call.args.flatMap(({ parameter, value }, index) =>
    !parameter.nullable && parameter.passing !== 'lazy' && mayBeNull(value) ? [js`${values[index]} !== null`] : [],
  );
}

function emitArgument(call: Call, argument: CallArgument, inputs: Inputs, build: Build): Code {
  const { module } = build;
  const { parameter, value } = argument;
  if (parameter.passing === 'eventTime') build.timeUses.push({ what: `${call.site.name}()`, span: call.span });
  const converted = (): Code => {
    const code = emit(value, inputs, build);
    if (parameter.type !== 'bigint' && (parameter.type !== 'long' || value.type !== 'long')) return code;
    const held = module.temporary();
    if (parameter.type === 'bigint') return js`((${held} = ${code}) === null ? null : BigInt(${held}))`;
    const refuse = (big: bigint): never => refuseBigLong(call, parameter.name, big);
    return js`(typeof (${held} = ${code}) === 'bigint' ? ${module.bind(refuse)}(${held}) : ${held})`;
  };
  if (parameter.passing !== 'lazy') return converted();
  return js`() => {
    ${module.body(() => js`return ${converted()};`)}
  }`;
}

export function emitScalarCall(call: Call, type: Type, inputs: Inputs, build: Build): Code {
  const { module } = build;
  const callback = module.bind(build.prepared<Callback>(call).callbacks, call.site.name);
  const params = call.args.map((_, index) => js`a${index}`);
  const wrapper = module.function(`call_${call.site.name}`, params, () => {
    const present = presenceTests(call, params);
    return [
      present.length > 0 && js`if (!(${joined(present, js` && `)})) return null;`,
      returnChecked(
        call,
        js`${counted(call, callback, params.length, 'calls', build)}(${commaList(params)})`,
        type,
        build,
      ),
    ];
  });
  const { definition } = call.entry;
  const args = call.args.map((argument, index) => {
    const code = emitArgument(call, argument, inputs, build);
    const changed = index === 0 && definition.kind === 'scalar' && definition.mutates;
    return changed && isShared(argument.value, inputs.ownColumns) ? js`${module.bind(deepCopy)}(${code})` : code;
  });
  return js`${wrapper}(${commaList(args)})`;
}

/** Returns what a callback gives, if it has the declared type. What built-ins give is trusted. */
export function returnChecked(call: Call, invocation: Code, type: Type, build: Build): Code {
  if (call.entry.origin.kind === 'built-in') return onBehalfOf(call, js`return ${invocation};`, build);
  const fits = quickTypeTest(js`result`, type);
  const statements = [
    js`const result = ${invocation};`,
    fits && js`if (${fits}) return result;`,
    js`return ${build.module.bind(resultChecker(type), 'checkResult')}(result);`,
  ];
  return onBehalfOf(call, statements, build);
}

/** Calls a callback that gives nothing, unless a null argument rules that out. */
export function invoke(
  call: Call,
  callback: Code,
  args: readonly Part[],
  present: readonly Code[],
  build: Build,
  kind: 'calls' | 'upkeep' = 'calls',
): Code {
  const { module } = build;
  const invocation = js`${counted(call, callback, args.filter(Boolean).length, kind, build)}(${commaList(args)})`;
  const trusted = call.entry.origin.kind === 'built-in';
  return when(present, trusted ? js`${invocation};` : js`${module.bind(requireSynchronous)}(${invocation});`);
}

export function onBehalfOf(call: Call, statements: Part, { module }: Build): Code {
  return js`try {
    ${statements}
  } catch (error) {
    throw ${module.bind(blame)}(${module.bind(call, 'site')}, error);
  }`;
}

/** A test that most values of the type pass, and no value of another. The rest go to the type's checker. */
export function quickTypeTest(value: Code, type: Type): Code | undefined {
  switch (type) {
    case 'string':
      return js`typeof ${value} === 'string'`;
    case 'double':
      return js`typeof ${value} === 'number'`;
    case 'bool':
      return js`typeof ${value} === 'boolean'`;
    case 'int':
      return js`typeof ${value} === 'number' && (${value} | 0) === ${value}`;
    case 'long':
      return js`Number.isSafeInteger(${value})`;
    case 'float':
      return js`typeof ${value} === 'number' && Math.fround(${value}) === ${value}`;
    default:
      return undefined;
  }
}
