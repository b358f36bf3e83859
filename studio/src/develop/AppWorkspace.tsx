import type { EditorView } from '@codemirror/view';
import { useQuery } from '@tanstack/react-query';
import { RadioTower } from 'lucide-react';
import { type ReactNode, type RefObject, useState } from 'react';
import { appsQuery } from '../api/queries';
import type { DiagramNode, Draft, Language } from '../api/types';
import { Canvas } from '../canvas/Canvas';
import { previewTraffic, useLiveTraffic } from '../diagram/traffic';
import { useDiagram } from '../diagram/useDiagram';
import { reveal } from '../editor/commands';
import { LivePanel } from '../operations/LivePanel';
import { StateBadge } from '../operations/StateBadge';
import { PreviewPanel } from '../preview/PreviewPanel';
import { usePreview } from '../preview/usePreview';
import { Split } from '../ui/Split';
import { Empty } from '../ui/states';
import type { Tab } from '../ui/Tabs';
import { useSettled } from '../ui/useSettled';
import { useAppName, useFileSettings } from './settings';

/** The diagram and the preview wait for a longer pause in typing than the checks do. */
const PAUSE_MS = 300;

interface AppWorkspaceProps {
  readonly draft: Draft;
  readonly language: Language;
  readonly view: RefObject<EditorView | null>;
  readonly editor: ReactNode;
  readonly panels: (...tabs: Tab[]) => ReactNode;
}

/** An app or a pipeline: its text and its diagram, over what a preview or a deployment makes of it. */
export function AppWorkspace({ draft, language, view, editor, panels }: AppWorkspaceProps) {
  const { steps, panel = 'Preview' } = useFileSettings(draft.path);
  const [selected, setSelected] = useState<string>();
  const settled = { ...draft, text: useSettled(draft.text, view.current?.hasFocus ? PAUSE_MS : 0) };
  const state = useDiagram({ ...settled, isPreviewed: steps !== undefined });
  const preview = usePreview(settled, steps);
  const appName = useAppName(draft.path);
  const app = useQuery(appsQuery).data?.find(({ name }) => name === appName);
  const live = useLiveTraffic(state.diagram, app?.status);
  const isLive = live !== undefined && !(steps && panel === 'Preview');
  const traffic = isLive ? live : previewTraffic(state.diagram, preview.data);

  function select({ id, span }: DiagramNode): void {
    setSelected(id);
    if (span && view.current && !state.isOutdated) reveal(view.current, span);
  }

  const notDeployed = (
    <Empty icon={RadioTower} title="Not deployed">
      Once it is deployed, its events show here as they happen, and the diagram shows their rates.
    </Empty>
  );
  const caption = isLive ? 'Live rates' : preview.data ? 'Preview counts' : '';
  return (
    <Split label="Height of the text and the diagram" orientation="vertical" share={57}>
      <Split label="Width of the text" orientation="horizontal" share={54}>
        {editor}
        <Canvas
          {...{ draft, language, view, state, traffic, caption, selected }}
          onSelect={select}
          onAdd={setSelected}
        />
      </Split>
      {panels(
        {
          name: 'Preview',
          content: (
            <PreviewPanel
              draft={settled}
              diagram={state.diagram}
              {...{ language, preview, selected }}
              onSelect={setSelected}
            />
          ),
        },
        {
          name: 'Live',
          badge: app && <StateBadge state={app.status.state} />,
          content: app ? <LivePanel app={app} /> : notDeployed,
        },
      )}
    </Split>
  );
}
