import { Command } from 'cmdk';
import type { LucideIcon } from 'lucide-react';

export interface Choice {
  readonly group: string;
  readonly name: string;
  readonly detail?: string;
  readonly icon?: LucideIcon;
  readonly pick: () => void;
}

/** A match in the name counts for more than one in the detail. */
function score(_value: string, search: string, [name = '', detail = '']: string[] = []): number {
  const wanted = search.trim().toLowerCase();
  if (name.toLowerCase().startsWith(wanted)) return 1;
  if (name.toLowerCase().includes(wanted)) return 0.6;
  return detail.toLowerCase().includes(wanted) ? 0.2 : 0;
}

/** A list that narrows as one types. The arrow keys move in it, and Enter picks. */
export function Picker({ label, choices }: { label: string; choices: readonly Choice[] }) {
  const groups = [...new Set(choices.map(({ group }) => group))];
  return (
    <Command className="picker" label={label} filter={score} loop>
      <Command.Input className="input" placeholder={label} />
      <Command.List>
        <Command.Empty>Nothing matches.</Command.Empty>
        {groups.map((group) => (
          <Command.Group key={group} heading={<span className="eyebrow">{group}</span>}>
            {choices
              .filter((choice) => choice.group === group)
              .map(({ name, detail = '', icon: Icon, pick }) => (
                <Command.Item
                  key={name}
                  className="item"
                  value={`${group} ${name}`}
                  keywords={[name, detail]}
                  onSelect={pick}
                >
                  {Icon && <Icon />}
                  <span className="clip">{name}</span>
                  <span className="clip muted small">{detail}</span>
                </Command.Item>
              ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}
