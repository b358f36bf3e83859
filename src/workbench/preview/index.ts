import type { Preview, PreviewRequest } from '../api.js';
import { withLoadFailure } from '../diagnostics/index.js';
import { problemsIn } from '../diagnostics/problems.js';
import { WorkbenchError } from '../errors.js';
import { isApp, languageOfDraft } from '../languages.js';
import type { Bench } from '../worker/bench.js';
import { previewApp } from './app.js';
import { previewPipeline } from './pipeline.js';

/** Runs an app or a pipeline on a clock of its own. No source, sink or store is opened, and no file is written. */
export async function preview(request: PreviewRequest, bench: Bench): Promise<Preview> {
  const language = languageOfDraft(request);
  if (!isApp(language) && language !== 'pipeline') throw new WorkbenchError('Only an app or a pipeline has a preview');
  try {
    return await (isApp(language) ? previewApp(request, bench) : previewPipeline(request, bench));
  } catch (error) {
    const problems = withLoadFailure(problemsIn(error, request), bench);
    return { problems, nodes: [], results: [], errors: [], notes: [], time: 0 };
  }
}
