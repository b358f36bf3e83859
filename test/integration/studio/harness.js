// A real `millrace studio` on a project of its own, and a real Chromium. The benchmark and the screenshots use it too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { removeFolder } from '../../support/folders.js';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

const LAPTOP = { width: 1440, height: 900 };

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  if (!executablePath) throw new Error('Chromium is missing. Run .ci/install/browser.sh, or set CHROMIUM to its path.');
  // Playwright itself turns off background networking, updates and sync.
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

export const exampleFile = (path) => readFileSync(join(ROOT, 'examples', path), 'utf8');

function linkPrintedBy(child) {
  return new Promise((resolve, reject) => {
    let printed = '';
    for (const output of [child.stdout, child.stderr]) {
      output.on('data', (text) => {
        printed += text;
        const link = /http:\S+#token=\S+(?=\s)/.exec(printed)?.[0];
        if (link) resolve(new URL(link));
      });
    }
    child.on('exit', () => reject(new Error(`millrace studio ended:\n${printed}`)));
  });
}

/** `files` has the project's texts, by path. */
export async function startStudio(files = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'millrace-studio-'));
  const folder = join(scratch, 'trading-desk');
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  mkdirSync(folder);
  for (const [path, text] of Object.entries(files)) write(path, text);

  const command = [join(ROOT, 'dist/cli/main.js'), 'studio', '--port', '0', '--no-open'];
  const child = spawn(process.execPath, command, { cwd: folder });
  const exit = once(child, 'exit');
  const link = await linkPrintedBy(child);
  const token = new URLSearchParams(link.hash.slice(1)).get('token');
  return {
    link,
    token,
    write,
    read: (path) => readFileSync(join(folder, path), 'utf8'),
    /** A string is sent as text, and any other body as JSON. */
    async call(method, path, body) {
      const isText = typeof body === 'string';
      const headers = { authorization: `Bearer ${token}`, 'content-type': isText ? 'text/plain' : 'application/json' };
      const response = await fetch(new URL(path, link), {
        method,
        headers,
        body: isText ? body : JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.json();
    },
    async stop() {
      child.kill();
      await exit;
      await removeFolder(scratch);
    },
  };
}

/**
 * A page in a browser profile of its own. `faults` collects what must never happen: an uncaught error, a breach of the
 * content security policy, and a request to any other address.
 */
export async function newPage(browser, { link }, options = {}) {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on('weberror', (failure) => faults.push(failure.error().stack));
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  context.on('request', (request) => new URL(request.url()).origin === link.origin || faults.push(request.url()));
  return { page: await context.newPage(), faults };
}
