import { useMutation, useQuery } from '@tanstack/react-query';
import { Database, FilePlus, Plus } from 'lucide-react';
import { useNeed } from '../api/access';
import { workbench } from '../api/routes';
import { LANGUAGES } from '../files/languages';
import { openDialog } from '../shell/dialogs';
import { goTo } from '../shell/location';
import { MODIFIER } from '../shell/shortcuts';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Loaded } from '../ui/states';
import { toastFailure } from '../ui/toasts';
import { choose } from './settings';

export function Welcome() {
  const examples = useQuery({ queryKey: ['examples'], queryFn: () => workbench('GET /api/studio/examples') });
  const need = useNeed('deploy');
  const copy = useMutation({
    mutationFn: (name: string) => workbench('POST /api/studio/examples', { name }),
    onSuccess({ open, steps }) {
      choose(open, { steps, panel: 'Preview', outcome: 'Table' });
      goTo('develop', open);
    },
    onError: toastFailure,
  });
  return (
    <div className="scroll">
      <div className="page stack">
        <header className="stack welcome">
          <h1>Write a function once. Call it anywhere.</h1>
          <p className="muted">
            Build streaming queries, pipelines and SQL around your own TypeScript. See what each step does to your data,
            then deploy it without a restart.
          </p>
          <div className="row">
            <Button look="primary" icon={FilePlus} onClick={() => openDialog('new-file')} {...need}>
              New app or pipeline
            </Button>
            <Button icon={Plus} onClick={() => openDialog('new-function')} {...need}>
              New function
            </Button>
            <Button icon={Database} onClick={() => goTo('sql')}>
              SQL console
            </Button>
            <span className="push muted small">
              <kbd>{MODIFIER} K</kbd> goes to anything
            </span>
          </div>
        </header>
        <section className="stack" hidden={need.disabled}>
          <div>
            <h2>Start from an example</h2>
            <p className="muted">
              Each is copied into your project, and previewed on its sample data. No file is overwritten.
            </p>
          </div>
          <Loaded query={examples}>
            {(list) => (
              <ul className="examples">
                {list.map(({ name, title, description, languages }) => (
                  <li key={name}>
                    <button
                      type="button"
                      className="card"
                      aria-busy={copy.isPending && copy.variables === name}
                      onClick={() => copy.isPending || copy.mutate(name)}
                    >
                      <strong>{title}</strong>
                      <span className="muted">{description}</span>
                      <span className="row">
                        {languages.map((language) => (
                          <Badge key={language}>{LANGUAGES[language].title}</Badge>
                        ))}
                      </span>
                    </button>
                  </li>
                ))}
              </ul>
            )}
          </Loaded>
        </section>
      </div>
    </div>
  );
}
