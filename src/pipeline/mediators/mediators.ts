import { failureAt } from '../../engine/failure.js';
import { Problems } from '../../plan/problems.js';
import { describeValue } from '../../sdk/index.js';
import type { Mediators, MediatorsOptions, Properties } from './api.js';
import { Message, textOf } from './message.js';
import { MediatorError, readSequence } from './sequence.js';

export function loadMediators(text: string, { file = 'mediators' }: MediatorsOptions): Mediators {
  if (typeof text !== 'string') throw new TypeError(`mediators takes XML text, not ${describeValue(text)}`);
  const source = { name: file, text };
  const mediate = new Problems(source).conclude(() => readSequence(text));

  function run<T>(payload: unknown, properties: Properties | undefined, finish: (message: Message) => T): T {
    try {
      const message = new Message(payload);
      for (const [name, value] of Object.entries(properties ?? {}))
        message.set({ scope: 'default', name }, String(value));
      mediate(message);
      return finish(message);
    } catch (error) {
      throw failureAt(source, error, payload, error instanceof MediatorError ? error.mediator : undefined);
    }
  }

  return {
    apply: (payload, properties) => run(payload, properties, (message) => message.payload),
    run: (payload, properties) =>
      run(payload, properties, (message) => ({
        payload: message.payload,
        properties: Object.fromEntries(
          Array.from(message.properties('default'), ([name, value]) => [name, textOf(value)]),
        ),
      })),
  };
}
