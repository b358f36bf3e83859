import { scalar } from '../../sdk/index.js';
import { alsoNamed } from './family.js';

const present = (texts: readonly (string | null)[]) => texts.filter((text) => text !== null);

export const joining = [
  scalar({
    name: 'sql:concat',
    description: 'What || calls: two texts as one, or null if either is null.',
    params: { left: 'string', right: 'string' },
    returns: 'string',
    examples: [{ args: ['mill', 'race'], result: 'millrace' }],
    call: (left, right) => left + right,
  }),
  scalar({
    name: 'concat',
    description: 'Values as one text, without those that are null.',
    params: { '...values': 'string?' },
    returns: 'string',
    examples: [{ args: ['mill', null, 'race'], result: 'millrace' }],
    call: (...values) => values.reduce<string>((text, value) => text + (value ?? ''), ''),
  }),
  scalar({
    name: 'concat_ws',
    description: 'The values that are not null, with a separator between them. An array gives its elements.',
    params: { separator: 'string', '...values': 'any?' },
    returns: 'string',
    examples: [{ args: ['-', 'a', null, ['b', 'c']], result: 'a-b-c' }],
    call: (separator, ...values) => present(values.flat() as (string | null)[]).join(separator),
  }),
  ...alsoNamed(
    'array_to_string',
    scalar({
      name: 'array_join',
      description: 'The elements that are not null, with a separator between them.',
      params: { values: 'array<string>', separator: 'string' },
      returns: 'string',
      examples: [{ args: [['a', null, 'b'], '-'], result: 'a-b' }],
      call: (values, separator) => present(values).join(separator),
    }),
  ),
];
