import { Content, List, Root, Trigger } from '@radix-ui/react-tabs';
import type { ReactNode } from 'react';

export interface Tab {
  readonly name: string;
  readonly badge?: ReactNode;
  readonly content: ReactNode;
}

interface TabsProps {
  readonly label: string;
  readonly tabs: readonly Tab[];
  /** The first tab stands in for one that is not there. */
  readonly value: string;
  readonly onChange: (name: string) => void;
}

export function Tabs({ label, tabs, value, onChange }: TabsProps) {
  const shown = tabs.find(({ name }) => name === value) ?? tabs[0];
  // A tab's value becomes part of an element's id, which cannot hold a space.
  return (
    <Root
      className="pane"
      value={shown && encodeURIComponent(shown.name)}
      onValueChange={(id) => onChange(decodeURIComponent(id))}
    >
      <div className="bar">
        <List className="tab-list" aria-label={label}>
          {tabs.map(({ name, badge }) => (
            <Trigger key={name} className="tab" value={encodeURIComponent(name)}>
              {name}
              {badge}
            </Trigger>
          ))}
        </List>
      </div>
      {shown && (
        <Content key={shown.name} className="pane" value={encodeURIComponent(shown.name)} tabIndex={-1}>
          {shown.content}
        </Content>
      )}
    </Root>
  );
}
