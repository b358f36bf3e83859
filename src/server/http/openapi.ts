import { z } from '../../vendor/zod.js';
import type { Route } from '../route.js';
import { errorReply } from '../routes/schemas.js';
import { JSON_TYPE } from './reply.js';

const PARAMETER = /:(\w+)/g;

/** Describes routes in OpenAPI 3.1. Those that take any path, such as Studio's files, are no part of the API. */
export function describeRoutes(routes: readonly Route[], version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes.filter(({ path }) => !path.includes('*'))) {
    const path = route.path.replace(PARAMETER, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Millrace', version },
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Error: { description: 'A refusal or a failure.', content: contentOf(errorReply, 'output') } },
    },
  };
}

function operationOf(route: Route): object {
  const { method, path, scope, summary, description, query, json, fromText, accepts = [], reply, produces } = route;
  const { properties = {}, required = [] } = query ? schemaOf(query, 'output') : {};
  const parameters = [
    ...[...path.matchAll(PARAMETER)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
  const body = contentOf(json, 'input', [...accepts, ...(fromText ? ['text/plain'] : [])]);
  return {
    operationId:
      method.toLowerCase() + path.replace(/^\/api/, '').replace(/\W+(\w?)/g, (_, first) => first.toUpperCase()),
    summary,
    description,
    security: scope === 'public' ? [] : [{ token: scope === 'any' ? [] : [scope] }],
    parameters,
    requestBody: Object.keys(body).length > 0 ? { content: body } : undefined,
    responses: {
      200: { description: 'Done.', content: contentOf(reply, 'output', produces) },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

function contentOf(json: z.ZodType | undefined, io: 'input' | 'output', others: readonly string[] = []): object {
  return {
    ...Object.fromEntries(others.map((type) => [type, {}])),
    ...(json && { [JSON_TYPE]: { schema: schemaOf(json, io) } }),
  };
}

function schemaOf(type: z.ZodType, io: 'input' | 'output') {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io, unrepresentable: 'any' });
  return schema;
}
