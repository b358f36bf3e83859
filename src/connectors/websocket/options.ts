import type { OptionsOf } from '../../sdk/index.js';
import { CLIENT_OPTIONS, GUARD_OPTIONS } from '../http/options.js';

const COMMON = { 'sub.protocol?': 'string', 'idle.timeout?': ['-1'], 'max.body.size?': 'int' } as const;

export const DIALLING_OPTIONS = { url: 'string', ...COMMON, ...CLIENT_OPTIONS } as const;

export const LISTENING_OPTIONS = {
  'host?': 'string',
  port: 'int',
  'tls.enabled?': 'bool',
  'allowed.origins?': 'string',
  ...COMMON,
  ...GUARD_OPTIONS,
} as const;

export type DiallingOptions = OptionsOf<typeof DIALLING_OPTIONS>;
export type ListeningOptions = OptionsOf<typeof LISTENING_OPTIONS>;

export function listOf(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
