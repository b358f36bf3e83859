import { languageOf } from '../../engine/planning.js';
import { z } from '../../vendor/zod.js';
import type { Language } from '../api.js';
import { versionOf } from '../deploy/apps.js';
import { findVersion } from '../deploy/versions.js';
import { ApiError } from '../errors.js';
import { send, TEXT } from '../http/reply.js';
import { spellSize } from '../limits.js';
import { type Route, route } from '../route.js';
import type { Services } from '../services.js';
import * as schemas from './schemas.js';

const APP = '/api/apps/:name';

const appRequest = z.strictObject({
  text: z.string(),
  language: schemas.language.optional(),
  variables: z.record(z.string(), z.string()).default({}),
  bundles: z.array(z.strictObject({ name: z.string(), contents: z.base64() })).default([]),
});

function guessLanguage(text: string): Language {
  return /^\s*\{/.test(text) || /^stages\s*:/m.test(text) ? 'pipeline' : languageOf({ name: '', text });
}

export function appRoutes({ apps, deployer, limits }: Services): Route[] {
  const freshInfo = async (name: string) => apps.info(name, await apps.host(name).freshStatus());
  return [
    route({
      method: 'GET',
      path: '/api/apps',
      scope: 'read',
      summary: 'List the apps and pipelines',
      reply: z.array(schemas.appInfo),
      handle: () => apps.list(),
    }),
    route({
      method: 'PUT',
      path: APP,
      scope: 'deploy',
      summary: 'Deploy an app or a pipeline, or replace it while it runs',
      description:
        'Bundles that come with it, in base64, are deployed in the same step. If it is refused, nothing changes.',
      query: schemas.changeQuery.extend({ language: schemas.language.optional() }),
      json: appRequest,
      fromText: (text) => ({ text }),
      bodyLimit: limits.text + (limits.bundle / 3) * 4,
      reply: schemas.appChange,
      handle({ param, query, json: { text, variables, ...json } }) {
        if (Buffer.byteLength(text) > limits.text)
          throw new ApiError('too-large', `The app has more than ${spellSize(limits.text)}, which is the limit`);
        if (text.trim() === '') throw new ApiError('invalid', "The body is empty. Send the app's text");
        const language = json.language ?? query.language ?? guessLanguage(text);
        const bundles = json.bundles.map(({ name, contents }) => ({ name, bytes: Buffer.from(contents, 'base64') }));
        return deployer.putApp(param('name'), { text, language, variables, bundles }, query);
      },
    }),
    route({
      method: 'GET',
      path: APP,
      scope: 'read',
      summary: "Get an app's text",
      query: z.object({ version: schemas.whole.optional() }),
      produces: ['text/plain'],
      handle({ param, query, context }) {
        const history = apps.history(param('name'));
        send(context.env.outgoing, TEXT, findVersion(param('name'), history, query.version ?? history[0].version).text);
      },
    }),
    route({
      method: 'DELETE',
      path: APP,
      scope: 'deploy',
      summary: 'Stop an app, and delete its state, versions and error records',
      query: z.strictObject({}),
      reply: z.object({ name: z.string() }),
      handle: ({ param }) => deployer.removeApp(param('name')).then(() => ({ name: param('name') })),
    }),
    route({
      method: 'GET',
      path: `${APP}/status`,
      scope: 'read',
      summary: "Get an app's state, counts, rates and sizes",
      reply: schemas.appInfo,
      handle: ({ param }) => freshInfo(param('name')),
    }),
    route({
      method: 'GET',
      path: `${APP}/versions`,
      scope: 'read',
      summary: "List an app's versions, the newest first",
      reply: z.array(schemas.appVersion),
      handle: ({ param }) => apps.history(param('name')).map(versionOf),
    }),
    route({
      method: 'POST',
      path: `${APP}/rollback`,
      scope: 'deploy',
      summary: 'Deploy an earlier version again, with the functions that came with it',
      query: schemas.rollbackQuery,
      reply: schemas.appChange,
      handle: ({ param, query }) => deployer.rollBackApp(param('name'), query.version, query),
    }),
    route({
      method: 'POST',
      path: `${APP}/checkpoint`,
      scope: 'deploy',
      summary: 'Take a checkpoint now',
      reply: schemas.appInfo,
      async handle({ param }) {
        await apps.host(param('name')).checkpoint();
        return freshInfo(param('name'));
      },
    }),
  ];
}
