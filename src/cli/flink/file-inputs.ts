import type { App } from '../../engine/api.js';
import { isUrl } from '../../flink/locations.js';
import { InputFile, STANDARD } from '../../pipeline/files/input-file.js';
import { Readers } from '../../pipeline/files/rows.js';
import { Timing } from '../../pipeline/files/timing.js';
import { CommandError } from '../exit.js';
import type { Routes } from '../run/routes.js';
import type { SubmitFlags } from './submission.js';

/** Finds here what would otherwise fail on the cluster: a missing file, a wrong option or a header that does not fit. */
export async function checkInputs(app: App, { tables, inputs }: Routes, flags: SubmitFlags): Promise<void> {
  const all = [...tables, ...inputs];
  if (all.some((route) => route.path === STANDARD))
    throw new CommandError('a cluster cannot read standard input. Name a file with --input');
  const readers = new Readers(app.plan.catalog, flags);
  const timing = new Timing(flags);
  const done = new AbortController();
  try {
    for (const route of all.filter((each) => !isUrl(each.path))) {
      const file = new InputFile(route.path, done.signal);
      if (file.size === undefined)
        throw new CommandError(`${route.path} is a pipe or a device, which a cluster cannot read`);
      const fields = app.schema(route.name);
      const wanted = timing.replays && inputs.includes(route) ? timing.reading(route.name, fields).fields : fields;
      const batches = (await readers.open(file, wanted))[Symbol.asyncIterator]();
      // A fault is thrown after the rows before it, and a file's first bytes come by themselves.
      for (let count = 0; count < 3; count++) await batches.next();
    }
  } finally {
    done.abort();
  }
  if (!all.some((route) => isUrl(route.path))) readers.options.refuseUnused();
}
