import { ArgumentError, declareOptions, type OptionSpecs, type OptionsOf, readOptions } from '../../sdk/index.js';

export const SOURCE_OPTIONS = {
  'bootstrap.servers': 'string',
  'topic.list': 'string',
  'group.id': 'string',
  'partition.no.list?': 'string',
  'enable.offsets.commit?': 'bool',
  'seq.enabled?': ['false'],
  'optional.configuration?': 'string',
} as const;

export const SINK_OPTIONS = {
  'bootstrap.servers': 'string',
  topic: 'string',
  'key?': 'string',
  'partition.no?': 'string',
  'optional.configuration?': 'string',
} as const;

// What `optional.configuration` may hold, under the names of Kafka's own client.
const CLIENT = {
  'client.id?': 'string',
  'request.timeout.ms?': 'int',
  'security.protocol?': ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'],
  'sasl.mechanism?': ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'],
  'sasl.jaas.config?': 'string',
  'ssl.truststore.location?': 'string',
  'ssl.truststore.type?': ['PEM'],
  'ssl.keystore.location?': 'string',
  'ssl.keystore.type?': ['PEM', 'PKCS12'],
  'ssl.keystore.password?': 'string',
  'ssl.key.password?': 'string',
  'ssl.endpoint.identification.algorithm?': ['https', ''],
} as const;

const CONSUMER = {
  ...CLIENT,
  'auto.offset.reset?': ['earliest', 'latest', 'none'],
  'isolation.level?': ['read_uncommitted', 'read_committed'],
  'session.timeout.ms?': 'int',
  'heartbeat.interval.ms?': 'int',
} as const;

const PRODUCER = {
  ...CLIENT,
  'acks?': ['all', '-1', '1', '0'],
  'compression.type?': ['none', 'gzip', 'snappy', 'lz4', 'zstd'],
  'enable.idempotence?': 'bool',
} as const;

/** Settings that only size buffers or pace requests, and so cannot change a result. */
const TUNING =
  /^(retries|producer\.type|batch\.size|buffer\.memory|enable\.auto\.commit|max\.(poll\.\w+|request\.size|in\.flight[\w.]+)|[\w.]*(fetch|buffer|backoff|linger|idle|interval|max\.age|max\.block|delivery\.timeout)\.?[\w.]*\.(ms|bytes)|linger\.ms)$/;

export const TOPIC_NAME = /^[\w.-]{1,249}$/;

export interface Cluster<Config extends OptionsOf<typeof CLIENT> = OptionsOf<typeof CLIENT>> {
  readonly servers: readonly string[];
  readonly config: Config;
  readonly login: { readonly username: string; readonly password: string } | undefined;
}

export interface SourceSettings extends Cluster<OptionsOf<typeof CONSUMER>> {
  readonly topics: readonly string[];
  readonly group: string;
  /** If given, these partitions of each topic are read, whatever the rest of the group does. */
  readonly partitions: readonly number[] | undefined;
  readonly commits: boolean;
}

export type SinkSettings = Cluster<OptionsOf<typeof PRODUCER>>;

function listIn(option: string, text: string, form: RegExp, expected: string): string[] {
  const items = text.split(',').flatMap((item) => item.trim() || []);
  if (items.length > 0 && items.every((item) => form.test(item))) return [...new Set(items)];
  throw new ArgumentError(option, `must list ${expected}, with commas between`);
}

export function readSourceOptions(options: OptionsOf<typeof SOURCE_OPTIONS>): SourceSettings {
  const partitions = options['partition.no.list'];
  return {
    ...readCluster(options, CONSUMER),
    topics: listIn('topic.list', options['topic.list'], TOPIC_NAME, "topics' names"),
    group: options['group.id'],
    partitions:
      partitions === undefined ? undefined : listIn('partition.no.list', partitions, /^\d+$/, 'numbers').map(Number),
    commits: options['enable.offsets.commit'] ?? true,
  };
}

export function readSinkOptions(options: OptionsOf<typeof SINK_OPTIONS>): SinkSettings {
  const fits = (text: string, form: RegExp): boolean => text.includes('{{') || form.test(text);
  if (!fits(options.topic, TOPIC_NAME))
    throw new ArgumentError('topic', 'may hold only letters, digits, ".", "_" and "-"');
  if (!fits(options['partition.no'] ?? '0', /^\d+$/)) throw new ArgumentError('partition.no', 'must be a number');
  const settings = readCluster(options, PRODUCER);
  const { acks, 'enable.idempotence': idempotent } = settings.config;
  if (idempotent && (acks === '0' || acks === '1')) throw new ArgumentError('enable.idempotence', 'needs acks:all');
  return settings;
}

/** No message repeats a text of the configuration, as it may hold a password. */
function readCluster<const Specs extends typeof CLIENT>(
  options: { readonly 'bootstrap.servers': string; readonly 'optional.configuration'?: string | undefined },
  specs: Specs & OptionSpecs,
): Cluster<OptionsOf<typeof CLIENT> & OptionsOf<Specs>> {
  const known = declareOptions(specs);
  // A comma within double quotes belongs to a value, such as a password in a JAAS text.
  const entries = (options['optional.configuration']?.match(/(?:"(?:[^"\\]|\\.)*"|[^,])+/g) ?? [])
    .filter((entry) => entry.trim() !== '')
    .map((entry): [string, string] => {
      const [, key, value = ''] = /^\s*([a-z][a-z\d.]*)\s*:(.*)$/s.exec(entry) ?? [];
      if (key) return [key, value.trim()];
      throw new ArgumentError('optional.configuration', "must look like 'name:value,name:value'");
    })
    .filter(([key]) => known.some(({ name }) => name === key) || !TUNING.test(key));
  const config = readOptions(known, entries) as OptionsOf<typeof CLIENT> & OptionsOf<Specs>;
  const servers = listIn('bootstrap.servers', options['bootstrap.servers'], /^[^\s/@]+:\d+$/, 'host:port');
  return { servers, config, login: readLogin(config) };
}

function readLogin(config: OptionsOf<typeof CLIENT>): Cluster['login'] {
  const protocol = config['security.protocol'] ?? 'PLAINTEXT';
  const needs = (prefix: string, word: string): void => {
    const stray = Object.keys(config).find((key) => key.startsWith(prefix));
    if (stray && !protocol.includes(word))
      throw new ArgumentError(stray, `needs a security.protocol with ${word} in it`);
  };
  needs('ssl.', 'SSL');
  needs('sasl.', 'SASL');
  if (!protocol.startsWith('SASL')) return undefined;
  if (!config['sasl.mechanism']) throw new ArgumentError('sasl.mechanism', `must be given with ${protocol}`);
  const members = (config['sasl.jaas.config'] ?? '').matchAll(/(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]+))/g);
  const { username, password } = Object.fromEntries(
    Array.from(members, ([, name, quoted, bare]) => [name, quoted?.replace(/\\(.)/g, '$1') ?? bare]),
  );
  if (username !== undefined && password !== undefined) return { username, password };
  throw new ArgumentError('sasl.jaas.config', 'must give a username and a password, each in double quotes');
}
