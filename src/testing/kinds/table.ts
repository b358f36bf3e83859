import type { TableFunction } from '../../sdk/index.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { checkStreamStep, emittedRows, feed } from '../stream/check.js';

export function checkTable(subject: Subject<TableFunction>): Promise<Check[]> {
  return checkStreamStep(subject, (run) => emittedRows(run, (rows) => feed(run, rows)));
}
