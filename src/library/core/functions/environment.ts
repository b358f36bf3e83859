import { scalar } from '../../../sdk/index.js';

const eventTimestamp = scalar({
  name: 'eventTimestamp',
  description: "The event's timestamp, in epoch milliseconds.",
  params: { time: 'supplied eventTime' },
  returns: 'long',
  call: (time) => time,
});

const currentTimeMillis = scalar({
  name: 'currentTimeMillis',
  description: "The time on the app's clock, in epoch milliseconds.",
  params: { now: 'supplied now' },
  returns: 'long',
  call: (now) => now,
});

const uuid = scalar({
  name: 'UUID',
  description: 'A new random UUID.',
  returns: 'string',
  params: {},
  deterministic: false,
  call: () => crypto.randomUUID(),
});

export const environmentFunctions = [eventTimestamp, currentTimeMillis, uuid];
