import { useId, useState } from 'react';
import type { CatalogEntry } from '../api/types';
import { firstOverloads, matching } from '../functions/catalog';
import { Badge } from '../ui/Badge';
import { TextField } from '../ui/Field';

interface AggregateListProps {
  readonly functions: readonly CatalogEntry[];
  readonly value: string;
  readonly onChange: (name: string) => void;
}

export function AggregateList({ functions, value, onChange }: AggregateListProps) {
  const [search, setSearch] = useState('');
  const group = useId();
  const aggregates = functions.filter(
    ({ kind, isOwn, languages }) => kind === 'aggregate' && (isOwn || languages.includes('siddhiql')),
  );
  const shown = firstOverloads(matching(aggregates, search));
  const chosen = aggregates.find(({ name }) => name === value);
  return (
    <div className="stack tight">
      <TextField
        label="Aggregate"
        type="search"
        className=""
        placeholder="Search"
        value={search}
        onChange={setSearch}
      />
      <div className="card aggregates" role="radiogroup" aria-label="Aggregates">
        {shown.map(({ name, isOwn, bundle, description }) => (
          <label key={name} className="item" data-selected={name === value}>
            <input
              type="radio"
              name={group}
              aria-label={name}
              checked={name === value}
              onChange={() => onChange(name)}
            />
            <code>{name}</code>
            {isOwn && <Badge tone="accent">{bundle ? 'plugin' : 'yours'}</Badge>}
            <span className="clip muted small">{description}</span>
          </label>
        ))}
        {shown.length === 0 && <p className="muted aside">No aggregate matches.</p>}
      </div>
      <div className="chosen-aggregate">
        <code>{chosen?.signature}</code>
        <p className="muted small">{chosen ? chosen.description : 'Choose one. Your own come first.'}</p>
      </div>
    </div>
  );
}
