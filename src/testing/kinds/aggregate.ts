import type { Accumulator, Aggregate, AggregateContext, Expiry } from '../../sdk/index.js';
import { checkLaws, type Variant } from '../aggregate/check-laws.js';
import { recount } from '../aggregate/trial.js';
import { type Callee, checkExamples, findSites } from '../callee.js';
import { prepareCall } from '../direct-call.js';
import { isFault } from '../faults.js';
import { probe } from '../probes.js';
import type { Check } from '../report.js';
import { oncePerSite, type Site, type Subject } from '../site.js';

export async function checkAggregate(subject: Subject<Aggregate>): Promise<Check[]> {
  const { forever, deterministic } = subject.entry.definition;
  const prepare = (site: Site, expiry: Expiry) => prepareCall<Accumulator, AggregateContext>(subject, site, expiry);
  const open = oncePerSite(async (site): Promise<Callee> => {
    const call = await prepare(site, 'never');
    return { run: (rows) => recount(call, rows), normalise: call.checkResult };
  });
  const { sites, checks } = await findSites(subject, open);

  const variants: Variant[] = [];
  const expiries: Expiry[] = forever ? ['never'] : ['never', 'oldest', 'any'];
  for (const expiry of deterministic ? expiries : []) {
    for (const site of sites) {
      try {
        variants.push({ site, call: await prepare(site, expiry) });
      } catch (error) {
        // A setup is free to refuse a kind of window.
        if (isFault(error)) throw error;
      }
    }
  }
  const laws = await checkLaws(variants);
  return [...(await checkExamples(subject, open)), ...checks, ...(await probe(subject, open, sites, true)), ...laws];
}
