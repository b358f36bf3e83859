// StreamSets' own sample pipelines, which are kept outside the project. Each runs as exported and as imported.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { jsonLines, project } from '../cli/millrace.js';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples/streamsets', import.meta.url));
const sample = (name) => readFileSync(join(SAMPLES, name), 'utf8');

const RIDES = `payment_type,fare_amount,tip_amount,pickup_datetime,credit_card
CRD,10.5,2,2013-01-13 04:36:00,4111111111111111
CSH,7,0,2013-01-13 05:00:00,
NOC,7,0,2013-01-13 05:10:00,
`;

describe.skipIf(!existsSync(SAMPLES)).each(['e.json', 'e.yaml'])('run %s', (file) => {
  async function run(exported, flags = '') {
    const files = project({ 'e.json': exported, 'in/nyc_taxi_data.csv': RIDES });
    const imported = file === 'e.yaml' && (await files.run('import e.json -o e.yaml'));
    const result = imported?.code ? imported : await files.run(`run ${file} ${flags}`);
    const names = existsSync(files.path('out')) ? readdirSync(files.path('out'), { recursive: true }) : [];
    const written = names
      .filter((name) => /\.jsonl?$/.test(name))
      .flatMap((name) => jsonLines(files.read(join('out', name))));
    return { ...result, written };
  }

  test('dates', async () => {
    const { code, stdout } = await run(sample('dates.json'), '-o -');
    expect(code).toBe(0);
    expect(jsonLines(stdout)).toMatchObject([
      {
        date1: '2019-10-05T19:08:01.000Z',
        date3: expect.stringMatching(/:59\.283Z$/),
        date4_CST: '2020-04-21T20:13:37.000Z',
      },
    ]);
  });

  test('xml', async () => {
    const { code, stdout } = await run(sample('xml.json'), '-o -');
    expect(code).toBe(0);
    expect(jsonLines(stdout).map(({ PurchaseOrder }) => PurchaseOrder.PurchaseOrderNumber)).toEqual([
      '99503',
      '99505',
      '99504',
    ]);
    expect(stdout).not.toMatch(/aw:|attr\|/);
  });

  test('taxi', async () => {
    expect(await run(sample('taxi.json'))).toMatchObject({
      code: 0,
      written: [
        { payment_type: 'CRD', fare_amount: 10.5, credit_card: 'xxxxxxxxxxxx1111', type: 'Visa' },
        { payment_type: 'CSH', fare_amount: 7, date_portion: '2013-01-13' },
      ],
    });
  });

  test('web logs are refused, and run without their Avro branch', async () => {
    const refusal = await run(sample('web-logs.json'));
    expect(refusal).toMatchObject({
      code: 2,
      written: [],
      stderr: expect.stringMatching(/Schema Generator.*format Avro/s),
    });

    const { pipelineConfig } = JSON.parse(sample('web-logs.json'));
    pipelineConfig.stages = pipelineConfig.stages.filter(({ uiInfo }) => !uiInfo.label.includes('Avro'));
    const lines = pipelineConfig.stages[0].configuration
      .find(({ name }) => name === 'rawData')
      .value.trim()
      .split('\n');
    const { code, written } = await run(JSON.stringify(pipelineConfig));
    expect(code).toBe(0);
    expect(written.map(({ originalLine }) => originalLine)).toEqual(
      lines.filter((line) => !line.includes('add_to_cart')),
    );
    expect(written[0]).toMatchObject({
      request: '/home',
      response: 200,
      timestamp: Date.parse('2014-06-14T14:30:13Z'),
    });
  });
});
