import { z } from '../../vendor/zod.js';
import type { BundleInfo } from '../api.js';
import type { StoredBundle } from '../deploy/bundles.js';
import { JSON_TYPE, send } from '../http/reply.js';
import { type Route, route } from '../route.js';
import type { Services } from '../services.js';
import * as schemas from './schemas.js';

const BUNDLE = '/api/bundles/:name';

const infoOf = ({ modules: _, ...info }: StoredBundle): BundleInfo => info;

export function bundleRoutes({ bundles, deployer, limits, sql }: Services): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/bundles',
      scope: 'read',
      summary: 'List the bundles',
      reply: z.array(schemas.bundleInfo),
      handle: () => bundles.current().map(infoOf),
    }),
    route({
      method: 'PUT',
      path: BUNDLE,
      scope: 'deploy',
      summary: 'Deploy a bundle that `millrace pack` made',
      description: 'All apps that use its functions change over while they run, or none does.',
      query: schemas.changeQuery,
      accepts: ['application/octet-stream'],
      bodyLimit: limits.bundle,
      reply: schemas.bundleChange,
      handle: ({ param, body, query }) => deployer.putBundle({ name: param('name'), bytes: body }, 'upload', query),
    }),
    route({
      method: 'GET',
      path: BUNDLE,
      scope: 'read',
      summary: 'Describe a bundle',
      reply: schemas.bundleInfo,
      handle: ({ param }) => infoOf(bundles.history(param('name'))[0]),
    }),
    route({
      method: 'DELETE',
      path: BUNDLE,
      scope: 'deploy',
      summary: 'Delete a bundle and its versions, unless an app needs it',
      query: schemas.changeQuery,
      reply: schemas.bundleChange,
      handle: ({ param, query }) => deployer.removeBundle(param('name'), query),
    }),
    route({
      method: 'GET',
      path: `${BUNDLE}/versions`,
      scope: 'read',
      summary: "List a bundle's versions, the newest first",
      reply: z.array(schemas.bundleInfo),
      handle: ({ param }) => bundles.history(param('name')).map(infoOf),
    }),
    route({
      method: 'POST',
      path: `${BUNDLE}/rollback`,
      scope: 'deploy',
      summary: 'Deploy an earlier version of a bundle again',
      query: schemas.rollbackQuery,
      reply: schemas.bundleChange,
      handle: ({ param, query }) => deployer.rollBackBundle(param('name'), query.version, query),
    }),
    route({
      method: 'GET',
      path: '/api/functions',
      scope: 'read',
      summary: 'List the functions that a language can call, built-in and deployed',
      query: z.object({ language: z.enum(['siddhiql', 'sql', 'el']).optional() }),
      reply: z.array(schemas.functionEntry),
      async handle({ query: { language = 'siddhiql' }, context }) {
        send(context.env.outgoing, JSON_TYPE, await sql.lookUp({ kind: 'functions', language }, bundles.files()));
      },
    }),
  ];
}
