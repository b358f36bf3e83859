import { packProject } from '../../catalog/bundle/pack.js';
import { readPlugins } from '../../catalog/bundle/plugins.js';
import { readSettings } from '../../catalog/settings.js';
import { compile } from '../../engine/compile.js';
import { compilePipeline } from '../../pipeline/compile.js';
import { addAggregation } from '../aggregation.js';
import type { Draft, NewFunctionRequest, PipelineEdit } from '../api.js';
import { complete, hover } from '../completion/index.js';
import { diagnose } from '../diagnostics/index.js';
import { diagramOf } from '../diagram/index.js';
import { catalogOf } from '../functions/catalog.js';
import { runTests } from '../functions/test.js';
import { tryFunction } from '../functions/try.js';
import { kindNamed } from '../new/request.js';
import { editPipeline } from '../pipeline/edit.js';
import { stageKinds } from '../pipeline/forms.js';
import { preview } from '../preview/index.js';
import { findSamples } from '../preview/samples.js';
import type { Bench } from './bench.js';

/** All that a worker can be asked. Requests and replies are plain data. */
export const TASKS = {
  diagnostics: diagnose,
  completions: complete,
  hover,
  diagram: diagramOf,
  stages: (_: undefined) => stageKinds(),
  edit: ({ text, edit }: Draft & { readonly edit: PipelineEdit }) => editPipeline(text, edit),
  aggregation: addAggregation,
  samples: findSamples,
  preview,
  functions: (_: undefined, bench: Bench) => catalogOf(bench),
  try: tryFunction,
  test: runTests,
  async new(request: NewFunctionRequest, bench: Bench) {
    const { addFunction } = await import('../new/index.js');
    const answers = { ...request, kind: kindNamed(request.kind) };
    return addFunction(answers, bench.requireProject().entries, (file) => bench.files.locate(file));
  },
  /** The project's own functions as a bundle, if it has any, and the files of its plugins. */
  async pack(_: undefined, bench: Bench) {
    const { folder } = bench.files;
    const hasOwn = bench.requireProject().entries.length > 0 || (await readSettings(folder)).settings.allow.length > 0;
    const own = hasOwn ? (await packProject(folder, { withAllowed: true })).bytes : undefined;
    return { own, plugins: readPlugins(folder).map(({ file }) => file) };
  },
};

/** Loads and runs the compilers once, so that the first keystroke does not pay for that. */
export async function warmUp(): Promise<void> {
  await Promise.all([import('../../catalog/compiled-project.js'), import('../../catalog/settings-yaml.js')]);
  await compile('define stream S (a int); from S[a > 0]#window.length(2) select sum(a) as b insert into T;');
  await compile('CREATE INPUT STREAM S (a int); SELECT a FROM S => CREATE OUTPUT STREAM T;');
  await compilePipeline("stages:\n  - drop: ${record:value('/a') > 0}", {});
}
