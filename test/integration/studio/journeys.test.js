// Whole pieces of work, as a user does them in a real browser.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  button,
  cellsOf,
  dialog,
  editor,
  field,
  node,
  openFile,
  replaceText,
  save,
  showView,
  submit,
} from './actions.js';
import { useStudio } from './fixture.js';
import { exampleFile } from './harness.js';

const session = useStudio({
  'trades.siddhi': '-- All trades of the day.\ndefine stream Trades (symbol string, price double);\n',
  'trades.csv': 'symbol,price\nA,1\nB,10\nA,2\nA,4\n',
  'access.log': exampleFile('private-addresses/access.log'),
  'functions/dns.ts': exampleFile('private-addresses/functions/dns.ts'),
});

test('an aggregate goes from the wizard, through a failing test, to a live chart', async () => {
  const { studio } = session;
  const page = await session.open();
  await button(page, 'New function').click();
  await field(page, 'Name').fill('stats:total');
  await field(page, 'Signature').fill('price:double->double');
  await page.getByRole('radio', { name: /^aggregate/ }).check();
  await submit(page, 'Create');

  // The starting code counts rows. This makes it a sum, but forgets `remove`.
  const halfDone = studio
    .read('functions/stats.ts')
    .replace('state.count++', 'state.count += price')
    .replace(/examples: .*/, 'examples: [{ rows: [[1], [2]], result: 3 }],');
  await replaceText(page, halfDone);
  await save(page);
  await button(page, 'Run tests').click();
  await page.getByText('1 failed').waitFor();
  expect(await field(page, 'Test results').innerText()).toMatch(/remove must equal a recount[\s\S]*remove\(a, /);
  await replaceText(page, halfDone.replace('state.count--', 'state.count -= price'));
  await save(page);
  await page.getByText('1 passed').waitFor();

  await openFile(page, 'trades.siddhi');
  await button(page, 'Aggregate').click();
  await field(dialog(page), 'stats:total').check();
  await field(page, 'Input field').selectOption('price');
  await field(page, 'Into').fill('Totals');
  await field(page, 'Window').fill('length(3)');
  await field(dialog(page), 'symbol').check();
  await submit(page, 'Add');
  await node(page, 'stream Totals').waitFor();

  await button(page, 'Preview on trades.csv').click();
  await button(page, 'Table').click();
  const rows = [
    ['A', '1'],
    ['B', '10'],
    ['A', '3'],
    ['A', '6'],
  ];
  await expect.poll(() => cellsOf(field(page, 'Records of Totals'))).toEqual(rows);

  await button(page, 'Deploy').click();
  await submit(page, 'Save and deploy');
  expect(studio.read('trades.siddhi')).toMatch(/^-- All trades of the day[\s\S]*stats:total\(price\)/);
  await page.getByText('Waiting for events').waitFor();
  await button(page, 'Send events').click();
  await field(page, 'Events').fill('{"symbol": "A", "price": 5}\n{"symbol": "A", "price": 7}');
  await submit(page, 'Send');
  const chart = page.getByRole('img', { name: /^Chart of total/ });
  const picture = () => chart.locator('canvas').evaluate((canvas) => canvas.toDataURL());
  await field(page, 'Latest values').getByText('12', { exact: true }).waitFor();
  const before = await picture();
  await studio.call('POST', '/api/apps/trades/streams/Trades', [{ symbol: 'A', price: 30 }]);
  await field(page, 'Latest values').getByText('42', { exact: true }).waitFor();
  await expect.poll(picture).not.toBe(before);
  await field(page, 'Canvas')
    .getByText(/^\d[\d.]*\/s$/)
    .first()
    .waitFor();
});

test('the private-address pipeline is built on the canvas, without a mouse, and previewed', async () => {
  const page = await session.open();
  const { keyboard } = page;
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);

  async function addStage(kind, setting, added) {
    await keyboard.press('a');
    await dialog(page).getByRole('option').first().waitFor();
    await keyboard.type(kind);
    await keyboard.press('Enter');
    await page.getByRole('heading', { name: `Add ${kind}` }).waitFor();
    await keyboard.insertText(setting);
    await keyboard.press('Enter');
    await expect.poll(focused).toBe(added);
  }

  await button(page, 'New app or pipeline').press('Enter');
  await field(page, 'Name').waitFor();
  await keyboard.type('public');
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await keyboard.press(key);
  await editor(page).press('ControlOrMeta+Home');
  await keyboard.insertText('# Only requests from outside.\n');
  await page.getByText('Nothing to draw yet').waitFor();
  for (const key of ['Tab', 'Tab']) await keyboard.press(key);

  await addStage('read', 'access.log', 'origin read');
  await addStage('drop', "${dns:isPrivate(record:value('/clientip'))}", 'stage drop');
  await addStage('keep', '/clientip', 'stage keep');
  await keyboard.press('ControlOrMeta+Enter');
  const passages = field(page, 'Records before and after');
  await expect.poll(() => passages.locator('del').first().innerText()).toMatch(/^−\w+ /);
  await keyboard.press('Shift+Tab');
  await expect.poll(() => passages.getByText('Dropped or held').count()).toBeGreaterThan(0);
  expect(await passages.locator('tr', { hasText: '10.0.3.12' }).first().innerText()).toContain('Dropped');
  await button(page, 'Table').press('Enter');
  const addresses = async () => (await cellsOf(page.getByRole('region', { name: /^Records of/ }))).flat();
  await expect.poll(addresses).toHaveLength(4);
  expect((await addresses())[0]).toBe('203.0.113.7');

  // A second line into `keep` lets all records past the filter, and undoing takes it back.
  await node(page, 'origin read').press('c');
  await field(page, 'To stage').pressSequentially('keep');
  await button(dialog(page), 'Connect').press('Enter');
  await expect.poll(() => editor(page).innerText()).toContain('from:');
  await node(page, 'origin read').press('ControlOrMeta+z');
  await save(page);
  expect(session.studio.read('public.yaml')).toMatch(
    /^# Only requests from outside\.\nstages:\n {2}- read:.*access\.log.*\n {2}- drop: .*dns:isPrivate.*\n {2}- keep: .*\/clientip.*\n$/,
  );
});

