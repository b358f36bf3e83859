import { readFileSync, statSync } from 'node:fs';
import { availableParallelism, hostname } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { ArgumentError, describeValue, type Scalar, scalar } from '../../sdk/index.js';
import { javaTrim } from '../shared/strings.js';
import { reading } from './reading.js';
import type { RunFacts } from './scope.js';

function fact(name: string, what: string, read: (facts: RunFacts) => string | undefined): Scalar {
  return reading(
    { name, description: `${what}, or \`UNDEFINED\`.`, params: {}, returns: 'string' },
    ([, , { facts }]) => read(facts) ?? 'UNDEFINED',
  );
}

const facts = [
  ...(['pipeline', 'job'] as const).flatMap((owner) => [
    fact(`${owner}:id`, `The id of the ${owner}`, (run) => run[owner]?.id),
    fact(`${owner}:user`, `Who started the ${owner}`, (run) => run[owner]?.user),
    reading(
      { name: `${owner}:startTime`, description: `When the ${owner} started.`, params: {}, returns: 'timestamp' },
      ([, , own]) => new Date(own.facts[owner]?.startTime ?? own.startTime),
    ),
  ]),
  fact('pipeline:name', 'The same as `pipeline:id`', ({ pipeline }) => pipeline?.id),
  fact('pipeline:title', 'The title of the pipeline', ({ pipeline }) => pipeline?.title),
  fact('pipeline:version', 'The version of the pipeline', ({ pipeline }) => pipeline?.version),
  fact('job:name', 'The name of the job', ({ job }) => job?.name),
];

const folderOf = ({ resourcesFolder = '' }: RunFacts): string => resolve(resourcesFolder);

function readResource(folder: string, file: string, restricted: boolean): string | null {
  const path = resolve(folder, file);
  const within = relative(folder, path);
  if (within.split(sep)[0] === '..' || isAbsolute(within))
    throw new ArgumentError('file', `must lie in the resources folder, but is ${describeValue(file)}`);
  let found: { readonly text: string; readonly mode: number };
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return null;
    found = { mode: stats.mode, text: new TextDecoder().decode(readFileSync(path)) };
  } catch {
    return null;
  }
  if (restricted && found.mode & 0o077 && process.platform !== 'win32')
    throw new ArgumentError('file', `${describeValue(file)} is restricted, but others may use it: chmod 600 it`);
  return found.text;
}

function loader(name: string, description: string, finish: (text: string) => string): Scalar {
  return reading(
    {
      name,
      description: `${description} Null if it cannot be read. A restricted one must be its owner's alone.`,
      params: { file: 'string', restricted: 'bool' },
      returns: 'string',
    },
    ([, , { facts }], file, restricted) => {
      const text = readResource(folderOf(facts), file, restricted);
      return text && finish(text);
    },
  );
}

const runtime = [
  reading(
    {
      name: 'runtime:conf',
      description: 'A configured property. A missing one is an error.',
      params: { name: 'string' },
      returns: 'string',
    },
    ([, , { facts }], name) => {
      const { configuration = {} } = facts;
      if (Object.hasOwn(configuration, name)) return configuration[name];
      throw new ArgumentError('name', `is ${describeValue(name)}, which is not configured`);
    },
  ),
  loader('runtime:loadResource', 'The trimmed text of a file in the resources folder.', javaTrim),
  loader('runtime:loadResourceRaw', 'The text of a file in the resources folder.', (text) => text),
  reading(
    {
      name: 'runtime:resourcesDirPath',
      description: 'The path of the resources folder.',
      params: {},
      returns: 'string',
    },
    ([, , { facts }]) => folderOf(facts),
  ),
  scalar({
    name: 'runtime:availableProcessors',
    description: 'How many processors there are.',
    params: {},
    returns: 'int',
    call: availableParallelism,
  }),
  ...['sdc:id', 'sdc:hostname'].map((name) =>
    scalar({ name, description: 'The name of the host.', params: {}, returns: 'string', call: hostname }),
  ),
  scalar({
    name: 'jvm:maxMemoryMB',
    description: 'The limit of the heap, in megabytes.',
    params: {},
    returns: 'long',
    call: () => Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20),
  }),
  ...['uuid:uuid', 'uuid'].map((name) =>
    scalar({
      name,
      description: 'A new random UUID.',
      params: {},
      returns: 'string',
      deterministic: false,
      call: () => crypto.randomUUID(),
    }),
  ),
];

export const host = [...facts, ...runtime];
