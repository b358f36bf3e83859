import { once } from 'node:events';
import { type Definition, type SourceContext, sink, source, UnavailableError } from '../sdk/index.js';

type Subscriber = Pick<SourceContext, 'app' | 'deliver' | 'drain' | 'signal'>;

/** The running sources of this process, by topic. */
const topics = new Map<string, Set<Subscriber>>();

const common = { name: 'inMemory', options: { topic: 'string' }, mapping: 'passThrough' } as const;

export const inMemoryTransports: Definition[] = [
  source({
    ...common,
    description: 'Takes what the inMemory sinks of this process publish to a topic.',
    async run(ctx) {
      const { topic } = ctx.options;
      const subscribers = topics.get(topic) ?? new Set();
      topics.set(topic, subscribers.add(ctx));
      await once(ctx.signal, 'abort');
      subscribers.delete(ctx);
      if (subscribers.size === 0) topics.delete(topic);
    },
  }),
  sink({
    ...common,
    description: 'Publishes each event to the inMemory sources of this process that have its topic.',
    varying: { topic: String },
    async send(ctx, messages) {
      const reached = new Set<Subscriber>();
      for (const message of messages) {
        const { payload, options, time } = message;
        const subscribers = [...(topics.get(options.topic) ?? [])].filter(({ signal }) => !signal.aborted);
        if (subscribers.length === 0) throw new UnavailableError(`no source listens to the topic ${options.topic}`);
        for (const subscriber of subscribers) {
          subscriber.deliver({ payload, timestamp: time });
          reached.add(subscriber);
        }
        ctx.accept(message);
      }
      // A source of the same app may be waiting for this very sink.
      const others = [...reached].filter(({ app }) => app !== ctx.app);
      await Promise.allSettled(others.map((subscriber) => subscriber.drain()));
    },
  }),
];
