import { randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { writeDurably } from '../host/store/files.js';
import type { Scope } from './api.js';
import { ApiError } from './errors.js';

export const TOKEN_VARIABLES: Readonly<Record<Scope, string>> = {
  deploy: 'MILLRACE_TOKEN',
  read: 'MILLRACE_READ_TOKEN',
  send: 'MILLRACE_SEND_TOKEN',
};

const GRANTS: Readonly<Record<Scope, readonly Scope[]>> = {
  deploy: ['send', 'read', 'deploy'],
  read: ['read'],
  send: ['send'],
};

export class Tokens {
  private readonly known: readonly (readonly [Scope, Buffer])[];

  private constructor(
    readonly byScope: ReadonlyMap<Scope, string>,
    readonly areStored: boolean,
  ) {
    this.known = [...byScope].map(([scope, token]) => [scope, Buffer.from(token)]);
  }

  /** From the environment. Only without MILLRACE_TOKEN do the files count, which are made if they are missing. */
  static async load(folder: string, env: NodeJS.ProcessEnv): Promise<Tokens> {
    const byScope = new Map<Scope, string>();
    for (const [scope, variable] of Object.entries(TOKEN_VARIABLES) as [Scope, string][]) {
      const file = path.join(folder, scope);
      const token = env[variable] || (env.MILLRACE_TOKEN ? undefined : await storedToken(file));
      if (token === undefined) continue;
      if (!/^[!-~]+$/.test(token))
        throw new ApiError('invalid', `${env[variable] ? variable : file} must be printable ASCII, with no spaces`);
      if ([...byScope.values()].includes(token))
        throw new ApiError('invalid', `The token to ${scope} is the same as another. Give each scope its own`);
      byScope.set(scope, token);
    }
    return new Tokens(byScope, !env.MILLRACE_TOKEN);
  }

  /** What an Authorization header allows. Throws if that is nothing. */
  scopesOf(header = ''): readonly Scope[] {
    if (!/^bearer /i.test(header)) throw new ApiError('unauthorized', 'Send a token, as "Authorization: Bearer TOKEN"');
    const given = Buffer.from(header.slice('bearer '.length).trim());
    for (const [scope, token] of this.known) {
      const fits = given.length === token.length;
      if (timingSafeEqual(fits ? given : token, token) && fits) return GRANTS[scope];
    }
    throw new ApiError('unauthorized', 'The server does not know this token');
  }
}

export function requireScope(scopes: readonly Scope[], needed: Scope, what = 'This'): void {
  if (!scopes.includes(needed))
    throw new ApiError('forbidden', `${what} needs a token that may ${needed}, and this one may only ${scopes.join()}`);
}

async function storedToken(file: string): Promise<string> {
  if (!existsSync(file)) await writeDurably(file, [Buffer.from(`${randomBytes(24).toString('hex')}\n`)]);
  return readFileSync(file, 'utf8').trim();
}
