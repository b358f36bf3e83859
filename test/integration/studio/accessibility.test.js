import axe from 'axe-core';
import { expect, test } from 'vitest';
import { useStudio } from './fixture.js';
import { inBothThemes, PROJECT, tour } from './tour.js';

const session = useStudio(PROJECT);

/** A theme changes only colours, so the second is checked only by those of axe's default rules that look at them. */
const RULES = { light: {}, dark: { runOnly: ['color-contrast', 'link-in-text-block'] } };

async function seriousViolations(page, options) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate((given) => window.axe.run(given), {
    ...options,
    resultTypes: ['violations'],
  });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

test('axe-core finds no serious violation in any view, in either theme', async () => {
  const page = await session.blankPage();
  await tour(page, session.studio, (view) =>
    inBothThemes(page, async (theme) => {
      expect.soft(await seriousViolations(page, RULES[theme]), `${view}, ${theme}`).toEqual([]);
    }),
  );
});
