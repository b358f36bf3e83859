import { ArgumentError, type OptionsOf } from '../../sdk/index.js';

const CONNECTION_OPTIONS = {
  url: 'string',
  topic: 'string',
  'username?': 'string',
  'password?': 'string',
  'client.id?': 'string',
  'keep.alive?': 'int',
  'connection.timeout?': 'int',
  'tls.ca.file?': 'string',
  'tls.cert.file?': 'string',
  'tls.key.file?': 'string',
} as const;

export const SOURCE_OPTIONS = {
  ...CONNECTION_OPTIONS,
  'quality.of.service?': ['0', '1', '2'],
  'clean.session?': 'bool',
} as const;

export const SINK_OPTIONS = {
  ...CONNECTION_OPTIONS,
  'quality.of.service?': 'string',
  'message.retain?': 'string',
} as const;

export type ConnectionOptions = OptionsOf<typeof CONNECTION_OPTIONS>;
export type SourceOptions = OptionsOf<typeof SOURCE_OPTIONS>;
export type SinkOptions = OptionsOf<typeof SINK_OPTIONS>;
export type Qos = 0 | 1 | 2;

const LONGEST_TOPIC = 65_535;
/** A broker hangs up on a topic with one of these in it. */
const FORBIDDEN = /[\p{Control}\p{Noncharacter_Code_Point}]/u;

function checkConnection(options: ConnectionOptions): void {
  const protocol = URL.parse(options.url)?.protocol ?? '';
  if (!/^(tcp|ssl|mqtts?|wss?):$/.test(protocol))
    throw new ArgumentError('url', 'must look like tcp://host:1883, or start with ssl://, ws:// or wss://');
  const tls = Object.keys(options).find((name) => name.startsWith('tls.'));
  if (tls && !/^(ssl|mqtts|wss):$/.test(protocol))
    throw new ArgumentError(tls, 'needs a url that starts with ssl:// or wss://');
  const keepAlive = options['keep.alive'] ?? 0;
  if (keepAlive < 0 || keepAlive > 65_535) throw new ArgumentError('keep.alive', 'must be 0 to 65535 seconds');
}

export function filtersOf({ topic }: SourceOptions): string[] {
  return topic.split(',').flatMap((filter) => filter.trim() || []);
}

export function checkSourceOptions(options: SourceOptions): void {
  checkConnection(options);
  const filters = filtersOf(options);
  if (filters.length === 0 || filters.some((filter) => FORBIDDEN.test(filter) || /[^/][+#]|\+[^/]|#./.test(filter)))
    throw new ArgumentError('topic', 'must list topics, in which "+" is a whole level and "#" the whole last one');
}

/** Options with `{{attribute}}` in them are checked for each event. */
export function checkSinkOptions(options: SinkOptions): void {
  checkConnection(options);
  const fixed = Object.entries(options).filter(([name, value]) => name === 'topic' || !String(value).includes('{{'));
  publicationOf(Object.fromEntries(fixed) as SinkOptions);
}

export function publicationOf(options: SinkOptions): { topic: string; qos: Qos; retain: boolean } {
  const { topic, 'quality.of.service': qos = '1', 'message.retain': retain = 'false' } = options;
  if (topic === '' || /[+#]/.test(topic) || FORBIDDEN.test(topic) || Buffer.byteLength(topic) > LONGEST_TOPIC)
    throw new ArgumentError('topic', `must be 1 to ${LONGEST_TOPIC} bytes long, with no "+", "#" or control character`);
  if (!/^[012]$/.test(qos)) throw new ArgumentError('quality.of.service', 'must be 0, 1 or 2');
  if (!/^(true|false)$/i.test(retain)) throw new ArgumentError('message.retain', 'must be true or false');
  return { topic, qos: Number(qos) as Qos, retain: retain.toLowerCase() === 'true' };
}

export function matches(filter: string, topic: string): boolean {
  const wanted = filter.replace(/^\$(share\/[^/]+|queue)\//, '').split('/');
  const levels = topic.split('/');
  const isOpen = wanted.at(-1) === '#';
  if (isOpen) wanted.pop();
  if (isOpen ? levels.length < wanted.length : levels.length !== wanted.length) return false;
  return wanted.every((level, index) => level === '+' || level === levels[index]);
}
