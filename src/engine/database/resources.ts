import { readFileSync } from 'node:fs';
import path from 'node:path';
import { folderResources, resourcesFrom } from '../../catalog/resources.js';
import { didYouMean } from '../../catalog/suggest.js';
import type { Resources } from '../../sdk/index.js';
import type { Row } from './api.js';
import { membersOf } from './archive.js';
import { named, type StoredResource } from './warehouse/state.js';

export type TableResource = Extract<StoredResource, { readonly kind: 'table' }>;
export type TableReader = (resource: TableResource) => Promise<Row[]>;

/** What a function sees: the resources after its USING, and then the files of its own project or bundle. */
export function declaredResources(
  declared: readonly StoredResource[],
  folder: string,
  readTable: TableReader,
  own: Resources = folderResources(process.cwd()),
): Resources {
  const unpacked = new Map<string, Map<string, Uint8Array>>();

  function bytes(name: string): Uint8Array {
    const whole = named(declared, name);
    if (whole?.kind === 'table') throw new Error(`The resource "${name}" is a table. Read it with resources.table`);
    if (whole) return readFileSync(path.resolve(folder, whole.file));
    const [first = '', ...rest] = name.split('/');
    const archive = named(declared, first);
    if (archive?.kind !== 'archive') return own.bytes(name);
    const members = unpacked.get(archive.name) ?? membersOf(readFileSync(path.resolve(folder, archive.file)));
    unpacked.set(archive.name, members);
    const member = members.get(rest.join('/'));
    if (member) return Buffer.from(member);
    const hint = didYouMean(rest.join('/'), members.keys()) ?? `It has ${[...members.keys()].slice(0, 10).join(', ')}`;
    throw new Error(`The archive ${archive.name} has no file "${rest.join('/')}". ${hint}`);
  }

  return resourcesFrom(bytes, async (name) => {
    const resource = named(declared, name);
    if (resource && resource.kind !== 'table') throw new Error(`The resource "${name}" is not a table`);
    return resource ? readTable(resource) : own.table(name);
  });
}
