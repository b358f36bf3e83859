import { fileURLToPath } from 'node:url';
import { userFrames } from '../catalog/stack.js';
import { CompileError } from '../plan/compile-error.js';
import { Refusal } from '../plan/problems.js';
import { CallError } from '../runtime/errors/failure.js';
import { DefinitionError, messageOf } from '../sdk/index.js';

/** How V8 words the type errors that nobody throws on purpose. */
const CRASH =
  /Cannot (read|set) properties of|Cannot (create property|destructure|mix BigInt)|is not (a function|a constructor|iterable)|Assignment to constant/;

const RUNTIME = new URL('../runtime/', import.meta.url);
const RUNTIME_SPELLINGS = [RUNTIME.href, fileURLToPath(RUNTIME)];

function unwrap(error: unknown): unknown {
  return error instanceof CallError ? error.cause : error;
}

/** True for a crash, and for what the engine refuses, such as a result of the wrong type. Other throws are meant. */
export function isFault(thrown: unknown): boolean {
  const error = unwrap(thrown);
  if (error instanceof DefinitionError || error instanceof ReferenceError) return true;
  if ((error instanceof TypeError || error instanceof CompileError) && CRASH.test(reasonOf(error))) return true;
  const [thrower = ''] = (error instanceof Error && error.stack?.match(/^\s+at .*$/m)) || [];
  return RUNTIME_SPELLINGS.some((folder) => thrower.includes(folder));
}

function reasonOf(error: unknown): string {
  if (!(error instanceof Refusal || error instanceof CompileError)) return messageOf(error);
  return error.diagnostics.map(({ message }) => message).join('; ');
}

/** What was thrown, and where in the user's own files. */
export function describeThrow(thrown: unknown): string {
  const error = unwrap(thrown);
  const [frame] = userFrames(error);
  return `${reasonOf(error)}${frame ? ` (${frame})` : ''}`;
}
