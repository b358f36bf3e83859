// The least that a durable server can do: parse a batch, append it to a file and sync. Requests share a sync, as ours do.
import { writevSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:http';

const file = await open('bare.log', 'w');
const waiting = [];
let isSyncing = false;

async function sync() {
  isSyncing = true;
  while (waiting.length > 0) {
    const group = waiting.splice(0);
    writevSync(
      file.fd,
      group.map(({ body }) => body),
    );
    await file.datasync();
    for (const { response, accepted } of group) response.end(JSON.stringify({ accepted }));
  }
  isSyncing = false;
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const body = Buffer.concat(chunks);
    waiting.push({ body, response, accepted: JSON.parse(body.toString()).length });
    if (!isSyncing) sync();
  });
}).listen(0, '127.0.0.1', () => console.error(`Listening on http://127.0.0.1:${server.address().port}`));
