import { printable } from '../../catalog/marked-line.js';
import type { StoredError } from '../../host/api.js';
import { counted } from '../../sdk/counted.js';
import { wholeNumber } from '../flags.js';
import { printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';
import { Client } from './client.js';
import type { ServerFlags } from './target.js';

interface ErrorFlags extends ServerFlags {
  readonly resend?: boolean;
  readonly discard?: boolean;
  readonly json?: boolean;
}

export async function errorRecords(name: string, given: readonly string[], flags: ErrorFlags): Promise<void> {
  const client = new Client(flags);
  const ids = given.map((id) => wholeNumber("a record's id", id, 0));
  if (flags.resend || flags.discard) {
    const route = `POST /api/apps/:name/errors/${flags.resend ? 'resend' : 'discard'}` as const;
    const { count } = await client.call(route, { name, body: ids.length > 0 ? { ids } : {} });
    return printMessage(`${flags.resend ? 'Resent' : 'Discarded'} ${counted(count, 'error record')}`);
  }
  const pageAfter = (after?: number) =>
    client.call('GET /api/apps/:name/errors', { name, query: { after, limit: 1000 } });
  const first = await pageAfter();
  // An app that fails without pause must not keep the listing from ending.
  for (
    let page = first, left = first.total;
    left > 0 && page.records.length > 0;
    page = await pageAfter(page.records.at(-1)?.id)
  ) {
    const shown = page.records.filter(({ id }) => ids.length === 0 || ids.includes(id));
    printResult(
      shown.map((record) => `${flags.json ? JSON.stringify(record) : printable(describe(record))}\n`).join(''),
    );
    left -= page.records.length;
  }
  printMessage(`${name} has ${counted(first.total, 'error record')}`);
}

function describe({ id, time, message, stream, query, stage, place, input, obstacle }: StoredError): string {
  const where = [
    stream && `stream ${stream}`,
    query && `query ${query}`,
    stage && `stage ${stage}`,
    place && `line ${place.line}`,
  ];
  const lines = [`${id}  ${new Date(time).toISOString()}  ${where.filter(Boolean).join(', ')}`, message, input];
  return [...lines, obstacle && `It cannot be sent again: ${obstacle}`].filter(Boolean).join('\n  ');
}
