// What Studio must never do: lose an edit, overwrite another's, run markup, or work without the token.
import { expect, test } from 'vitest';
import { button, dialog, editor, field, node, openFile, replaceText, save, showView, submit } from './actions.js';
import { useStudio } from './fixture.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const session = useStudio({
  'kept.sql': 'SELECT 1',
  'shared.sql': 'SELECT 1\n',
  'windows.siddhi': 'define stream A (n int);\r\n',
  [`${MARKUP}.csv`]: `note\n${MARKUP}\nfine\n`,
  'marked.siddhi': 'define stream In (note string);\nfrom In select mark:fail(note) as note insert into Out;\n',
  'functions/mark.ts': `/** ${MARKUP} */
    export function fail(text: string): string {
      if (text !== 'fine') throw new Error(text);
      return '${MARKUP}';
    }`,
});

test('the token leaves the address bar, and a wrong one is refused', async () => {
  const page = await session.open();
  await page.getByRole('heading', { name: 'Start from an example' }).waitFor();
  expect(page.url()).not.toContain(session.studio.token);

  const stranger = await session.blankPage();
  await stranger.goto(`${session.studio.link.origin}/#token=wrong`);
  expect(await stranger.getByRole('alert').innerText()).toBe('The server does not know that token.');
});

test('a token that may only read is offered nothing else', async () => {
  const page = await session.blankPage();
  const refused = [];
  page.on('response', (response) => response.ok() || refused.push(response.url()));
  await page.goto(`${session.studio.link.origin}/#token=${session.studio.read('.millrace/tokens/read').trim()}`);
  await page.getByText('This token may only read').waitFor();
  await openFile(page, 'marked.siddhi');
  await replaceText(page, 'changed');
  expect(await editor(page).innerText()).toMatch(/^define stream In/);
  expect(await button(page, 'Deploy').isDisabled()).toBe(true);
  await showView(page, 'SQL');
  await replaceText(page, 'SELECT 1');
  await button(page, 'Run').click();
  await page.getByText(/^1 row/).waitFor();
  expect(refused).toEqual([]);
  await button(page, 'Use another token').click();
  await field(page, 'Token').waitFor();
});

test('an example shows its results at once, and its diagram stays while the text has errors', async () => {
  const page = await session.open();
  await page.getByRole('button', { name: /^Card fraud/ }).click();
  await field(page, 'Records of Suspects').locator('tbody tr').first().waitFor();
  await replaceText(page, 'from Nowhere insert into Out;');
  await page.getByText('As it was before the errors').waitFor();
  expect(await node(page, 'stream Suspects').count()).toBe(1);
});

test('a pipeline that cannot be deployed says why', async () => {
  session.studio.write('once.yaml', 'stages:\n  - read: rows.csv\n');
  const page = await session.open();
  await openFile(page, 'once.yaml');
  await button(page, 'Deploy').click();
  await button(dialog(page), 'Deploy').click();
  expect(await dialog(page).getByRole('alert').innerText()).toMatch(/^Line 2: A server runs a pipeline without end/);
});

test('unsaved edits outlast another view, and the tab', async () => {
  const page = await session.open();
  await openFile(page, 'kept.sql');
  await replaceText(page, 'SELECT 2');
  await showView(page, 'Operations');
  await showView(page, 'Develop');
  await expect.poll(() => editor(page).innerText()).toBe('SELECT 2');

  const later = await page.context().newPage();
  await page.close();
  await later.goto(session.studio.link.href);
  await field(later, 'Open files').getByRole('link', { name: 'kept.sql unsaved' }).click();
  await expect.poll(() => editor(later).innerText()).toBe('SELECT 2');
  expect(session.studio.read('kept.sql')).toBe('SELECT 1');
});

