import { useQuery } from '@tanstack/react-query';
import { ArrowLeft, Lock, Package, Plus, SquareFunction } from 'lucide-react';
import { useMay } from '../api/access';
import { catalogQuery } from '../api/queries';
import type { FunctionCatalog } from '../api/types';
import { counted } from '../data/values';
import { openDialog } from '../shell/dialogs';
import { linkTo } from '../shell/location';
import { Button } from '../ui/Button';
import { Empty, Loaded, Notice } from '../ui/states';
import { firstOverloads } from './catalog';
import { FunctionList } from './FunctionList';
import { FunctionPage } from './FunctionPage';
import { TestPanel } from './TestPanel';

export default function FunctionsView({ subject }: { subject: string }) {
  if (useMay('deploy')) return <Catalog subject={subject} />;
  return (
    <Empty icon={Lock} title="The catalog needs a token that may deploy">
      Listing the project’s functions runs its code. Those that are deployed are under Operations, with their bundles.
    </Empty>
  );
}

function Catalog({ subject }: { subject: string }) {
  return (
    <Loaded query={useQuery(catalogQuery)}>
      {(catalog) => {
        const overloads = catalog.functions.filter(({ name }) => name === subject);
        const [first] = overloads;
        return (
          <div className="panes">
            <FunctionList functions={catalog.functions} current={subject} />
            <div className="pane">
              <div className="bar">
                {first && (
                  <a className="button quiet" href={linkTo('functions')}>
                    <ArrowLeft />
                    Your functions
                  </a>
                )}
                <Button className="push" icon={Package} onClick={() => openDialog('deploy-functions')}>
                  Pack and deploy
                </Button>
                <Button look="primary" icon={Plus} onClick={() => openDialog('new-function')}>
                  New function
                </Button>
              </div>
              {catalog.failure && (
                <Notice tone="bad">
                  <pre>{catalog.failure}</pre>
                </Notice>
              )}
              {first ? <FunctionPage key={subject} entry={first} overloads={overloads} /> : <Overview {...catalog} />}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Overview({ functions, notices }: FunctionCatalog) {
  const own = firstOverloads(functions.filter(({ isOwn }) => isOwn));
  if (own.length + notices.length === 0) {
    return (
      <Empty icon={SquareFunction} title="No functions of your own yet">
        Pick a built-in one to try it, or make a new one. Any file that you save in functions/ shows here at once.
      </Empty>
    );
  }
  return (
    <div className="scroll">
      <div className="page stack">
        <header>
          <h1>Your functions</h1>
          <p className="muted">
            {counted(own.length, 'function')} that every query, pipeline and SQL job here can call.
          </p>
        </header>
        {notices.map((notice) => (
          <Notice key={notice} tone="warning">
            {notice}
          </Notice>
        ))}
        <section className="stack tight">
          <h2>Tests</h2>
          <div className="card">
            <TestPanel />
          </div>
        </section>
      </div>
    </div>
  );
}
