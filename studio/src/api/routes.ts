// Typed calls of the routes that answer with JSON.
import { type Call, send } from './http';
import type { Routes, StudioRoutes } from './types';

type Part<Route, Key extends string> = Route extends Record<Key, infer Value> ? Value : undefined;

export async function workbench<Name extends keyof StudioRoutes>(
  route: Name,
  request?: Part<StudioRoutes[Name], 'request'>,
  signal?: AbortSignal,
): Promise<StudioRoutes[Name]['reply']> {
  const response = await send(route, route.startsWith('GET') ? { query: request, signal } : { body: request, signal });
  return response.json();
}

export async function server<Name extends keyof Routes>(
  route: Name,
  call: Call & { query?: Part<Routes[Name], 'query'>; body?: Part<Routes[Name], 'body'> } = {},
): Promise<Routes[Name]['reply']> {
  return (await send(route, call)).json();
}
