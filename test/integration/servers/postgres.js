import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { HOST, makeCertificate, requireInstalled, reservePorts, serverFolder, startServer } from './server.js';

const VERSIONS = '/usr/lib/postgresql';

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Starts PostgreSQL, with a password and with TLS on offer. Halting it is a crash, from which it has to recover. */
export async function startPostgres() {
  const programs = join(VERSIONS, (existsSync(VERSIONS) && readdirSync(VERSIONS).at(-1)) || '', 'bin');
  requireInstalled('PostgreSQL', join(programs, 'postgres'));
  const folder = serverFolder('postgres');
  const [port] = await reservePorts(1);
  const login = { user: 'mill', password: randomBytes(9).toString('hex') };
  const options = owner();
  const { key, certificate } = makeCertificate(folder);
  chownSync(key, options.uid, options.gid);
  chmodSync(key, 0o600);
  writeFileSync(join(folder, 'password'), login.password);
  // A collation that is not the order of code points, as most databases have.
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
  const access = ['--username', login.user, '--pwfile=password', '--auth=scram-sha-256'];
  execFileSync(join(programs, 'initdb'), ['--no-sync', ...locale, ...access, 'data'], { ...options, cwd: folder });

  const settings = {
    port,
    listen_addresses: HOST,
    unix_socket_directories: '',
    ssl: 'on',
    ssl_cert_file: certificate,
    ssl_key_file: key,
  };
  const server = await startServer({
    command: join(programs, 'postgres'),
    args: ['-D', 'data', ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    options,
    folder,
    isReady: (output) => output.includes('ready to accept connections'),
    stopSignal: 'SIGQUIT',
  });
  const url = `jdbc:postgresql://${HOST}:${port}/postgres`;
  const connection = { host: HOST, port, database: 'postgres', ...login };
  return {
    ...server,
    ...login,
    url,
    certificate,
    connection,
    /** The options of a `@store` for this server. */
    store: `type='rdbms', jdbc.url='${url}', username='${login.user}', password='${login.password}'`,
    /** Runs a statement as another client, and gives its rows. */
    async sql(text, values) {
      const client = new pg.Client(connection);
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
  };
}
