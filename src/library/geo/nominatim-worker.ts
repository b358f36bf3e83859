import { type BridgeStart, messageOf } from '../../sdk/index.js';

/** Fetches JSON. Its messages name only the host, since the rest of a URL may hold a key. */
export const start: BridgeStart<undefined, string, unknown> = async () => async (url) => {
  const service = `the geocoding service at ${new URL(url).host}`;
  const response = await fetch(url, { headers: { 'user-agent': 'millrace' } }).catch((error: Error) => {
    throw new Error(`${service} cannot be reached${error.cause ? `: ${messageOf(error.cause)}` : ''}`);
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`${service} answered with status ${response.status}`);
  try {
    return JSON.parse(body);
  } catch {
    throw new Error(`${service} did not answer with JSON`);
  }
};
