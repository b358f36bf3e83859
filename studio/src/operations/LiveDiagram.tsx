import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Workflow } from 'lucide-react';
import { useState } from 'react';
import { DEPLOYED } from '../api/queries';
import { workbench } from '../api/routes';
import type { AppInfo } from '../api/types';
import { Graph } from '../diagram/Graph';
import { previewTraffic, useLiveTraffic } from '../diagram/traffic';
import { Empty, Loaded } from '../ui/states';

export function LiveDiagram({ app: { name, version, status } }: { app: AppInfo }) {
  const query = useQuery({
    queryKey: [DEPLOYED, 'diagram', name, version],
    queryFn: () => workbench('GET /api/studio/deployed', { name }),
    placeholderData: keepPreviousData,
  });
  const traffic = useLiveTraffic(query.data, status) ?? previewTraffic(query.data);
  const [selected, setSelected] = useState<string>();
  return (
    <div className="pane canvas">
      <Loaded query={query}>
        {(diagram) =>
          diagram.nodes.length > 0 ? (
            <Graph direction="right" {...{ diagram, traffic, selected }} onSelect={({ id }) => setSelected(id)} />
          ) : (
            <Empty icon={Workflow} title="This version cannot be drawn">
              {diagram.problems[0]?.message}
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
