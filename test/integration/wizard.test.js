import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { openTerminal } from './terminal.js';

const openWizard = (folder) => openTerminal(folder, 'new');

test('the wizard asks again after a wrong answer, and writes code that passes', async () => {
  const folder = project({});
  const { see, answer } = openWizard(folder);
  await answer('What kind?', 'Down', 'Enter');
  await answer('Name', 'stats:9', 'Enter');
  await answer('a name is letters and digits', 'BSpace', 'spread', 'Enter');
  await answer('Parameters', 'price:double, size:int', 'Enter');
  await answer('Result type', 'Enter');
  await answer('What does it do?', 'The spread.', 'Enter');
  await see('exit code 0');
  expect(folder.read('functions/stats.ts')).toContain("description: 'The spread.'");
  const { code, stdout } = await folder.run('test');
  expect({ code, first: stdout.split('\n')[0] }).toEqual({
    code: 0,
    first: '✓ aggregate stats:spread(price: double, size: int): long',
  });
});

test('Ctrl-C writes nothing, and leaves the terminal as it was', async () => {
  const folder = project({});
  const { see, answer } = openWizard(folder);
  await answer('What kind?', 'Enter');
  await answer('Name', 'half', 'Enter');
  await answer('Parameters', 'C-c');
  await see('Nothing was written.');
  await see('exit code 130\n icanon');
  expect(folder.list()).toEqual([]);
});
