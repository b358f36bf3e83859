import { FileCode } from 'lucide-react';
import { useState } from 'react';
import type { CatalogEntry } from '../api/types';
import { linkTo } from '../shell/location';
import { Badge } from '../ui/Badge';
import { Select } from '../ui/Field';
import { Scroll } from '../ui/Scroll';
import { kindTitle } from './catalog';
import { Description } from './Description';
import { TestPanel } from './TestPanel';
import { TryForm } from './TryForm';

const CALLERS = { siddhiql: 'SiddhiQL', sql: 'SQL', el: 'pipelines' };
const CAN_BE_TRIED = ['scalar', 'aggregate', 'table'];

/** A pipeline has stages that run these as an app would. */
const STAGED_KINDS = ['aggregate', 'table', 'window', 'streamProcessor'];

function callersOf({ kind, languages }: CatalogEntry): string[] {
  const isStaged = STAGED_KINDS.includes(kind) && languages.includes('siddhiql');
  return [...new Set([...languages.map((one) => CALLERS[one]), ...(isStaged ? [CALLERS.el] : [])])];
}

export function FunctionPage({ entry: first, overloads }: { entry: CatalogEntry; overloads: readonly CatalogEntry[] }) {
  const [chosen, setChosen] = useState('0');
  const entry = overloads[Number(chosen)] ?? first;
  const { name, kind, signature, description, examples, languages, file, bundle, aliasOf } = entry;
  return (
    <Scroll label={name}>
      <div className="page stack">
        <header className="stack tight">
          <div className="row">
            <h1>{name}</h1>
            <Badge tone="accent">{kindTitle(kind)}</Badge>
            {bundle && <Badge>from {bundle}</Badge>}
            {aliasOf && <Badge>alias of {aliasOf}</Badge>}
            {file && !bundle && (
              <a className="button push" href={linkTo('develop', file)}>
                <FileCode />
                {file}
              </a>
            )}
          </div>
          {description && (
            <p className="lead">
              <Description text={description} />
            </p>
          )}
          <pre className="well">{signature}</pre>
          {languages.length > 0 && (
            <p className="muted small">Callable from {new Intl.ListFormat('en-GB').format(callersOf(entry))}.</p>
          )}
          {overloads.length > 1 && (
            <Select
              inline
              label="Overload"
              options={overloads.map((one, index) => ({
                value: String(index),
                label: `${one.signature} · ${callersOf(one).join(', ')}`,
              }))}
              value={chosen}
              onChange={setChosen}
            />
          )}
        </header>
        {CAN_BE_TRIED.includes(kind) && <TryForm key={signature} entry={entry} />}
        {examples.length > 0 && (
          <section className="stack tight">
            <h2>Examples</h2>
            <pre className="well">{examples.map(({ text }) => text).join('\n')}</pre>
          </section>
        )}
        {file && !bundle && (
          <section className="stack tight">
            <h2>Tests</h2>
            <div className="card">
              <TestPanel word={name} />
            </div>
          </section>
        )}
      </div>
    </Scroll>
  );
}
