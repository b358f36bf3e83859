import './functions.css';
import { type KeyboardEvent, useState } from 'react';
import type { CatalogEntry } from '../api/types';
import { linkTo } from '../shell/location';
import { firstOverloads, kindTitle, matching } from './catalog';
import { Description } from './Description';

const STRIDES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** There are hundreds of links, so Tab stops at one of them, and the arrow keys reach the rest. */
function moveFocus(event: KeyboardEvent): void {
  const stride = STRIDES[event.key];
  if (!stride) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, a')];
  stops[stops.indexOf(event.target as HTMLElement) + stride]?.focus();
}

export function FunctionList({ functions, current }: { functions: readonly CatalogEntry[]; current: string }) {
  const [search, setSearch] = useState('');
  const found = firstOverloads(matching(functions, search));
  const groups = [
    { title: 'Yours', entries: found.filter(({ isOwn, bundle }) => isOwn && !bundle) },
    { title: 'From plugins', entries: found.filter(({ isOwn, bundle }) => isOwn && bundle) },
    { title: 'Built in', entries: found.filter(({ isOwn }) => !isOwn) },
  ].filter(({ entries }) => entries.length > 0);
  const tabStop = found.find(({ name }) => name === current) ?? groups[0]?.entries[0];
  return (
    <nav className="sidebar wide" aria-label="Functions" onKeyDown={moveFocus}>
      <div className="bar search">
        <input
          className="input"
          type="search"
          aria-label="Search functions"
          placeholder="Search by name, kind or purpose"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <div className="scroll">
        {groups.map(({ title, entries }) => (
          <section key={title}>
            <h2 className="eyebrow">
              {title} · {entries.length}
            </h2>
            {entries.map((entry) => (
              <a
                key={entry.name}
                className="item function"
                href={linkTo('functions', entry.name)}
                aria-current={entry.name === current}
                tabIndex={entry === tabStop ? 0 : -1}
              >
                <code className="clip">{entry.name}</code>
                <span className="muted small">{kindTitle(entry.kind)}</span>
                <span className="clip muted small">
                  <Description text={entry.description} />
                </span>
              </a>
            ))}
          </section>
        ))}
        {found.length === 0 && <p className="muted aside">No function matches.</p>}
      </div>
    </nav>
  );
}
