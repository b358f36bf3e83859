import './functions.css';
import { useQuery } from '@tanstack/react-query';
import { FlaskConical, Play } from 'lucide-react';
import { useState } from 'react';
import { PROJECT } from '../api/queries';
import { workbench } from '../api/routes';
import type { TestReport } from '../api/types';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Scroll } from '../ui/Scroll';
import { Empty, Loading, Notice, TONE_ICONS } from '../ui/states';

const TONES = { passed: 'good', noted: 'warning', failed: 'bad' } as const;

const failuresFirst = (a: TestReport, b: TestReport) => Number(b.status === 'failed') - Number(a.status === 'failed');

function Report({ subject, status, checks }: TestReport) {
  const Icon = TONE_ICONS[TONES[status]];
  const passed = checks.filter((check) => check.status === 'passed');
  return (
    <li className="report">
      <Icon className={`tone-${TONES[status]}`} aria-label={status} />
      <div className="stack tight">
        <code>{subject}</code>
        {passed.length > 0 && <p className="muted small">Passed: {passed.map(({ name }) => name).join(', ')}</p>}
        {[...checks.filter((check) => check.status !== 'passed').entries()].map(([index, check]) => (
          <details key={index} className={`check ${check.status}`} open={check.status === 'failed'}>
            <summary className={`tone-${TONES[check.status]}`}>{check.name}</summary>
            <pre>{check.details.join('\n')}</pre>
          </details>
        ))}
      </div>
    </li>
  );
}

/**
 * Runs the tests that have `word` in their name or file, or else all. Tests really call the functions, so the first
 * run is asked for. From then on they run again whenever a file is saved.
 */
export function TestPanel({ word }: { word?: string }) {
  const [isWatching, setWatching] = useState(false);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [PROJECT, 'tests', word],
    queryFn: ({ signal }) => workbench('POST /api/studio/test', { words: word ? [word] : [] }, signal),
    enabled: isWatching,
    gcTime: 0,
  });
  const failed = data?.filter(({ status }) => status === 'failed').length ?? 0;
  const passed = (data?.length ?? 0) - failed;
  return (
    <div className="pane">
      <div className="bar">
        <Button icon={Play} busy={isFetching} onClick={() => (isWatching ? refetch() : setWatching(true))}>
          Run tests
        </Button>
        <span className="row" role="status">
          {!error && failed > 0 && <Badge tone="bad">{failed} failed</Badge>}
          {!error && passed > 0 && <Badge tone="good">{passed} passed</Badge>}
        </span>
        {isWatching && <span className="push muted small">Runs again on each save</span>}
      </div>
      {error ? (
        <Notice tone="bad">
          <pre>{error.message}</pre>
        </Notice>
      ) : data?.length ? (
        <Scroll label="Test results" className="reports">
          <ul>
            {[...data.toSorted(failuresFirst).entries()].map(([index, report]) => (
              <Report key={index} {...report} />
            ))}
          </ul>
        </Scroll>
      ) : isFetching ? (
        <Loading>Testing…</Loading>
      ) : (
        <Empty icon={FlaskConical} title={data ? 'There is nothing to test' : 'Not tested yet'}>
          The saved code is tried on its examples, on edge values and against the laws of its kind. A failure comes with
          the smallest input that shows it.
        </Empty>
      )}
    </div>
  );
}
