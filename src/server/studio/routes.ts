import type { ServerResponse } from 'node:http';
import type { z } from '../../vendor/zod.js';
import type { Change, StudioRoutes } from '../../workbench/api.js';
import { LARGEST_FILE } from '../../workbench/files.js';
import type { Scope } from '../api.js';
import { beginStream, write } from '../http/reply.js';
import type { Call, Route } from '../route.js';
import { mapMessages } from '../secrets.js';
import type { Services } from '../services.js';
import { deployProject, drawDeployed } from './deploy.js';
import { pageRoute } from './page.js';
import * as requests from './requests.js';

type RequestOf<Key extends keyof StudioRoutes> = StudioRoutes[Key] extends { request: infer Request }
  ? Request
  : undefined;

/** `null` has no request. A missing key or a reply of the wrong type fails to compile. */
type Definitions = {
  readonly [Key in Exclude<keyof StudioRoutes, typeof CHANGES>]: readonly [
    scope: Scope,
    summary: string,
    request: z.ZodType<RequestOf<Key>> | null,
    handle: (request: RequestOf<Key>, call: Call) => StudioRoutes[Key]['reply'] | Promise<StudioRoutes[Key]['reply']>,
  ];
};

const CHANGES = 'GET /api/studio/changes';
/** In milliseconds. */
const HEARTBEAT = 15_000;

export function studioRoutes(services: Services): Route[] {
  const { workbench, secrets } = services;
  const { files } = workbench;
  /** A message may quote a variable of the server's environment. */
  const discreet = async <Reply>(reply: Promise<Reply>) => mapMessages(await reply, (text) => secrets.hide(text));

  const definitions: Definitions = {
    'GET /api/studio/files': ['read', "List the project's files", null, () => files.list()],
    'GET /api/studio/file': ['read', 'Read a file', requests.path, ({ path }) => files.read(path)],
    'PUT /api/studio/file': [
      'deploy',
      'Create a file, or save one that has not changed on disk',
      requests.save,
      (request) => files.save(request),
    ],
    'GET /api/studio/examples': ['read', 'List the examples', null, () => workbench.examples()],
    'POST /api/studio/examples': [
      'deploy',
      'Copy an example into the project',
      requests.named,
      ({ name }) => workbench.copyExample(name),
    ],
    'POST /api/studio/diagnostics': [
      'deploy',
      'Check a text',
      requests.draft,
      (draft, { signal }) => discreet(workbench.ask('diagnostics', draft, signal)),
    ],
    'POST /api/studio/completions': [
      'deploy',
      'Complete a word',
      requests.cursor,
      (cursor, { signal }) => workbench.ask('completions', cursor, signal),
    ],
    'POST /api/studio/hover': [
      'deploy',
      'Describe a word',
      requests.cursor,
      (cursor, { signal }) => workbench.ask('hover', cursor, signal),
    ],
    'POST /api/studio/diagram': [
      'deploy',
      'Draw an app or a pipeline',
      requests.diagram,
      (draft, { signal }) => discreet(workbench.ask('diagram', draft, signal)),
    ],
    'GET /api/studio/deployed': [
      'read',
      'Draw a deployed app or pipeline',
      requests.named,
      ({ name }) => discreet(drawDeployed(name, services)),
    ],
    'GET /api/studio/stages': [
      'deploy',
      'List the kinds of stage, with their forms',
      null,
      () => workbench.ask('stages', undefined),
    ],
    'POST /api/studio/edit': [
      'deploy',
      "Change a pipeline's text",
      requests.edit,
      (request) => workbench.ask('edit', request),
    ],
    'POST /api/studio/aggregation': [
      'deploy',
      'Add an aggregation to a text',
      requests.aggregation,
      (request) => workbench.ask('aggregation', request),
    ],
    'POST /api/studio/samples': [
      'deploy',
      'Find files to preview a text on',
      requests.draft,
      (draft, { signal }) => workbench.ask('samples', draft, signal),
    ],
    'POST /api/studio/preview': [
      'deploy',
      'Run a text on a sample',
      requests.preview,
      (draft, { signal }) => discreet(workbench.ask('preview', draft, signal)),
    ],
    'GET /api/studio/functions': [
      'deploy',
      "List the project's functions and the built-in ones",
      null,
      () => workbench.ask('functions', undefined),
    ],
    'POST /api/studio/try': ['deploy', 'Call a function', requests.attempt, (request) => workbench.ask('try', request)],
    'GET /api/studio/kinds': ['read', 'List the kinds of function', null, () => workbench.functionKinds()],
    'POST /api/studio/new': [
      'deploy',
      'Add starting code for a function',
      requests.newFunction,
      (request) => workbench.ask('new', request),
    ],
    'POST /api/studio/test': [
      'deploy',
      "Run the project's tests",
      requests.test,
      (request, { signal }) => workbench.ask('test', request, signal),
    ],
    'POST /api/studio/deploy': [
      'deploy',
      "Pack the project's functions, and deploy them with an app",
      requests.deploy,
      (request) => deployProject(request, services),
    ],
  };

  const plain = Object.entries(definitions).map(([key, [scope, summary, request, handle]]): Route => {
    const [method, path] = key.split(' ') as [Route['method'], string];
    return {
      method,
      path,
      scope,
      summary: `Studio: ${summary}`,
      ...(request && { [method === 'GET' ? 'query' : 'json']: request }),
      // JSON's escapes may double a text.
      bodyLimit: 2 * LARGEST_FILE,
      produces: ['application/json'],
      handle: (call) => handle((call.json ?? call.query) as never, call),
    };
  });
  const changes: Route = {
    method: 'GET',
    path: CHANGES.slice('GET '.length),
    scope: 'read',
    summary: "Studio: Follow the changes to the project's files",
    produces: ['text/event-stream'],
    handle({ context, scopes }) {
      followChanges(context.env.outgoing, services);
      // A page has opened, and will soon want them.
      if (scopes.includes('deploy')) workbench.warm('running');
    },
  };
  return [...plain, changes, pageRoute()];
}

function followChanges(response: ServerResponse, { workbench, limits, stopping }: Services): void {
  if (response.destroyed) return;
  const tell = (change: Change) => write(response, `data: ${JSON.stringify(change)}\n\n`, limits.readerTime);
  const unlisten = workbench.onChange(tell);
  const heartbeat = setInterval(() => write(response, ':\n\n', limits.readerTime), HEARTBEAT);
  const end = () => response.end();
  stopping.addEventListener('abort', end);
  response.once('close', () => {
    unlisten();
    clearInterval(heartbeat);
    stopping.removeEventListener('abort', end);
  });
  beginStream(response, 'text/event-stream');
  tell({ paths: [], functions: false });
}
