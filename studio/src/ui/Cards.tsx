import { useId } from 'react';

interface CardsProps<Value> {
  readonly label: string;
  readonly options: readonly { readonly value: Value; readonly title: string; readonly summary: string }[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

/** Radio buttons, for choices that need a line of explanation each. */
export function Cards<Value extends string>({ label, options, value, onChange }: CardsProps<Value>) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="choice-cards">
        {options.map((option) => (
          <label key={option.value} className="choice">
            <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
            <strong>{option.title}</strong>
            <span className="muted small">{option.summary}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
