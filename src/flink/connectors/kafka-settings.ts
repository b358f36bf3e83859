import path from 'node:path';
import { type Cluster, readSinkOptions, readSourceOptions } from '../../connectors/kafka/options.js';
import type { KafkaSink, KafkaSource } from '../job.js';
import { digest } from '../pack/cache.js';

/** What `trp:` can read of a record. */
export const KAFKA_PROPERTY = /^(topic|partition|offset|key|(record|event)\.timestamp|header\..+)$/;

/** Flink's connector holds Kafka's client under this name. */
const SECURITY = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security';
/** The longest that a broker allows by default. Output that is not committed within it is lost. */
const TRANSACTION_TIMEOUT = 15 * 60_000;

type Options = Readonly<Record<string, unknown>>;

export function kafkaSource(options: Options, describes: boolean): KafkaSource {
  const settings = readSourceOptions(options as Parameters<typeof readSourceOptions>[0]);
  const { topics, partitions, group, commits } = settings;
  const properties = {
    'auto.offset.reset': 'earliest',
    'partition.discovery.interval.ms': '30000',
    ...propertiesOf(settings),
    'group.id': group,
    'commit.offsets.on.checkpoint': String(commits),
  };
  return { type: 'Kafka', topics, partitions, describes, properties };
}

/** A job that is resumed must have the same ids for its transactions, and no other job may. */
export function kafkaSink(options: Options, job: string, sink: string): KafkaSink {
  const properties = {
    ...propertiesOf(readSinkOptions(options as Parameters<typeof readSinkOptions>[0])),
    acks: 'all',
    'enable.idempotence': 'true',
    'transaction.timeout.ms': String(TRANSACTION_TIMEOUT),
  };
  return { type: 'Kafka', transactions: `millrace-${digest([job, sink, options.topic])}`, properties };
}

function propertiesOf({ servers, config, login }: Cluster): Record<string, string> {
  const properties = Object.fromEntries(Object.entries(config).map(([key, value]) => [key, String(value)]));
  for (const store of ['ssl.truststore', 'ssl.keystore']) {
    const location = properties[`${store}.location`];
    if (location === undefined) continue;
    properties[`${store}.location`] = path.resolve(location);
    properties[`${store}.type`] ??= 'PEM';
  }
  if (login) {
    const module = config['sasl.mechanism'] === 'PLAIN' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule';
    const [username, password] = [login.username, login.password].map((text) => `"${text.replace(/["\\]/g, '\\$&')}"`);
    properties['sasl.jaas.config'] = `${SECURITY}.${module} required username=${username} password=${password};`;
  }
  return { ...properties, 'bootstrap.servers': servers.join(',') };
}
