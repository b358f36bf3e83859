import { hasCode, reasonOf } from '../catalog/file-errors.js';
import { HostError, type HostErrorDetails } from '../host/api.js';
import { CompileError } from '../plan/compile-error.js';
import { DefinitionError } from '../sdk/index.js';
import { WorkbenchError } from '../workbench/errors.js';
import type { ErrorCode, ErrorReply } from './api.js';

export const STATUS_OF: Readonly<Record<ErrorCode, number>> = {
  compile: 400,
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  refused: 409,
  conflict: 409,
  'too-large': 413,
  busy: 429,
  internal: 500,
  damaged: 500,
  unavailable: 503,
  storage: 507,
};

type Failure = ErrorReply['error'];

/** A refusal whose message is ready to show. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Pick<Failure, 'diagnostics' | 'changes'> = {},
  ) {
    super(message);
  }

  static from({ code, message, ...details }: Failure): ApiError {
    return new ApiError(code, message, details);
  }
}

/** What a client is told. Anything unforeseen is `internal`. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ApiError) return { code: error.code, message: error.message, ...error.details };
  if (error instanceof HostError) return { code: error.code, message: error.message, ...detailsOf(error.details) };
  if (error instanceof CompileError) return { code: 'compile', message: error.message, diagnostics: error.diagnostics };
  if (error instanceof WorkbenchError) return { code: error.code, message: error.message };
  if (error instanceof DefinitionError) return { code: 'compile', message: error.message };
  if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EROFS', 'EIO', 'EFBIG'))
    return { code: 'storage', message: `The data folder cannot be written: ${reasonOf(error)}` };
  return { code: 'internal', message: reasonOf(error) };
}

function detailsOf({ diagnostics, report }: HostErrorDetails): ApiError['details'] {
  return { ...(diagnostics && { diagnostics }), ...(report && { changes: report.changes }) };
}
