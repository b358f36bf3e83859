import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { read } from '../connectors/formats.js';
import { exportOf } from './support.js';

test.each([
  ['csv', 'v\r\nab\r\nabc\r\n', 2],
  ['lines', 'ab\nabc\n', 2],
  ['json', '[{"v":"ab"}, {"v":"abc"}]', 10],
  ['jsonl', '{"v":"ab"}\n{"v":"abc"}', 10],
])('a record of %s over max-length is an error record', (format, text, most) => {
  const { rows, errors } = read(format, { v: 'string' }, text, { 'max-length': most });
  expect([rows, errors]).toEqual([[['ab']], [expect.stringContaining(`max-length is ${most}`)]]);
});

test("a StreamSets export keeps its own format's limit", async () => {
  const exported = JSON.parse(exportOf([]));
  exported.pipelineConfig.stages[0].configuration = Object.entries({
    rawData: '{"v":"ab"}\n{"v":"abc"}',
    'dataFormatConfig.csvMaxObjectLen': 1,
    'dataFormatConfig.jsonMaxObjectLen': 10,
  }).map(([name, value]) => ({ name, value }));
  expect(await project({ 'p.json': JSON.stringify(exported) }).run('run p.json -o -')).toMatchObject({
    code: 1,
    stdout: '{"v":"ab"}\n',
    stderr: expect.stringContaining('max-length is 10'),
  });
});
