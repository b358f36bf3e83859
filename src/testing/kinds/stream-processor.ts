import type { StreamProcessor } from '../../sdk/index.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { checkStreamStep, emittedRows, feed } from '../stream/check.js';

export function checkStreamProcessor(subject: Subject<StreamProcessor>): Promise<Check[]> {
  return checkStreamStep(subject, (run) =>
    emittedRows(run, (rows) => {
      feed(run, rows);
      run.end();
    }),
  );
}