test("SQL calls a user's function, and a text that starts with = is downloaded as text", async () => {
  const page = await session.open();
  await showView(page, 'SQL');
  await editor(page).pressSequentially('SELECT dns:');
  expect(await page.getByRole('option', { name: /dns:isPrivate/ }).innerText()).toContain('address');
  await page.getByText('True for an address in a private range').waitFor();
  await replaceText(
    page,
    "SELECT clientip, '=1+1' AS `=note`, 9007199254740993 AS big FROM 'access.log' WHERE NOT dns:isPrivate(clientip)",
  );
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByText(/^4 rows/).waitFor();
  await expect
    .poll(async () => (await cellsOf(field(page, 'Rows')))[0])
    .toEqual(['203.0.113.7', '=1+1', '9007199254740993']);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  const lines = readFileSync(await download.path(), 'utf8').split('\n');
  expect(lines.slice(0, 2)).toEqual(["\ufeffclientip,'=note,big", "203.0.113.7,'=1+1,9007199254740993"]);
});

test('a query that never ends is cancelled, and a new table shows with its columns', async () => {
  session.studio.write('functions/spin.ts', 'export function forever(n: number): number { for (;;) n++; }');
  const page = await session.open();
  await showView(page, 'SQL');
  await replaceText(page, "SELECT spin:forever(price) FROM 'trades.csv'");
  await button(page, 'Run').click();
  await button(page, 'Cancel').click();
  await page.getByText('Cancelled').waitFor();

  await replaceText(page, "CREATE TABLE sales AS SELECT * FROM 'trades.csv'");
  await button(page, 'Run').click();
  await button(page, 'sales').click();
  const columns = page.getByRole('navigation', { name: 'Tables' }).getByRole('listitem');
  await expect
    .poll(() => columns.allTextContents())
    .toEqual([expect.stringMatching(/^symbolstring$/i), expect.stringMatching(/^price/)]);
});

test('a stage is configured in its form, connected by dragging, and removed', async () => {
  const stages = ['data: { text: \'{"n": 1}\' }', 'set: { /a: 1 } # kept', 'set: { /b: 2 }', 'remove: /n'];
  session.studio.write('edited.yaml', `stages:\n${stages.map((stage) => `  - ${stage}\n`).join('')}`);
  const page = await session.open();
  await openFile(page, 'edited.yaml');
  await node(page, 'stage set').dblclick();
  await field(page, 'fields value 1').fill('one');
  await submit(page, 'Apply');
  await node(page, 'stage set').locator('.source').dragTo(node(page, 'stage remove'), { steps: 5 });
  await page.getByRole('img', { name: 'Edge from set to remove' }).waitFor({ state: 'attached' });
  await node(page, 'stage set-2').press('Delete');
  await node(page, 'stage set-2').waitFor({ state: 'detached' });
  await save(page);
  expect(session.studio.read('edited.yaml')).toMatch(/- set: \{ \/a: one \} # kept\n {2}- remove: \/n\n/);
});

test('stepping the clock closes a batch of typed events', async () => {
  const app = 'define stream In (n int);\nfrom In#window.timeBatch(1 sec) select sum(n) as total insert into Out;\n';
  session.studio.write('batch.siddhi', app);
  const page = await session.open();
  await openFile(page, 'batch.siddhi');
  await node(page, 'stream Out').waitFor();
  await button(page, 'Type events').click();
  await field(page, 'Events').fill('n\n2\n3');
  await submit(page, 'Run');
  await button(page, 'Table').click();
  await page.getByText('No results yet').waitFor();
  await button(page, 'Step clock').click();
  await expect.poll(() => cellsOf(field(page, 'Records of Out'))).toEqual([['5']]);
});

test('an error record is sent again after a rollback', async () => {
  const { studio } = session;
  const app = (value) =>
    `define stream In (n int); define table T (n int); from In select ${value} as n insert into T;`;
  await studio.call('PUT', '/api/apps/rolled', app('n'));
  await studio.call('PUT', '/api/apps/rolled', app('n * 2147483647'));
  await studio.call('POST', '/api/apps/rolled/streams/In', [{ n: 7 }]);
  const page = await session.open();
  await showView(page, 'Operations');
  await page.getByRole('link', { name: 'rolled', exact: true }).click();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await button(page, 'Roll back to version 1').click();
  await submit(page, 'Roll back');
  await page.getByRole('tab', { name: 'Error records' }).click();
  await page.getByRole('button', { name: /^Resend record/ }).click();
  await page.getByText('No error records').waitFor();
  expect(await studio.call('POST', '/api/apps/rolled/query', 'from T select n')).toEqual([{ n: 7 }]);
});
