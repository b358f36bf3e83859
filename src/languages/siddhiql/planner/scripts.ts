import { compileFunction, constants, createContext } from 'node:vm';
import type { Entry } from '../../../catalog/catalog.js';
import { lineSpan, positionOf, type Source, type Span } from '../../../plan/diagnostic.js';
import { refuse } from '../../../plan/problems.js';
import { type Callback, messageOf, type Scalar, scalar } from '../../../sdk/index.js';
import type { FunctionDefinition, Name } from '../syntax/tree.js';

/** Turns `define function` into an ordinary scalar. Its body reads the arguments from `data`. */
export function defineFunction(source: Source, { name, language, returns, body }: FunctionDefinition): Entry<Scalar> {
  if (language.text.toLowerCase() !== 'javascript') {
    const hint = 'Write the body in JavaScript, or the function in TypeScript in the functions/ folder.';
    refuse('unknown-language', `Functions cannot be defined in ${language.text}`, language.span, hint);
  }
  if (!/^[A-Za-z_]\w*$/.test(name.text))
    refuse('syntax', "A function's name can only have letters, digits and _", name.span);
  const run = compileBody(source, body);
  const definition = scalar({
    name: name.text,
    params: { '...data': 'any?' },
    returns: () => returns,
    deterministic: false,
    call(...data) {
      try {
        return adopt(run(data));
      } catch (thrown) {
        throw adopt(thrown);
      }
    },
  });
  return { name: name.text, definition, origin: { kind: 'object' } };
}

function compileBody(source: Source, { text, span }: Name): Callback {
  const { line, column } = positionOf(source, span.start);
  // Old apps assign to variables that they never declare. With globals of its own, a body cannot overwrite the host's.
  const parsingContext = Object.assign(createContext(constants.DONT_CONTEXTIFY), { console });
  try {
    const place = { filename: source.name, lineOffset: line - 1, columnOffset: column };
    return compileFunction(text, ['data'], { ...place, parsingContext }) as Callback;
  } catch (thrown) {
    const error = adopt(thrown);
    return refuse(
      'script-syntax',
      `This is not valid JavaScript: ${messageOf(error)}`,
      faultyLine(source, error, span),
    );
  }
}

/** Copies an object made under the body's globals, so that it is an `Error`, a `Date` and so on to the host. */
function adopt(value: unknown): unknown {
  return typeof value === 'object' && value !== null && !(value instanceof Object) ? structuredClone(value) : value;
}

/** V8 gives the place of a syntax error only at the top of its stack, as `file:line`. */
function faultyLine(source: Source, error: unknown, body: Span): Span {
  const line = error instanceof Error ? /^.*:(\d+)\n/.exec(error.stack ?? '')?.[1] : undefined;
  if (line === undefined) return body;
  const { start, end } = lineSpan(source, Number(line));
  const indent = Math.max(0, source.text.slice(start, end).search(/\S/));
  return { start: Math.max(body.start, start + indent), end: Math.min(body.end, end) };
}
