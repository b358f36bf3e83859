// Photographs every view of Studio in both themes, into the folder that is given, and renews docs/studio.png.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser, newPage, ROOT, startStudio } from '../test/integration/studio/harness.js';
import { inBothThemes, PROJECT, tour } from '../test/integration/studio/tour.js';

const FOR_THE_DOCS = 'app-live-light.png';
/** Long enough for a live chart to fill. */
const LIVE_MS = 8000;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: node scripts/screenshots.mjs FOLDER');

const [browser, studio] = await Promise.all([launchBrowser(), startStudio(PROJECT)]);
try {
  const { page, faults } = await newPage(browser, studio);
  await tour(page, studio, async (view) => {
    await page.waitForTimeout(view.endsWith('-live') ? LIVE_MS : 300);
    await inBothThemes(page, (theme) => page.screenshot({ path: join(folder, `${view}-${theme}.png`) }));
  }).catch(async (error) => {
    await page.screenshot({ path: join(folder, 'failure.png') });
    throw new AggregateError([error, ...faults], 'The tour failed. See failure.png.');
  });
  if (faults.length > 0) throw new Error(faults.join('\n'));
  copyFileSync(join(folder, FOR_THE_DOCS), join(ROOT, 'docs/studio.png'));
} finally {
  await Promise.all([browser.close(), studio.stop()]);
}
