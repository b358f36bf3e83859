// What several views read from the server, cached under one key each.
import { QueryClient, queryOptions } from '@tanstack/react-query';
import { server, workbench } from './routes';

const POLL_MS = 1000;

// The server is often on this machine, so being offline says nothing about it.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false, gcTime: 30_000 },
    mutations: { networkMode: 'always' },
  },
});

/** Starts the key of all that depends on the project's files or functions, and is fetched again when they change. */
export const PROJECT = 'project';
/** Starts the key of all that a deployment changes. */
export const DEPLOYED = 'deployed';

export function refresh(key: string): Promise<void> {
  return cache.invalidateQueries({ queryKey: [key] });
}

export const filesQuery = queryOptions({
  queryKey: [PROJECT, 'files'],
  queryFn: () => workbench('GET /api/studio/files'),
  staleTime: Infinity,
});

export const catalogQuery = queryOptions({
  queryKey: [PROJECT, 'functions'],
  queryFn: () => workbench('GET /api/studio/functions'),
  staleTime: Infinity,
});

export const appsQuery = queryOptions({
  queryKey: [DEPLOYED, 'apps'],
  queryFn: () => server('GET /api/apps'),
  refetchInterval: POLL_MS,
});
