import path from 'node:path';
import { listed } from '../../catalog/suggest.js';
import type { BundleInfo } from '../api.js';
import { ApiError } from '../errors.js';
import { isStandIn, newest, type Shelf, type StoredBundle } from './bundles.js';

export type Draft<T> = Omit<T, 'version' | 'deployedAt'>;

/** `history` has the newest first. The default is the one before it. */
export function findVersion<T extends { readonly version: number }>(
  name: string,
  history: readonly T[],
  wanted?: number,
): T {
  const found = wanted === undefined ? history[1] : history.find(({ version }) => version === wanted);
  if (found) return found;
  const kept = history.map(({ version }) => version).join(', ');
  throw new ApiError(
    'not-found',
    `${name} has no ${wanted === undefined ? 'earlier version' : `version ${wanted}`}. It has: ${kept}`,
  );
}

/** The history with a new version, and at most `kept` in all. */
export function extended<T extends { readonly version: number }>(history: readonly T[], draft: Draft<T>, kept: number) {
  const next = { ...draft, version: (history[0]?.version ?? 0) + 1, deployedAt: Date.now() };
  return [next, ...history.slice(0, kept - 1)] as const;
}

export function namesOf({ functions }: Pick<BundleInfo, 'functions'>): string[] {
  return [...new Set(functions.map(({ name }) => name))];
}

/** Whether a text has the name of one of these bundles' functions or modules, and so may use it. */
export function isMentioned(bundles: readonly StoredBundle[], text: string): boolean {
  const modules = bundles.flatMap((bundle) => bundle.modules.map((module) => path.posix.basename(module)));
  return [...bundles.flatMap(namesOf), ...modules].some((name) =>
    new RegExp(`(?<!\\w)${name.replace(/\W+/g, '\\W+')}(?!\\w)`, 'i').test(text),
  );
}

/** The shelf itself, if the drafts bring nothing new. Throws if two bundles would define one name. */
export function shelfWith(old: Shelf, drafts: readonly Draft<StoredBundle>[], kept: number): Shelf {
  let shelf = old;
  for (const draft of drafts) {
    const versions = shelf.filter(({ name }) => name === draft.name);
    const [current] = versions;
    if (current?.sha256 !== draft.sha256)
      shelf = [...extended(versions, draft, kept), ...shelf.filter(({ name }) => name !== draft.name)];
    // The same code is no new version, but once someone has deployed it, it no longer gives way.
    else if (isStandIn(current))
      shelf = isStandIn(draft) ? shelf : shelf.with(shelf.indexOf(current), { ...current, ...draft });
  }
  for (const draft of drafts) {
    const own = new Set(namesOf(draft));
    for (const other of newest(shelf)) {
      const shared = listed(namesOf(other).filter((name) => own.has(name)));
      if (other.name === draft.name || !shared) continue;
      const advice = `Deploy this one under the name ${other.name} to replace it, or remove that one`;
      if (!isStandIn(other))
        throw new ApiError('conflict', `The bundle ${other.name} already defines ${shared}. ${advice}`);
      shelf = shelf.filter(({ name }) => name !== other.name);
    }
  }
  return shelf;
}
