import { ArgumentError, type Definition, sink, source } from '../../sdk/index.js';
import type { Appender } from './appender.js';
import type { FilePosition } from './follower.js';
import { isTailing, SINK_OPTIONS, SOURCE_OPTIONS } from './options.js';
import { pathOf, safeName } from './paths.js';

const fileSource = source<typeof SOURCE_OPTIONS, undefined, FilePosition>({
  name: 'file',
  description: 'Reads a file or the files of a folder, and follows them as they grow and rotate.',
  options: SOURCE_OPTIONS,
  ignores: ['timeout', 'file.read.wait.timeout'],
  mapping: 'json',
  check(options) {
    const { 'action.after.process': action = 'keep', 'move.after.process': target, mode = 'line' } = options;
    if ((options['file.uri'] === undefined) === (options['dir.uri'] === undefined))
      throw new ArgumentError('file.uri', 'or dir.uri must be given, and not both');
    pathOf(options['file.uri'] ?? options['dir.uri'] ?? '');
    if (options.tailing && mode !== 'line') throw new ArgumentError('tailing', "needs mode='line'");
    if (isTailing(options) && (action === 'move' || action === 'delete'))
      throw new ArgumentError('action.after.process', "needs tailing='false', as a file that is tailed has no end");
    if (action === 'move' && target === undefined) throw new ArgumentError('move.after.process', 'must name a folder');
    if (new TextDecoder(options.encoding).encoding.startsWith('utf-16') && mode === 'line')
      throw new ArgumentError('encoding', "can be UTF-16 only with mode='text.full'");
    new RegExp(options['file.name.pattern'] ?? '');
  },
  run: async (ctx) => (await import('./follower.js')).follow(ctx),
  commit: async ({ options }, position) => (await import('./finished.js')).clearAway(options, position),
});

const fileSink = sink({
  name: 'file',
  description: 'Appends each event to a file, which it can rotate.',
  options: SINK_OPTIONS,
  varying: { 'file.uri': safeName },
  writesHeading: true,
  check(options) {
    pathOf(options['file.uri']);
    for (const limit of ['rotate.size', 'rotate.interval'] as const) {
      if ((options[limit] ?? 1) < 1) throw new ArgumentError(limit, 'must be 1 or more');
      if (options[limit] && options.append === false) throw new ArgumentError(limit, "needs append='true'");
    }
  },
  open: async ({ options }): Promise<Appender> => new (await import('./appender.js')).Appender(options),
  send: (ctx, messages) => ctx.state.send(ctx, messages),
  flush: ({ state }) => state.flush(),
  close: (appender) => appender.close(),
});

export const fileTransports: Definition[] = [fileSource, fileSink];
