import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { removeFolder } from '../support/folders.js';
import { eventually } from '../support/waiting.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export { eventually };

/** A project named `shop`, in which servers and commands run. `close` ends its servers and deletes it. */
export function workspace(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'millrace-server-')));
  const cwd = join(root, 'shop');
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('MILLRACE_'));
  const baseEnv = { ...Object.fromEntries(inherited), XDG_STATE_HOME: join(root, 'state') };
  const path = (name) => join(cwd, name);
  const children = [];

  function write(name, contents) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), contents);
  }
  mkdirSync(cwd);
  for (const [name, contents] of Object.entries(files)) write(name, contents);

  function start(args, env) {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...baseEnv, ...env } });
    const running = { child, stdout: '', stderr: '', exit: once(child, 'close').then(([code]) => code) };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (chunk) => {
        running[name] += chunk;
      });
    children.push(running);
    return running;
  }

  return {
    path,
    write,
    start,
    /** Of the last process started, from the note that it leaves before it has recovered. */
    newestUrl: () =>
      JSON.parse(readFileSync(join(root, 'state/millrace/servers', `${children.at(-1).child.pid}.json`))).url,
    run: (args, env) =>
      new Promise((resolve) => {
        execFile(process.execPath, [MAIN, ...args], { cwd, env: { ...baseEnv, ...env } }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
      }).then((result) => {
        expect(result.stderr, 'one of our stack frames').not.toMatch(/[\\/]dist[\\/]|node:internal/);
        return result;
      }),
    async serve(args = [], env = {}) {
      const running = start(['serve', '--port', '0', ...args], env);
      const listening = () => /Listening on ([^"]+)"/.exec(running.stderr)?.[1];
      await eventually(() => expect(listening() ?? running.child.exitCode, running.stderr).not.toBeNull());
      const url = listening() ?? expect.fail(`The server ended:\n${running.stderr}`);
      const token = (scope) => env.MILLRACE_TOKEN ?? readFileSync(path(`.millrace/tokens/${scope}`), 'utf8').trim();
      return serverAt(url, token, running);
    },
    async close() {
      for (const { child } of children) child.kill('SIGKILL');
      await Promise.all(children.map(({ exit }) => exit));
      await removeFolder(root);
    },
  };
}

function serverAt(url, token, running) {
  /** The path goes as it is written, which `fetch` would not allow. */
  function open(route, body, { as = 'deploy', headers } = {}) {
    const [method, path] = route.split(' ');
    const isJson = typeof body === 'object' && !(body instanceof Uint8Array);
    const own = {
      ...(as && { authorization: `Bearer ${token(as)}` }),
      ...(isJson && { 'content-type': 'application/json' }),
    };
    const request = http.request(url, { method, path, headers: { ...own, ...headers } });
    return request.on('error', () => {}).end(isJson ? JSON.stringify(body) : body);
  }
  async function call(...args) {
    const [response] = await once(open(...args), 'response');
    const { statusCode: status, headers } = response;
    const reply = await text(response);
    return {
      status,
      headers,
      text: reply,
      body: headers['content-type'] === 'application/json' ? JSON.parse(reply) : reply,
    };
  }
  return {
    url,
    pid: running.child.pid,
    token,
    open,
    call,
    /** Its whole lines: the last may be on its way. */
    log: () => running.stderr.slice(0, running.stderr.lastIndexOf('\n') + 1),
    /** The body of a reply that must succeed. */
    async ok(...args) {
      const reply = await call(...args);
      expect(reply.status, reply.text).toBe(200);
      return reply.body;
    },
    async follow(path) {
      const [response] = await once(open(`GET ${path}`), 'response');
      const tail = { response, text: '' };
      response.setEncoding('utf8').on('error', () => {});
      response.on('data', (chunk) => {
        tail.text += chunk;
      });
      return tail;
    },
    stop(signal = 'SIGTERM') {
      running.child.kill(signal);
      return running.exit;
    },
  };
}

export const scaleBy = (factor) => `export default function scale(n: number): number {
  if (n < 0 && ${factor} < 10) throw new Error('negative');
  return n * ${factor};
}`;

export const TOTALS = `define stream In (n double);
define table Seen (n double, scaled double);
@info(name = 'total') from In#window.length(100) select sum(n) as total insert into Totals;
@info(name = 'keep') from In select n, scale(n) as scaled insert into Seen;`;

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, a killed one stays listed.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
