import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { ApiError } from '../errors.js';

const COMMON_HEADERS = {
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};
const NO_EMBEDDING = "frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

export const API_HEADERS = { ...COMMON_HEADERS, 'content-security-policy': `default-src 'none'; ${NO_EMBEDDING}` };

/** No script, style, font or image is used that is not a file of ours. */
export const PAGE_HEADERS = {
  ...COMMON_HEADERS,
  'content-security-policy': `default-src 'self'; object-src 'none'; ${NO_EMBEDDING}`,
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
};

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);
}

/**
 * Refuses what another site makes a browser send. A site can point its own name at this server, so a name must be one
 * of `names`; it cannot do that with an address.
 */
export function checkSite({ host = '', origin }: IncomingHttpHeaders, names: ReadonlySet<string>): void {
  const name = host.replace(/:\d+$/, '').toLowerCase();
  if (!names.has(name) && !isIP(name.replace(/^\[(.*)\]$/, '$1')))
    throw new ApiError('forbidden', `This server does not go by the name "${name}". If it should, add --allow-host`);
  if (origin !== undefined && origin.replace(/^https?:\/\//, '').toLowerCase() !== host.toLowerCase())
    throw new ApiError('forbidden', 'Pages of other sites may not call this server');
}
