import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { isatty } from 'node:tty';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { type Server, startServer } from '../../server/server.js';
import { hasCode } from '../exit.js';
import { wholeNumber } from '../flags.js';
import { DEFAULT_PORT } from '../remote/program.js';
import { Stopper } from '../run/stopper.js';
import { printMessage } from '../terminal/messages.js';

interface StudioFlags {
  readonly data: string;
  readonly port?: string;
  readonly open: boolean;
}

export async function studio({ data, port, open }: StudioFlags): Promise<void> {
  const start = (text: string): Promise<Server> =>
    startServer({
      data,
      project: process.cwd(),
      projectSql: true,
      host: '127.0.0.1',
      port: wholeNumber('--port', text, 0, 65535),
      tls: undefined,
      allowHosts: [],
      logLevel: 'warn',
      limits: {},
      appLimits: {},
    });
  const stopper = new Stopper();
  stopper.catchSignals();
  // The usual port may be another project's.
  const server = await start(port ?? DEFAULT_PORT).catch((error) => {
    if (port === undefined && hasCode(error.cause, 'EADDRINUSE')) return start('0');
    throw error;
  });
  // The editor's worker starts while the browser does.
  server.workbench.warm('editing');
  // A fragment is never sent to a server, so no log or proxy sees the token.
  const link = `${server.url}/#token=${encodeURIComponent(server.tokens.byScope.get('deploy') ?? '')}`;
  printMessage(`Studio is running on ${path.basename(process.cwd())}. Ctrl-C stops it. Keep this link to yourself:`);
  writeFully(STDOUT, `${link}\n`);
  if (open && isatty(STDOUT) && hasDesktop()) openInBrowser(link, server.folder.temp);
  await stopper.stopped;
  await server.stop();
}

function hasDesktop(): boolean {
  const { SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = process.env;
  return (
    !SSH_CONNECTION &&
    (process.platform === 'darwin' || process.platform === 'win32' || Boolean(DISPLAY || WAYLAND_DISPLAY))
  );
}

/** Other users of a machine can read a command's arguments, so the browser gets a private file that leads to the link. */
function openInBrowser(link: string, folder: string): void {
  const page = path.join(folder, 'studio.html');
  const target = link.replaceAll("'", '%27');
  writeFileSync(
    page,
    `<!doctype html><title>Millrace Studio</title><meta http-equiv="refresh" content="0;url=${target}">`,
    { mode: 0o600 },
  );
  const opener = process.platform === 'darwin' ? 'open' : process.platform === 'win32' ? 'explorer' : 'xdg-open';
  spawn(opener, [page], { stdio: 'ignore', detached: true })
    .on('error', () => printMessage('No browser could be started. Open the link yourself.'))
    .unref();
}
