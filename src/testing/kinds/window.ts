import type { Window } from '../../sdk/index.js';
import type { Check } from '../report.js';
import type { Subject } from '../site.js';
import { checkStreamStep, feed } from '../stream/check.js';

export function checkWindow(subject: Subject<Window>): Promise<Check[]> {
  return checkStreamStep(subject, (run) => ({
    run(rows) {
      feed(run, rows);
      const held = new Set<number | null>();
      for (const { position, expired } of run.outputs) {
        if (expired) held.delete(position);
        else held.add(position);
      }
      return [...held];
    },
    normalise: (positions) => positions,
  }));
}
