import { type AppFlags, loadApp } from '../load-app.js';
import { printMessage } from '../terminal/messages.js';

export async function check(file: string, flags: AppFlags): Promise<void> {
  const app = await (await loadApp(file, flags)).compile();
  await app.stop();
  printMessage(`${file}: no errors`);
}
