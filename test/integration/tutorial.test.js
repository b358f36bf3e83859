// Follows docs/tutorial.md: saves each file that it shows, types each command, and compares what is printed.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { eventually, workspace } from '../server/support.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PAGE = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8');

/** Each command with the lines under it. */
const exchangesOf = (block) => [...block.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)];

/** `…` stands for any text. */
const patternOf = (shown) => new RegExp(`^${shown.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*')}$`, 's');

/** What a terminal would change: rows come as a table, and curl shows no progress. */
const asOnTerminal = (command) =>
  command.replace(/^millrace (run|sql)\b/, '$& --format table').replace(/^curl/, '$& --silent --show-error');

it('the tutorial works as it is written', async () => {
  const project = workspace({ '../bin/millrace': `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n` });
  onTestFinished(project.close);
  chmodSync(project.path('../bin/millrace'), 0o755);
  const PATH = project.path('../bin') + delimiter + process.env.PATH;
  const options = {
    cwd: project.path('..'),
    env: { PATH, XDG_STATE_HOME: project.path('../state') },
    encoding: 'utf8',
  };
  /** Each command has a shell of its own, so what an earlier one has set is typed again. */
  let settings = '';
  let server;

  async function restartServer() {
    await server?.stop('SIGKILL');
    server = await project.serve();
    await eventually(async () => expect((await fetch(`${server.url}/healthz`)).ok).toBe(true));
  }

  function type(command, shown) {
    const script = `exec 2>&1\n${settings}${asOnTerminal(command)}`.replaceAll('http://127.0.0.1:7420', server?.url);
    const { status, stdout } = spawnSync('sh', ['-ec', script], options);
    expect.soft(stdout.trim(), command).toMatch(patternOf(shown.trim()));
    expect(status, command).toBe(0);
  }

  for (const [, language, block] of PAGE.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    const [, file] = /^(?:\/\/|--) (\S+)\n/.exec(block) ?? [];
    if (file) project.write(file, block);
    for (const [, command, shown] of language === 'console' ? exchangesOf(block) : []) {
      if (command === 'millrace serve') await restartServer();
      else if (/^(cd |\w+=)/.test(command)) settings += `${command}\n`;
      else type(command, shown);
    }
  }
  expect(server).toBeDefined();
});
