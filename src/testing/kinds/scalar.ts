import type { Callback, Context, Scalar } from '../../sdk/index.js';
import { type Callee, checkExamples, findSites } from '../callee.js';
import { prepareCall } from '../direct-call.js';
import { probe } from '../probes.js';
import type { Check } from '../report.js';
import { oncePerSite, type Subject } from '../site.js';

export async function checkScalar(subject: Subject<Scalar>): Promise<Check[]> {
  const open = oncePerSite(async (site): Promise<Callee> => {
    const { callbacks: call, pass, checkResult } = await prepareCall<Callback, Context>(subject, site);
    return {
      run([row = []]) {
        const args = pass(row);
        return args && checkResult(call(...args));
      },
      normalise: checkResult,
    };
  });
  const examples = await checkExamples(subject, open);
  const { sites, checks } = await findSites(subject, open);
  return [...examples, ...checks, ...(await probe(subject, open, sites))];
}
