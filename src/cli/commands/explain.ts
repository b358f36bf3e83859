import { explainPlan } from '../../plan/explain.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { STDOUT, writeFully } from '../terminal/descriptors.js';

export async function explain(file: string, flags: AppFlags & { readonly code?: boolean }): Promise<void> {
  const app = await (await loadApp(file, flags)).compile();
  const text = flags.code ? app.code : explainPlan(app.plan);
  await app.stop();
  writeFully(STDOUT, `${text.trimEnd()}\n`);
}
