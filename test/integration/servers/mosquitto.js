import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  HOST,
  isListening,
  makeCertificate,
  requireInstalled,
  reservePorts,
  serverFolder,
  startServer,
} from './server.js';

const PROGRAM = '/usr/sbin/mosquitto';

/** Starts Mosquitto, which saves its sessions when it is halted. `secure.url` needs TLS and a password. */
export async function startMosquitto() {
  requireInstalled('Mosquitto', PROGRAM);
  const folder = serverFolder('mosquitto');
  const [plain, secure] = await reservePorts(2);
  const login = { user: 'mill', password: randomBytes(9).toString('hex') };
  const { key, certificate } = makeCertificate(folder);
  const [settings, passwords] = [join(folder, 'mosquitto.conf'), join(folder, 'passwords')];
  execFileSync('mosquitto_passwd', ['-b', '-c', passwords, login.user, login.password], { stdio: 'pipe' });
  chmodSync(passwords, 0o644);
  writeFileSync(
    settings,
    `per_listener_settings true
persistence true
persistence_location ${folder}/
max_queued_messages 0
set_tcp_nodelay true
listener ${plain} ${HOST}
allow_anonymous true
listener ${secure} ${HOST}
password_file ${passwords}
certfile ${certificate}
keyfile ${key}
`,
  );
  const server = await startServer({
    command: PROGRAM,
    args: ['-c', settings],
    folder,
    isReady: () => isListening(plain),
    stopSignal: 'SIGTERM',
  });
  return {
    ...server,
    url: `tcp://${HOST}:${plain}`,
    secure: { url: `ssl://${HOST}:${secure}`, certificate, ...login },
  };
}
