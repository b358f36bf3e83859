import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser, newPage, startStudio } from './harness.js';

/** One server and one browser for a file of tests. `open` gives a test a signed-in page of its own. */
export function useStudio(files) {
  const shared = {
    async blankPage() {
      const { page, faults } = await newPage(shared.browser, shared.studio);
      onTestFinished(async () => {
        await page.context().close();
        expect(faults).toEqual([]);
      });
      return page;
    },
    async open() {
      const page = await shared.blankPage();
      await page.goto(shared.studio.link.href);
      return page;
    },
  };
  beforeAll(async () => {
    shared.browser = await launchBrowser();
    shared.studio = await startStudio(files);
  });
  afterAll(() => Promise.all([shared.browser?.close(), shared.studio?.stop()]));
  return shared;
}
