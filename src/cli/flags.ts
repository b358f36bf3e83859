import { CommandError } from './exit.js';

export { duration, keyValues, type Labelled, labelled } from '../pipeline/files/flags.js';

/** In bytes. A kilobyte is 1,024. */
export function size(flag: string, text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) *([kmgt])(?:i?b)?$/i.exec(text) ?? [];
  const bytes = Math.round(Number(amount) * 1024 ** ('kmgt'.indexOf(unit.toLowerCase()) + 1));
  if (!(bytes > 0)) throw new CommandError(`${flag} takes a size such as 64MB or 2GB, not "${text}"`);
  return bytes;
}

export function wholeNumber(flag: string, text: string, least = 1, most = Number.MAX_SAFE_INTEGER): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  const range = `from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ''}`;
  throw new CommandError(`${flag} takes a whole number ${range}, not "${text}"`);
}

/** Collects the values of a flag that may be given more than once. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
