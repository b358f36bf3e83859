import { reasonOf } from '../../catalog/file-errors.js';
import { CompileError } from '../../plan/compile-error.js';
import { SnapshotError } from '../../runtime/state/snapshot.js';
import { DefinitionError } from '../../sdk/index.js';
import { HostError, type HostErrorCode } from '../api.js';

/** `otherwise` is the code for an error of no known kind. */
export function asHostError(error: unknown, otherwise: HostErrorCode): HostError {
  if (error instanceof HostError) return error;
  if (error instanceof CompileError) return new HostError('compile', error.message, { diagnostics: error.diagnostics });
  if (error instanceof DefinitionError) return new HostError('compile', error.message);
  if (error instanceof SnapshotError)
    return new HostError('refused', error.message, { report: { changes: error.changes, pause: 0 } });
  return new HostError(
    otherwise,
    error instanceof Error && 'path' in error ? `${error.path}: ${reasonOf(error)}` : reasonOf(error),
  );
}
