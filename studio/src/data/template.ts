import type { Field } from '../api/types';
import { isNumeric } from './values';

function blankOf(type: string): unknown {
  if (isNumeric(type)) return 0;
  if (type === 'bool') return false;
  if (type === 'timestamp') return new Date().toISOString();
  return type === 'string' ? '' : null;
}

/** A line of JSON with each field, to fill in. */
export function eventTemplate(fields: readonly Field[]): string {
  const members = fields.map(({ name, type }) => `${JSON.stringify(name)}: ${JSON.stringify(blankOf(type))}`);
  return `{${members.join(', ')}}\n`;
}
