import { CommanderError } from 'commander';
import { userSourceLines } from '../catalog/stack.js';
import { ClosedPipeError } from '../pipeline/files/descriptors.js';
import { CompileError } from '../plan/compile-error.js';
import { DefinitionError } from '../sdk/index.js';
import { WorkbenchError } from '../workbench/errors.js';
import { CommandError, EXIT, hasCode, reasonOf } from './exit.js';
import { printError, printMessage } from './terminal/messages.js';

/** Prints what ended a command, with no stack trace of ours, and gives the exit code. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.wrongCall;
  // Whoever read the output has seen enough.
  if (error instanceof ClosedPipeError) return EXIT.ok;
  if (error instanceof CompileError || error instanceof DefinitionError || hasCode(error, 'compile')) {
    printMessage(reasonOf(error));
    return EXIT.wrongCall;
  }
  const file = error instanceof Error && 'syscall' in error && 'path' in error ? `${error.path}: ` : '';
  printError([file + reasonOf(error), ...userSourceLines(error)].join('\n'));
  if (error instanceof WorkbenchError) return EXIT.wrongCall;
  return error instanceof CommandError ? error.exitCode : EXIT.errors;
}
