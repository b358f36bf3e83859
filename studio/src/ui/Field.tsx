import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  readonly label: string;
  readonly hint?: ReactNode;
  /** Puts the label beside the control, as in a toolbar. */
  readonly inline?: boolean;
}

interface Valued {
  readonly value: string;
  readonly onChange: (value: string) => void;
}

type Control<Tag extends 'input' | 'select' | 'textarea'> = Labelled &
  Valued &
  Omit<ComponentProps<Tag>, keyof Valued | 'children'>;

type Render = (attributes: { id: string; 'aria-describedby': string | undefined }) => ReactNode;

function Field({ label, hint, inline, children }: Labelled & { children: Render }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={inline ? 'field inline' : 'field'}>
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, inline, onChange, className = 'code', ...rest }: Control<'input'>) {
  return (
    <Field {...{ label, hint, inline }}>
      {(attributes) => (
        <input
          className={`input ${className}`}
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
          {...attributes}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea({ label, hint, onChange, ...rest }: Control<'textarea'>) {
  return (
    <Field {...{ label, hint }}>
      {(attributes) => (
        <textarea
          className="input code"
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
          {...attributes}
          {...rest}
        />
      )}
    </Field>
  );
}

export type Option = string | { readonly value: string; readonly label: string };

export function Select({
  label,
  hint,
  inline,
  onChange,
  options,
  ...rest
}: Control<'select'> & { options: readonly Option[] }) {
  return (
    <Field {...{ label, hint, inline }}>
      {(attributes) => (
        <select className="input" onChange={(event) => onChange(event.target.value)} {...attributes} {...rest}>
          {options
            .map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
            .map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxesProps {
  readonly label: string;
  readonly options: readonly string[];
  readonly value: readonly string[];
  readonly onChange: (value: string[]) => void;
}

export function Checkboxes({ label, options, value, onChange }: CheckboxesProps) {
  const toggle = (option: string) =>
    onChange(value.includes(option) ? value.filter((other) => other !== option) : [...value, option]);
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="checkboxes">
        {options.map((option) => (
          <label key={option} className="row code">
            <input type="checkbox" checked={value.includes(option)} onChange={() => toggle(option)} />
            {option}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
