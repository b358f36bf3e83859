import { isPipelineFile, isSqlFile } from '../files/source-text.js';
import { type AppFlags, loadApp } from '../load-app.js';
import { printMessage } from '../terminal/messages.js';

export async function check(file: string, flags: AppFlags): Promise<void> {
  if (isPipelineFile(file)) return (await import('../pipeline/inspect.js')).checkPipeline(file, flags);
  if (isSqlFile(file)) await (await import('../sql/rehearse.js')).rehearse(file, flags);
  else await (await (await loadApp(file, flags)).compile()).stop();
  printMessage(`${file}: no errors`);
}
