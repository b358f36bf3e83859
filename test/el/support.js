import { expression } from 'millrace';

// The host's zone is read once, when a date first needs it.
process.env.TZ = 'UTC';

/** The record that the manual and the functions' examples read. */
export const SAMPLE = {
  ship: 'Tern',
  tons: 12.5,
  zip: '00420',
  cargo: null,
  crew: [
    { name: 'Ida', age: 41 },
    { name: 'Bo', age: 29 },
  ],
};
export const HEADER = {
  attributes: { topic: 'ships' },
  fieldAttributes: { '/crew[0]/age': { unit: 'years' } },
  field: '/crew[0]/age',
};

export async function evaluate(text, record = SAMPLE, options = {}) {
  return (await expression(text, options)).evaluate(record, record === SAMPLE ? HEADER : undefined);
}

export const field = (name) => `record:value('/${name}')`;
