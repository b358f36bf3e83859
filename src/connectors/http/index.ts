import { ArgumentError, type Definition, sink, source } from '../../sdk/index.js';
import { checkGuard, checkUrl, headersOf, SINK_OPTIONS, SOURCE_OPTIONS, safeInHeaders, safeInUrl } from './options.js';

const httpSource = source({
  name: 'http',
  description: 'Takes POST requests, and answers each once it is stored.',
  options: SOURCE_OPTIONS,
  ignores: ['worker.count', 'socket.idle.timeout', 'trace.log.enabled', 'server.bootstrap.configurations'],
  mapping: 'json',
  check(options) {
    const url = options['receiver.url'];
    if (url !== undefined) checkUrl('receiver.url', url, 'http');
    checkGuard(options, /^https:/i.test(url ?? ''));
  },
  open: async (ctx) => (await import('./receiver.js')).Receiver.open(ctx),
  run: (ctx) => ctx.state.run(ctx),
  close: (receiver) => receiver.close(),
});

const httpSink = sink({
  name: 'http',
  description: 'Sends a request for each event, in order.',
  options: SINK_OPTIONS,
  ignores: [
    'chunk.disabled',
    'client.bootstrap.configurations',
    'max.pool.active.connections',
    'min.pool.idle.connections',
    'max.pool.idle.connections',
    'executor.service.threads',
    'min.evictable.idle.time',
    'time.between.eviction.runs',
    'max.wait.time',
    'test.on.borrow',
    'test.while.idle',
  ],
  varying: { 'publisher.url': safeInUrl, headers: safeInHeaders },
  check(options) {
    checkUrl('publisher.url', options['publisher.url'], 'http');
    headersOf(options);
    if ((options['batch.size'] ?? 1) < 1) throw new ArgumentError('batch.size', 'must be 1 or more');
  },
  open: async (ctx) => new (await import('./publisher.js')).Publisher(ctx),
  send: (ctx, messages) => ctx.state.send(ctx, messages),
  close: (publisher) => publisher.close(),
});

export const httpTransports: Definition[] = [httpSource, httpSink];
