import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST, reservePorts } from '../../../dist/flink/cluster/ports.js';
import { removeFolder } from '../../support/folders.js';

export { HOST, reservePorts };

export function requireInstalled(name, path) {
  if (!path || !existsSync(path)) throw new Error(`${name} is not installed: run .ci/install/brokers.sh`);
}

/** Some servers give up root's rights, so any user may enter it. */
export function serverFolder(name) {
  const folder = mkdtempSync(join(tmpdir(), `millrace-${name}-`));
  chmodSync(folder, 0o777);
  return folder;
}

/** A self-signed certificate for the loopback address. Gives the paths of its two files. */
export function makeCertificate(folder) {
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test'.split(' ');
  const rest = ['-addext', `subjectAltName=IP:${HOST}`, '-keyout', key, '-out', certificate];
  execFileSync('openssl', [...request, ...rest], { stdio: 'pipe' });
  chmodSync(key, 0o644);
  return { key, certificate, both: readFileSync(key, 'utf8') + readFileSync(certificate, 'utf8') };
}

export async function isListening(port) {
  const socket = connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/**
 * Starts a server and waits until `isReady(output)`. `halt` ends it and `resume` starts it again on the same files and
 * ports; `stop` also removes its folder.
 */
export async function startServer({ command, args, options, folder, isReady, stopSignal = 'SIGKILL' }) {
  let child;
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const killOnExit = () => child.kill(stopSignal);

  async function resume() {
    let output = '';
    child = spawn(command, args, { ...options, cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output = (output + text).slice(-1e5)));
    await once(child, 'spawn');
    while (!(await isReady(output))) {
      if (!isRunning()) throw new Error(`${command} ended before it was ready:\n${output}`);
      await sleep(50);
    }
  }

  async function halt(signal = stopSignal) {
    if (!isRunning()) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  process.on('exit', killOnExit);
  await resume();
  return {
    halt,
    resume,
    async restart(signal) {
      await halt(signal);
      await resume();
    },
    async stop() {
      process.off('exit', killOnExit);
      await halt();
      await removeFolder(folder);
    },
  };
}
