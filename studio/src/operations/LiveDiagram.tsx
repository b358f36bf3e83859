import { useQuery } from '@tanstack/react-query';
import { Workflow } from 'lucide-react';
import { useState } from 'react';
import type { AppInfo } from '../api/types';
import { useFileSettings } from '../develop/settings';
import { Graph } from '../diagram/Graph';
import { previewTraffic, useLiveTraffic } from '../diagram/traffic';
import { useDiagram } from '../diagram/useDiagram';
import { EXTENSIONS } from '../files/languages';
import { Empty, Loaded, Loading } from '../ui/states';
import { textQuery } from './texts';

export function LiveDiagram({ app }: { app: AppInfo }) {
  return (
    <div className="pane canvas">
      <Loaded query={useQuery(textQuery(app.name, app.version))}>
        {(text) => <Drawn key={text} {...{ app, text }} />}
      </Loaded>
    </div>
  );
}

function Drawn({ app, text }: { app: AppInfo; text: string }) {
  const path = app.name + EXTENSIONS[app.language];
  const { diagram, error } = useDiagram({ path, text, variables: useFileSettings(path).variables });
  const traffic = useLiveTraffic(diagram, app.status) ?? previewTraffic(diagram);
  const [selected, setSelected] = useState<string>();
  if (!diagram && !error) return <Loading />;
  if (!diagram?.nodes.length) {
    return (
      <Empty icon={Workflow} title="This version cannot be drawn">
        {error?.message ?? diagram?.problems[0]?.message}
      </Empty>
    );
  }
  return <Graph direction="right" {...{ diagram, traffic, selected }} onSelect={({ id }) => setSelected(id)} />;
}
