import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { getMimeType } from 'hono/utils/mime';
import { relativePath } from '../../catalog/paths.js';
import { filesUnder } from '../../catalog/sources.js';
import { ApiError } from '../errors.js';
import { PAGE_HEADERS } from '../http/guard.js';
import type { Route } from '../route.js';

const FOLDER = fileURLToPath(new URL('../../studio/', import.meta.url));

/** Serves the built page. A request only picks from the list of its files, so it never becomes a path. */
export function pageRoute(): Route {
  let known = new Map<string, string>();
  return {
    method: 'GET',
    path: '/*',
    scope: 'public',
    summary: "Studio's files",
    async handle({ context }) {
      const name = context.req.path.slice(1) || 'index.html';
      if (name === 'index.html' || known.size === 0)
        known = new Map(filesUnder(FOLDER, /^\./).map((file) => [relativePath(FOLDER, file), file]));
      const file = known.get(name);
      if (known.size === 0) throw new ApiError('not-found', 'Studio has not been built. Run "npm run build"');
      if (!file) throw new ApiError('not-found', `There is no page ${context.req.path}`);
      const body = await readFile(file);
      context.env.outgoing
        .writeHead(200, {
          ...PAGE_HEADERS,
          // An asset's name changes with its contents.
          ...(name.startsWith('assets/') && { 'cache-control': 'max-age=31536000, immutable' }),
          'content-type': getMimeType(name) ?? 'text/plain; charset=utf-8',
          'content-length': body.length,
        })
        .end(body);
    },
  };
}
