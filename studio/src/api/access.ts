// What the token may do. The server enforces it, and Studio only keeps from offering the rest.
import { queryOptions, useQuery } from '@tanstack/react-query';
import { cache } from './queries';
import { server } from './routes';
import type { Scope, ServerInfo } from './types';

const serverQuery = queryOptions({
  queryKey: ['server'],
  queryFn: () => server('GET /api/server'),
  staleTime: Infinity,
  gcTime: Infinity,
});

/** True until the server has answered, so that the usual first view does not wait. */
export function useMay(scope: Scope): boolean {
  return useQuery(serverQuery).data?.scopes.includes(scope) ?? true;
}

/** For a button that needs this scope. */
export function useNeed(scope: Scope): { readonly disabled?: true; readonly title?: string } {
  return useMay(scope) ? {} : { disabled: true, title: `This needs a token that may ${scope}` };
}

const hasProjectSql = ({ projectSql, scopes }: ServerInfo): boolean => projectSql && scopes.includes('deploy');

/** Whether SQL has the project's tables and functions, or else the server's. */
export async function isSqlInProject(): Promise<boolean> {
  return hasProjectSql(await cache.ensureQueryData(serverQuery));
}

export function useSqlInProject(): boolean {
  return useQuery({ ...serverQuery, select: hasProjectSql }).data ?? false;
}
