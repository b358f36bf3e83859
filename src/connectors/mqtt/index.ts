import { sink, source } from '../../sdk/index.js';
import { checkSinkOptions, checkSourceOptions, SINK_OPTIONS, SOURCE_OPTIONS } from './options.js';
import type { Position, Subscriber } from './subscriber.js';

export const mqttSource = source<typeof SOURCE_OPTIONS, Subscriber, Position>({
  name: 'mqtt',
  description: 'Subscribes to MQTT topics in a lasting session, and acknowledges each message once it is safe.',
  options: SOURCE_OPTIONS,
  mapping: 'json',
  check: checkSourceOptions,
  open: async (ctx) => (await import('./subscriber.js')).Subscriber.open(ctx),
  run: (ctx) => ctx.state.run(ctx),
  close: (subscriber) => subscriber.close(),
});

export const mqttSink = sink({
  name: 'mqtt',
  description: 'Publishes each event to an MQTT topic, and waits until the broker has it.',
  options: SINK_OPTIONS,
  // What a broker has not acknowledged is sent again in any case.
  ignores: ['clean.session'],
  varying: { topic: String, 'quality.of.service': String, 'message.retain': String },
  check: checkSinkOptions,
  open: async ({ options }) => (await import('./connection.js')).Connection.open(options, { clean: true }),
  send: async (ctx, messages) => (await import('./publish.js')).publish(ctx, messages),
  close: (connection) => connection.close(),
});
