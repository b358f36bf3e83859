import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { z } from '../vendor/zod.js';
import type { Scope } from './api.js';

export interface Call<Query = unknown, Json = unknown> {
  /** A part of the path, decoded. */
  param(name: string): string;
  readonly query: Query;
  /** The body, checked against the route's `json`. A text/plain body, or none, is first given to `fromText`. */
  readonly json: Json;
  readonly body: Buffer;
  readonly scopes: readonly Scope[];
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
  readonly context: Context<{ Bindings: HttpBindings }>;
}

/** One definition gives the route, its checks and its place in the OpenAPI description. */
export interface Route<Query = unknown, Json = unknown> {
  readonly method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** In Hono's form, such as `/api/apps/:name`. */
  readonly path: string;
  /** What the token must allow: `any` takes any token, and `public` needs none. */
  readonly scope: Scope | 'any' | 'public';
  readonly summary: string;
  readonly description?: string;
  /** Each value arrives as text, or as an array of texts if it is repeated. */
  readonly query?: z.ZodType<Query>;
  readonly json?: z.ZodType<Json>;
  /** Lets a body that is not sent as application/json stand for the JSON form. */
  readonly fromText?: (text: string) => unknown;
  /** The media types of a body that is left as bytes. */
  readonly accepts?: readonly string[];
  /** In bytes. The default is the server's limit for texts. */
  readonly bodyLimit?: number;
  /** The schema of a JSON reply. */
  readonly reply?: z.ZodType;
  /** The media types of other replies. */
  readonly produces?: readonly string[];
  /** Gives a `Response`, or a value to send as JSON, or writes to `context.env.outgoing`. It refuses by throwing an `ApiError`. */
  handle(call: Call<Query, Json>): unknown;
}

/** Infers the types of `query` and `json`. */
export function route<Query, Json>(definition: Route<Query, Json>): Route {
  return definition;
}
