import { planOf } from '../../engine/planning.js';
import type { Diagram, DiagramRequest } from '../api.js';
import { withLoadFailure } from '../diagnostics/index.js';
import { problemsIn } from '../diagnostics/problems.js';
import { isApp, languageOfDraft } from '../languages.js';
import { sampleFields } from '../preview/fields.js';
import { withPlaceholders } from '../statements.js';
import type { Bench } from '../worker/bench.js';
import { appDiagram } from './app.js';
import { pipelineDiagram } from './pipeline.js';

const EMPTY = { nodes: [], edges: [], problems: [] };

/** A pipeline's fields are found by running it on a sample, unless `fieldsOf` does otherwise. */
export async function diagramOf(draft: DiagramRequest, bench: Bench, fieldsOf = sampleFields): Promise<Diagram> {
  const language = languageOfDraft(draft);
  try {
    if (language === 'pipeline')
      return { ...(await pipelineDiagram(draft, await fieldsOf(draft, bench))), problems: [] };
    if (!isApp(language)) return EMPTY;
    const source = { name: draft.path, text: draft.text };
    const plan = await planOf(source, { catalog: bench.catalog, variables: withPlaceholders(draft) });
    return { ...appDiagram(plan, draft.text, language), problems: [] };
  } catch (error) {
    return { ...EMPTY, problems: withLoadFailure(problemsIn(error, draft), bench) };
  }
}
