import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface SplitProps {
  /** Names the divider, and the place where its position is remembered. */
  readonly label: string;
  readonly orientation: 'horizontal' | 'vertical';
  /** The first part's share at first, in percent. */
  readonly share: number;
  readonly children: readonly [ReactNode, ReactNode];
}

/** Two parts with a divider that the mouse or the arrow keys move. */
export function Split({ label, orientation, share, children: [first, second] }: SplitProps) {
  const id = label.replaceAll(' ', '-');
  const remembered = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group className="panes" orientation={orientation} {...remembered}>
      <Panel id={`${id}-first`} defaultSize={`${share}%`} minSize="12%">
        {first}
      </Panel>
      <Separator className="divider" aria-label={label} />
      <Panel id={`${id}-second`} minSize="12%">
        {second}
      </Panel>
    </Group>
  );
}
