import { readFileSync } from 'node:fs';
import path from 'node:path';
import { layoutOf } from '../../server/folder/data-folder.js';
import { type LocalServer, localServers } from '../../server/folder/local-servers.js';
import { CommandError } from '../exit.js';

export interface ServerFlags {
  readonly server?: string | undefined;
}

export interface Target {
  /** With no slash at its end. */
  readonly url: string;
  readonly token: string;
}

/** A stored token goes only to the server whose data folder holds it. */
export function targetOf({ server = process.env.MILLRACE_SERVER || undefined }: ServerFlags): Target {
  const running = localServers();
  const url = server === undefined ? nearest(running).url : addressOf(server);
  const own = running.find((each) => spelling(each.url) === spelling(url));
  const token = process.env.MILLRACE_TOKEN?.trim() || (own && storedToken(own));
  if (own && token) return { url: url.startsWith('http:') ? own.url : url, token };
  if (token) return { url, token };
  const problem = own ? `The server at ${url} keeps no token on disk` : `No server of yours runs at ${url}`;
  throw new CommandError(`a token is needed, in MILLRACE_TOKEN. ${problem}`);
}

function nearest(running: readonly LocalServer[]): LocalServer {
  const here = running.filter(({ data }) => path.dirname(data) === process.cwd());
  const [only, ...others] = here.length > 0 ? here : running;
  if (!only)
    throw new CommandError('no server runs on this machine. Start one with "millrace serve", or give --server URL');
  if (others.length === 0) return only;
  throw new CommandError(`several servers run. Choose with --server: ${running.map(({ url }) => url).join(', ')}`);
}

function addressOf(given: string): string {
  const text = given.includes('://') ? given : `http://${given}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw new CommandError('--server takes a URL such as http://127.0.0.1:7420, with no user, password or query');
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function spelling(url: string): string {
  return url.replace('//localhost:', '//127.0.0.1:');
}

function storedToken({ data }: LocalServer): string | undefined {
  try {
    return readFileSync(path.join(layoutOf(data).tokens, 'deploy'), 'utf8').trim();
  } catch {
    return undefined;
  }
}
