import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Control, Json, Member } from '../api/types';
import { isRecord, textOf } from '../data/values';
import { Button, IconButton } from '../ui/Button';
import { Select, TextArea, TextField } from '../ui/Field';

interface ControlFieldProps {
  readonly label: string;
  readonly control: Control;
  readonly value: Json | undefined;
  readonly required?: boolean;
  readonly onChange: (value: Json) => void;
}

const itemsOf = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : []);

/** A form for any setting, built from the server's description of it. */
export function ControlField(props: ControlFieldProps) {
  const { control, label, value, onChange } = props;
  switch (control.kind) {
    case 'group':
      return <Members members={control.members} {...{ value, onChange }} />;
    case 'list':
      return (
        <Rows {...props} blank={null}>
          {(item, number, change) => (
            <ControlField label={`${label} ${number}`} control={control.item} value={item} onChange={change} />
          )}
        </Rows>
      );
    case 'pairs':
      return (
        <Rows {...props} blank={['', null]}>
          {(pair, number, change) => {
            const [key = '', item = null] = itemsOf(pair);
            return (
              <>
                <TextField
                  label={`${label} key ${number}`}
                  placeholder="name or /path"
                  value={textOf(key)}
                  onChange={(typed) => change([typed, item])}
                />
                <ControlField
                  label={`${label} value ${number}`}
                  control={control.value}
                  value={item}
                  onChange={(next) => change([key, next])}
                />
              </>
            );
          }}
        </Rows>
      );
    default:
      return <Single {...props} />;
  }
}

/** The controls give text. What a flag or a number was, it stays. */
function typed({ kind }: Control, text: string): Json {
  if (text === '') return null;
  if (kind === 'flag' && (text === 'true' || text === 'false')) return text === 'true';
  return kind === 'number' && String(Number(text)) === text ? Number(text) : text;
}

function Single({ label, control, value, required, onChange }: ControlFieldProps) {
  const text = textOf(value ?? '');
  const fallback = textOf(control.default ?? '');
  const shared = {
    label,
    required,
    hint: control.description,
    value: text,
    onChange: (next: string) => onChange(typed(control, next)),
  };
  const choices = control.kind === 'choice' ? control.choices : control.kind === 'flag' ? ['true', 'false'] : undefined;
  if (choices) {
    const unset = { value: '', label: fallback ? `${fallback} (default)` : required ? 'Choose…' : 'Not set' };
    return <Select {...shared} options={[unset, ...new Set([...choices, text].filter(Boolean))]} />;
  }
  // An input would drop the line breaks of a text that has any.
  if (label === 'text' || text.includes('\n')) return <TextArea {...shared} rows={5} />;
  return <TextField {...shared} placeholder={fallback} />;
}

export function Members({
  members,
  value,
  onChange,
}: { members: readonly Member[] } & Pick<ControlFieldProps, 'value' | 'onChange'>) {
  const values = (isRecord(value) ? value : {}) as Readonly<Record<string, Json>>;
  return (
    <div className="members">
      {members.map(({ name, control, required }) => (
        <ControlField
          key={name}
          label={name}
          {...{ control, required }}
          value={values[name]}
          onChange={(next) => onChange({ ...values, [name]: next })}
        />
      ))}
    </div>
  );
}

interface RowsProps extends ControlFieldProps {
  readonly blank: Json;
  readonly children: (item: Json, number: number, change: (item: Json) => void) => ReactNode;
}

function Rows({ label, control, value, required, blank, onChange, children }: RowsProps) {
  const given = itemsOf(value);
  const items = given.length === 0 && required ? [blank] : given;
  return (
    <fieldset className="field rows">
      <legend>{label}</legend>
      {control.description && <p className="muted small">{control.description}</p>}
      {[...items.entries()].map(([index, item]) => (
        <div key={index} className="row">
          {children(item, index + 1, (next) => onChange(items.with(index, next)))}
          <IconButton
            icon={X}
            label={`Remove ${label} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button
        look="quiet"
        icon={Plus}
        aria-label={`Add to ${label}`}
        onClick={({ currentTarget }) => {
          flushSync(() => onChange([...items, blank]));
          currentTarget.previousElementSibling?.querySelector<HTMLElement>('input, select, textarea')?.focus();
        }}
      >
        Add
      </Button>
    </fieldset>
  );
}