test('a file that changed on disk is overwritten only by choice', async () => {
  const { studio } = session;
  const page = await session.open();
  await openFile(page, 'shared.sql');
  studio.write('shared.sql', 'SELECT 2\n');
  await editor(page).getByText('2').waitFor();

  async function clash(mine, theirs) {
    await replaceText(page, mine);
    studio.write('shared.sql', theirs);
    await page.keyboard.press('ControlOrMeta+s');
    await dialog(page).locator('del', { hasText: theirs }).waitFor();
    expect(studio.read('shared.sql')).toBe(theirs);
  }

  await clash('SELECT 3', 'SELECT 4');
  await submit(page, 'Keep both');
  await expect.poll(() => editor(page).innerText()).toBe('SELECT 4');
  expect(studio.read(await page.getByRole('link', { name: /^shared-mine/ }).innerText())).toBe('SELECT 3');

  await clash('SELECT 5', 'SELECT 6');
  await submit(page, 'Use the disk’s');
  await expect.poll(() => editor(page).innerText()).toBe('SELECT 6');

  await clash('SELECT 7', 'SELECT 8');
  await submit(page, 'Overwrite with mine');
  expect(studio.read('shared.sql')).toBe('SELECT 7');
});

test('a file keeps its line ends, and its errors are marked in the right place', async () => {
  const page = await session.open();
  await openFile(page, 'windows.siddhi');
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.insertText('from A select m insert into B;\n');
  await expect.poll(() => page.locator('.cm-lintRange-error').allInnerTexts()).toEqual(['m']);
  await save(page);
  expect(session.studio.read('windows.siddhi')).toBe('define stream A (n int);\r\nfrom A select m insert into B;\r\n');
});

test('markup in data, names and errors shows as text', async () => {
  const page = await session.open();
  async function showsAsText(within) {
    await within.getByText(MARKUP).first().waitFor();
    expect(await page.locator('img[src=x]').count()).toBe(0);
  }

  await showsAsText(page.getByRole('navigation', { name: 'Files' }));
  await openFile(page, 'marked.siddhi');
  await node(page, 'stream Out').waitFor();
  await editor(page).getByText('mark:fail').hover();
  await showsAsText(page.locator('.cm-tooltip'));
  await page.getByRole('button', { name: /^Preview on/ }).click();
  await showsAsText(field(page, 'Records before and after').locator('p', { hasText: 'error record' }));
  await button(page, 'Table').click();
  await showsAsText(field(page, 'Records of Out'));

  await button(page, 'Deploy').click();
  await submit(page, 'Deploy');
  await session.studio.call('POST', '/api/apps/marked/streams/In', [{ note: MARKUP }]);
  await showView(page, 'Operations');
  await page.getByRole('link', { name: 'marked', exact: true }).click();
  await page.getByRole('tab', { name: 'Error records' }).click();
  await showsAsText(page.getByRole('tabpanel'));

  await showView(page, 'Functions');
  await page.getByRole('link', { name: /^mark:fail/ }).click();
  await field(page, 'text').fill(MARKUP);
  await button(page, 'Call').click();
  await showsAsText(field(page, 'Result'));

  await showView(page, 'SQL');
  await replaceText(page, `SELECT 1 AS \`${MARKUP}\``);
  await button(page, 'Run').click();
  await showsAsText(page.getByRole('columnheader'));
  await replaceText(page, `SELECT \`${MARKUP}\``);
  await button(page, 'Run').click();
  await showsAsText(page.getByRole('alert'));
});

test('a function that is saved elsewhere appears at once', async () => {
  const page = await session.open();
  await showView(page, 'Functions');
  await field(page, 'Search functions').fill('twofold');
  await page.getByText('No function matches').waitFor();
  session.studio.write(
    'functions/late.ts',
    '/** Twofold. */ export function twice(n: number): number { return n * 2; }',
  );
  await page.getByRole('link', { name: /^late:twice/ }).click();
  await field(page, 'n').fill('21');
  await button(page, 'Call').click();
  await expect.poll(() => field(page, 'Result').innerText()).toContain('42');
});
