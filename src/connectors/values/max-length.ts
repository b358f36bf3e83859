import { ValueError } from '../../sdk/index.js';

/** The option of every text format that sets a lower limit than `MAX_RECORD_LENGTH`. */
export const LENGTH_OPTION = { 'max-length?': 'int' } as const;

interface LengthOptions {
  readonly 'max-length'?: number | undefined;
}

export function overMaxLength(length: number, most: number): string {
  return `the record has ${length} characters, and max-length is ${most}`;
}

/** The same parser, but it throws for a record that is longer than the option allows. */
export function withinMaxLength<Row>(options: LengthOptions, parse: (text: string) => Row): (text: string) => Row {
  const most = options['max-length'];
  if (most === undefined) return parse;
  return (text) => {
    if (text.length > most) throw new ValueError(overMaxLength(text.length, most));
    return parse(text);
  };
}
