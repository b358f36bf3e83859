import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { replaceFile } from '../../catalog/replace-file.js';
import { lifeOf, type ProcessId, thisProcess } from './lock.js';

/** How a command finds a server that the same user runs on this machine. It holds no secret. */
export interface LocalServer {
  readonly url: string;
  /** The server's data folder, which has its tokens. */
  readonly data: string;
  readonly owner: ProcessId;
}

const notesFolder = (): string =>
  path.join(process.env.XDG_STATE_HOME || path.join(homedir(), '.local', 'state'), 'millrace', 'servers');

/** Gives the function that takes the note away again. */
export function announce(url: string, data: string): () => void {
  try {
    const note = path.join(notesFolder(), `${process.pid}.json`);
    replaceFile(note, JSON.stringify({ url, data, owner: thisProcess() } satisfies LocalServer));
    return () => rmSync(note, { force: true });
  } catch {
    // A service has no home to write in, and its clients are told its address.
    return () => {};
  }
}

/** Those that run now: a token must not go to whoever has taken a dead server's port. */
export function localServers(): LocalServer[] {
  const folder = notesFolder();
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const note = path.join(folder, name);
    try {
      const server: LocalServer = JSON.parse(readFileSync(note, 'utf8'));
      const life = lifeOf(server.owner);
      if (life === 'dead') rmSync(note);
      return life === 'alive' || life === 'maybe' ? server : [];
    } catch {
      return [];
    }
  });
}
