import type { Preview, PreviewRequest } from '../api.js';
import { withLoadFailure } from '../diagnostics/index.js';
import { problemsIn } from '../diagnostics/problems.js';
import { WorkbenchError } from '../errors.js';
import { isApp, languageOfDraft } from '../languages.js';
import type { Bench } from '../worker/bench.js';
import { previewApp } from './app.js';
import { previewPipeline } from './pipeline.js';
import { MOST_ROWS } from './rehearsal.js';

/** Runs an app or a pipeline on a clock of its own. No source, sink or store is opened, and no file is written. */
export async function preview(request: PreviewRequest, bench: Bench): Promise<Preview> {
  const language = languageOfDraft(request);
  if (!isApp(language) && language !== 'pipeline') throw new WorkbenchError('Only an app or a pipeline has a preview');
  try {
    const run = isApp(language) ? previewApp : previewPipeline;
    const first = await run(request, bench);
    // What a query looks for may be rare.
    const isBlank = first.errors.length === 0 && first.results.every(({ count }) => count === 0);
    return isBlank && first.isCut && !request.limit ? await run({ ...request, limit: MOST_ROWS }, bench) : first;
  } catch (error) {
    const problems = withLoadFailure(problemsIn(error, request), bench);
    return { problems, nodes: [], results: [], errors: [], notes: [], isCut: false, time: 0 };
  }
}
