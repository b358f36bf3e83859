import { statSync } from 'node:fs';
import path from 'node:path';
import type { Catalog } from '../../catalog/catalog.js';
import { displayPath } from '../../catalog/paths.js';
import { formatPlace, SourceError } from '../../catalog/source-error.js';
import { readText } from '../../catalog/sources.js';
import { group, parseYaml, text } from '../../catalog/yaml-file.js';
import { isPlainObject, messageOf, toLong } from '../../sdk/index.js';
import { z } from '../../vendor/zod-mini.js';
import { type Check, type Report, verdict } from '../report.js';
import { runSteps } from './steps.js';

/** YAML's whole numbers are read as bigints, so that long ones keep their digits. */
function withLongs(value: unknown): unknown {
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? toLong(value) : Number(value);
  if (Array.isArray(value)) return value.map(withLongs);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withLongs(member)]));
}

const event = z.record(z.string(), z.unknown(), 'Expected an event, such as { price: 5 }');
const events = z.record(
  z.string(),
  z.pipe(
    z.transform((value): unknown => (isPlainObject(value) ? [value] : value)),
    z.array(event, 'Expected a list of events, or [] for none'),
  ),
  'Expected lines of "Stream: [events]"',
);
const messages = z.array(text, 'Expected a list of texts');
const flag = z.boolean('Expected true or false');
const time = (example: string) => z.union([z.number(), z.string()], `Expected milliseconds, or ${example}`);

const step = group(
  {
    wait: z.optional(time('a length of time such as 5 min')),
    send: z.optional(events),
    end: z.optional(flag),
    expect: z.optional(events),
    errors: z.optional(messages),
    logs: z.optional(messages),
  },
  '"send:", "wait:" or "expect:"',
);

const test = group(
  {
    name: text,
    start: z.optional(time('a date')),
    steps: z.array(step, 'Expected "steps:" and a list').check(z.minLength(1, 'A test needs a step')),
  },
  '"name:" and "steps:"',
);

const schema = z.pipe(
  z.transform(withLongs),
  group(
    {
      version: z.optional(z.literal(1, 'This Millrace reads only version 1')),
      app: z.optional(text),
      text: z.optional(text),
      set: z.optional(z.record(z.string(), z.coerce.string(), 'Expected lines of "NAME: value"')),
      connect: z.optional(flag),
      tests: z.array(test, 'Expected "tests:" and a list').check(z.minLength(1, 'There is no test here')),
    },
    '"app:" and "tests:"',
  ).check(z.refine((file) => 'app' in file !== 'text' in file, 'Give either "app", a file, or "text"')),
);

/** Runs a `*.test.yaml`. What is wrong with the file itself is a failure too. */
export async function checkAppFile(file: string, catalog: Catalog): Promise<Report> {
  const subject = displayPath(file);
  const checks = await runTests(file, subject, catalog).catch((error) => [verdict('cannot run', [messageOf(error)])]);
  return { subject, checks };
}

async function runTests(file: string, shown: string, catalog: Catalog): Promise<Check[]> {
  const { data, blame } = parseYaml(shown, readText(file), schema, { intAsBigInt: true });
  const appFile = path.resolve(path.dirname(file), data.app ?? '');
  if (data.app !== undefined && !statSync(appFile, { throwIfNoEntry: false })?.isFile()) {
    const hint = 'A path starts at the folder of the test file.';
    throw new SourceError([blame(['app'], `There is no app ${displayPath(appFile)}`, hint)]);
  }
  const source =
    data.text === undefined
      ? { file: displayPath(appFile), text: readText(appFile) }
      : { file: 'text', text: data.text };

  const checks: Check[] = [];
  for (const [index, { name, start, steps }] of data.tests.entries()) {
    const failure = await runSteps({ ...source, catalog, variables: data.set, connect: data.connect, start }, steps);
    const { place } = blame(['tests', index, 'steps', failure?.step ?? 0], '');
    checks.push(verdict(name, failure && [`at ${place ? formatPlace(place) : shown}`, ...failure.lines]));
  }
  return checks;
}
