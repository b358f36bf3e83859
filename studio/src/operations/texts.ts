import { queryOptions } from '@tanstack/react-query';
import { send } from '../api/http';
import { DEPLOYED } from '../api/queries';

/** The text of one version of an app. */
export function textQuery(name: string, version: number) {
  return queryOptions({
    queryKey: [DEPLOYED, 'text', name, version],
    queryFn: async () => (await send('GET /api/apps/:name', { name, query: { version } })).text(),
  });
}
