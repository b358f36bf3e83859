import { printable } from '../../catalog/marked-line.js';
import { explainPlan } from '../../plan/explain.js';
import { CommandError } from '../exit.js';
import { isPipelineFile, isSqlFile } from '../files/source-text.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { printResult } from '../terminal/results.js';

export async function explain(
  file: string,
  flags: AppFlags & { readonly code?: boolean; readonly flink?: boolean },
): Promise<void> {
  if (flags.flink) return printResult(`${await (await import('../flink/explain.js')).explainOnFlink(file, flags)}\n`);
  if (isPipelineFile(file)) {
    if (flags.code) throw new CommandError('--code is for apps');
    return printResult(`${printable(await (await import('../pipeline/inspect.js')).explainPipeline(file, flags))}\n`);
  }
  if (isSqlFile(file)) {
    if (flags.code) throw new CommandError("--code is for apps: a query's code is generated as it runs");
    const plans = await (await import('../sql/rehearse.js')).rehearse(file, flags);
    return printResult(plans.map((plan) => `${plan}\n`).join('\n'));
  }
  const app = await (await loadApp(file, flags)).compile();
  const text = flags.code ? app.code : explainPlan(app.plan);
  await app.stop();
  printResult(`${text.trimEnd()}\n`);
}
