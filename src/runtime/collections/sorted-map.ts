import { createRequire } from 'node:module';
import type { default as BTreeModule } from 'sorted-btree';
import { compareValues } from '../../sdk/index.js';

export type SortedMap<K, V> = BTreeModule.default<K, V>;

let BTree: typeof BTreeModule.default | undefined;

/** A B-tree in the order of `compareValues`. Few apps need one, so the library loads on first use. */
export function sortedMap<K, V>(): SortedMap<K, V> {
  BTree ??= (createRequire(import.meta.url)('sorted-btree') as typeof BTreeModule).default;
  return new BTree<K, V>(undefined, compareValues);
}
