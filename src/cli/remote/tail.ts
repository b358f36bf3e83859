import { counted } from '../../sdk/counted.js';
import type { TailEvents } from '../../server/api.js';
import { CommandError, EXIT } from '../exit.js';
import { wholeNumber } from '../flags.js';
import { printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';
import { Client } from './client.js';
import type { ServerFlags } from './target.js';

interface TailFlags extends ServerFlags {
  readonly count?: string;
  readonly sample?: string;
}

const DATA = 'data: ';

export async function tail(name: string, stream: string, flags: TailFlags): Promise<void> {
  let room = flags.count === undefined ? Number.POSITIVE_INFINITY : wholeNumber('--count', flags.count);
  const sample = flags.sample === undefined ? undefined : wholeNumber('--sample', flags.sample);
  let previous = '';
  for await (const lines of new Client(flags).lines('GET /api/apps/:name/streams/:stream', {
    name,
    stream,
    query: { sample },
  })) {
    let events = '';
    let end: TailEvents['end'] | undefined;
    for (const line of lines) {
      const data = line.slice(DATA.length);
      if (line === ': following') printMessage(`Following ${stream} of ${name}`);
      else if (previous === 'event: end') end = JSON.parse(data);
      else if (previous === 'event: missed') {
        if (sample === undefined)
          printMessage(`Missed ${counted(JSON.parse(data).count, 'event')}: they came faster than they were read`);
      } else if (line.startsWith(DATA) && room-- > 0) events += `${data}\n`;
      previous = line;
    }
    printResult(events);
    if (room <= 0) return;
    if (end) throw new CommandError(end.reason, EXIT.errors);
  }
}
