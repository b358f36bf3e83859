import type { OptionsOf } from '../../sdk/index.js';

export const SOURCE_OPTIONS = {
  'file.uri?': 'string',
  'dir.uri?': 'string',
  'file.name.pattern?': 'string',
  'mode?': ['line', 'text.full', 'binary.full'],
  'tailing?': 'bool',
  'encoding?': 'string',
  'header.present?': 'bool',
  'header.line.count?': 'int',
  'action.after.process?': ['keep', 'none', 'delete', 'move'],
  'move.after.process?': 'string',
  'action.after.failure?': ['keep', 'none'],
  'file.polling.interval?': 'int',
  'dir.polling.interval?': 'int',
} as const;

export const SINK_OPTIONS = {
  'file.uri': 'string',
  'append?': 'bool',
  'add.line.separator?': 'bool',
  'rotate.size?': 'int',
  'rotate.interval?': 'int',
} as const;

export type SourceOptions = OptionsOf<typeof SOURCE_OPTIONS>;
export type SinkOptions = OptionsOf<typeof SINK_OPTIONS>;

export function isTailing({ tailing, mode = 'line' }: SourceOptions): boolean {
  return tailing ?? mode === 'line';
}
