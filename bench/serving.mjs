// The real `millrace serve` and a client, for the server's benchmarks and the crash test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const TOKEN = 'a-token-for-this-run-alone';

export async function inScratchFolder(work) {
  const folder = mkdtempSync(path.join(tmpdir(), 'millrace-serving-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs Node with these arguments. `ready` gives a client once the program has said where it listens. */
export function launch(folder, args) {
  const env = { ...process.env, MILLRACE_TOKEN: TOKEN, XDG_STATE_HOME: folder };
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  const ready = new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (chunk) => {
      log = (log + chunk).slice(-20_000);
      const [, url] = /Listening on (http[^"\s]+)["\s]/.exec(log) ?? [];
      if (url) resolve(url);
    });
    exited.then(() => reject(new Error(`The server ended:\n${log}`)));
  }).then(clientOf);
  ready.catch(() => {});
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  return { pid: child.pid, ready, stop, log: () => log };
}

export const serve = (folder, flags = []) => launch(folder, [MAIN, 'serve', '--data', 'data', '--port', '0', ...flags]);

function clientOf(url) {
  const agent = new http.Agent({ keepAlive: true });
  const open = (route, body, headers) => {
    const [method, path] = route.split(' ');
    return http
      .request(url, { method, path, agent, headers: { authorization: `Bearer ${TOKEN}`, ...headers } })
      .end(body);
  };
  /** Resolves to the reply's JSON. A refusal rejects with its `status`. */
  const call = (route, body, headers) =>
    new Promise((resolve, reject) => {
      open(route, body, headers)
        .on('error', reject)
        .on('response', (response) => {
          const { statusCode: status } = response;
          let text = '';
          response.setEncoding('utf8').on('error', reject);
          response.on('data', (chunk) => {
            text += chunk;
          });
          response.on('end', () => {
            if (status === 200) resolve(JSON.parse(text));
            else reject(Object.assign(new Error(`${route}: ${status} ${text}`), { status }));
          });
        });
    });
  return { open, call };
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}
