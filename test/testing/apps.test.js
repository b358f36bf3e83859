import { testApp, testProject } from 'millrace/testing';
import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';

const APP = `
  @source(type='not-installed') define stream In (id long, at timestamp);
  @sink(type='not-installed') define stream Out (n long);
  define table Seen (id long, at timestamp);
  from In#window.timeBatch(1 min) select count() as n insert into Out;
  from In insert into Seen;`;
const send = { In: [{ id: 1 }, { id: 2, at: '2025-01-31' }] };

test('steps send events, pass time and read streams and tables, with no source or sink opened', async () => {
  const steps = [
    { send, expect: { Out: [], Seen: [{ at: null }, { id: 2, at: new Date('2025-01-31') }] } },
    { wait: '1 min', expect: { Out: [{ n: 2 }] } },
    { send, end: true, expect: { Out: [{ n: 2 }] } },
  ];
  await expect(testApp(APP, steps)).resolves.toBeUndefined();
});

test.each([
  ['a wrong value', [{ send }, { end: true, expect: { Out: [{ n: 3 }] } }], /step 2.*{ n: 3 }.*{ n: 2 }/s],
  ['a missing event', [{ send, expect: { Out: [{ n: 2 }] } }], /actual {3}nothing more/],
  ['an event after the last look', [{ send, expect: { Out: [] } }, { wait: 60_000 }], /expected nothing more/],
  ['a misspelt attribute', [{ send: { In: [{ idd: 1 }] } }], /no attribute "idd". Did you mean "id"/],
  ['a misspelt stream', [{ send }, { expect: { Outt: [] } }], /step 2.*Did you mean "Out"/s],
  ['a wrong length of time', [{ wait: 'soon' }], /Expected a length of time/],
  ['an error record that does not come', [{ send, errors: ['boom'] }], /error records/],
])('%s fails', async (_, steps, message) => {
  await expect(testApp(APP, steps)).rejects.toThrow(message);
});

test('an error record fails a test that does not expect it', async () => {
  const app = 'define stream In (n int); from In select n * n as m insert into Out;';
  const step = { send: { In: [{ n: 2 ** 30 }] } };
  await expect(testApp(app, [step])).rejects.toThrow(/error records/);
  await testApp(app, [{ ...step, errors: ['int'] }]);
});

const inFile = (text) => testProject(project({ 'app.siddhi': APP, 'test/a.test.yaml': text }).path(''));
const withSteps = (steps) => `app: ../app.siddhi\ntests:\n  - name: one\n    steps:\n${steps}`;

test('a file keeps the digits of a long, and a failure names its line', async () => {
  const steps = '      - send: { In: { id: 9007199254740993 } }\n      - expect: { Seen: { id: 9007199254740992 } }\n';
  await expect(inFile(withSteps(steps))).rejects.toThrow(/a\.test\.yaml:6:9\n.*actual {3}{ id: 9007199254740993n }/s);
});

test('a file saved on Windows reads the same', async () => {
  const text = `\ufeff${withSteps('      - expect: { Out: [] }\n')}`.replaceAll('\n', '\r\n');
  expect(await inFile(text)).toMatchObject([{ checks: [{ name: 'one', status: 'passed' }] }]);
});

test.each([
  [withSteps('      - expct: { Out: [] }\n'), /:5:9 error: Unknown key "expct".*Did you mean "expect"/s],
  [withSteps('      - end: true\n').replace('../', ''), /There is no app/],
  [`version: 2\n${withSteps('      - end: true\n')}`, /only version 1/],
  ['app: [', /a\.test\.yaml:1/],
  ['', /Expected "tests:"/],
])('a wrong file is refused with the cause: %#', async (text, message) => {
  await expect(inFile(text)).rejects.toThrow(message);
});
