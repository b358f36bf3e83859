import { rowToJson } from '../../connectors/values/write.js';
import { ERROR_FIELDS, ErrorLog } from '../../pipeline/files/error-log.js';
import type { AppWork } from '../app/work.js';
import { logger } from '../worker/log.js';
import type { Context } from '../worker/task.js';

/** Sends each record to the job's side output, as the line that `millrace run --errors` would write. */
export function sendingTo<Log extends ErrorLog>(
  context: Pick<Context<unknown>, 'report'>,
  log: Log,
  fields = ERROR_FIELDS,
): Log {
  const toJson = rowToJson(fields);
  log.copyTo("the job's error records", (record) => context.report(`${toJson(record)}\n`));
  return log;
}

export function errorLogOf(context: Pick<Context<unknown>, 'report'>): ErrorLog {
  return sendingTo(context, new ErrorLog(logger.error));
}

/** Packs the file and the line of a row into the `tie` of its stamp, so that any later stage can blame them. */
export class Origins {
  private readonly files: readonly string[];

  constructor({ tables, inputs }: AppWork) {
    this.files = [...tables, ...inputs].map(({ path }) => path);
  }

  tieOf(file: number, line: number): number {
    return line * this.files.length + file;
  }

  originOf(tie: number): { file?: string; line?: number } {
    const file = this.files[tie % this.files.length];
    return file === undefined || tie >= FIRST_MESSAGE_TIE ? {} : { file, line: Math.floor(tie / this.files.length) };
  }
}

/** Ties from here on are those of a broker's messages. */
export const FIRST_MESSAGE_TIE = 2 ** 52;
