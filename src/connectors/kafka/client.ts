import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { promisify } from 'node:util';
import type * as Kafka from '@platformatic/kafka';
import { messageOf, requirePackage, UnavailableError } from '../../sdk/index.js';
import { unzstd } from '../rarer-codecs.js';
import { isTlsError } from '../tls-errors.js';
import type { Cluster } from './options.js';
import type { Place } from './records.js';

export const kafka = requirePackage<typeof Kafka>('@platformatic/kafka', 1);

/** Java's clients write Snappy in blocks, each after its length, behind a header that starts so. */
const SNAPPY_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const SNAPPY_HEADER_LENGTH = 16;

// The client reads only bare Snappy, and Zstandard only where Node has it.
const { snappy, zstd } = kafka.compressionsAlgorithms;
const decompressBlock = snappy.decompressSync;
Object.assign(snappy, {
  decompressSync(data: Buffer): Buffer {
    if (!data.subarray(0, SNAPPY_MAGIC.length).equals(SNAPPY_MAGIC)) return decompressBlock(data);
    const blocks: Buffer[] = [];
    for (let at = SNAPPY_HEADER_LENGTH; at < data.length; at += 4 + data.readUInt32BE(at))
      blocks.push(decompressBlock(data.subarray(at + 4, at + 4 + data.readUInt32BE(at))));
    return Buffer.concat(blocks);
  },
});
if (!zstd.available) Object.assign(zstd, { decompressSync: (data: Buffer) => Buffer.from(unzstd(data)) });

export function requestTimeoutOf({ config }: Cluster): number {
  return config['request.timeout.ms'] ?? 30_000;
}

export function clientOptions(cluster: Cluster): Kafka.BaseOptions {
  const { servers, config, login } = cluster;
  const mechanism = config['sasl.mechanism'];
  const secure = config['security.protocol']?.endsWith('SSL');
  return {
    clientId: config['client.id'] ?? 'millrace',
    bootstrapBrokers: [...servers],
    requestTimeout: requestTimeoutOf(cluster),
    autocreateTopics: true,
    // These ride out a short fault. For anything longer, the engine backs off and connects again.
    retries: 5,
    retryDelay: 100,
    ...(secure && { tls: tlsOptions(config), tlsServerName: servers.every((server) => /[a-z]/i.test(server)) }),
    ...(login && mechanism && { sasl: { mechanism, ...login } }),
  };
}

/** The client turns to the first server that takes connections. One that then hangs must not be first every time. */
export function shuffled<Settings extends Cluster>(settings: Settings): Settings {
  const { servers } = settings;
  const first = Math.floor(Math.random() * servers.length);
  return { ...settings, servers: [...servers.slice(first), ...servers.slice(0, first)] };
}

/** Mends two ways in which a client fails when one of several brokers is away. */
export function mended<Client extends Kafka.Base<Kafka.BaseOptions>>(client: Client): Client {
  const base: Kafka.Base<Kafka.BaseOptions> = client;
  const toBroker = base[kafka.kGetConnection].bind(base);
  const toAny = base[kafka.kGetBootstrapConnection].bind(base);
  // It would throw, where nothing can catch it, for a broker that the cluster no longer lists.
  base[kafka.kGetConnection] = (broker, done) =>
    broker ? toBroker(broker, done) : done(new kafka.NetworkError('a broker has left the cluster'));
  // It would wait for the first server each time, although that machine is off and another is connected.
  base[kafka.kGetBootstrapConnection] = (done) => {
    const [, open] = [...base.connections].find(([, connection]) => connection.isConnected()) ?? [];
    return open ? done(null, open) : toAny(done);
  };
  return client;
}

function tlsOptions(config: Cluster['config']): ConnectionOptions {
  const [trusted, own] = [config['ssl.truststore.location'], config['ssl.keystore.location']];
  const passphrase = config['ssl.key.password'] ?? config['ssl.keystore.password'];
  const identity = (path: string) =>
    config['ssl.keystore.type'] === 'PKCS12'
      ? { pfx: readFileSync(path) }
      : { key: readPem(path), cert: readPem(path) };
  return {
    ...(trusted !== undefined && { ca: readPem(trusted) }),
    ...(own !== undefined && identity(own)),
    ...(passphrase !== undefined && { passphrase }),
    ...(config['ssl.endpoint.identification.algorithm'] === '' && { checkServerIdentity: () => undefined }),
  };
}

function readPem(path: string): string {
  const text = readFileSync(path, 'latin1');
  if (text.includes('-----BEGIN')) return text;
  throw new Error(`${path} is not a PEM file. "keytool -list -rfc" prints the certificates of a Java store as one`);
}

/** The client nests its errors. These are all of them, innermost first. */
export function causesOf(error: unknown): unknown[] {
  const { errors = [], cause }: { errors?: unknown[]; cause?: unknown } = Object(error);
  return [...[...errors, cause].filter(Boolean).flatMap(causesOf), error];
}

/** The name of the broker's error code, such as `OFFSET_OUT_OF_RANGE`. */
export function codeOf(error: unknown): string {
  return Reflect.get(Object(error), 'apiId') ?? '';
}

/** The client's own `AuthenticationError` is no guide, as a connection that is lost while logging in gives one too. */
function isLasting(error: unknown): boolean {
  return (
    error instanceof kafka.UnsupportedApiError ||
    error instanceof kafka.UnsupportedCompressionError ||
    /AUTHORIZATION|SASL|^INVALID_(TOPIC|SESSION|GROUP)|^INCONSISTENT_GROUP/.test(codeOf(error)) ||
    isTlsError(error)
  );
}

/** Waits for a call of the client, and says of a failure whether another attempt is worth it. */
export async function ask<Result>(call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } catch (error) {
    const causes = causesOf(error);
    const lasting = causes.find(isLasting);
    throw lasting ? new Error(messageOf(lasting)) : new UnavailableError(messageOf(causes[0]).replace(/\.$/, ''));
  }
}

/** Fetches what the cluster says of some topics, and closes the client if it cannot. */
export async function connect(
  client: Kafka.Base<Kafka.BaseOptions>,
  topics: readonly string[],
): Promise<Kafka.ClusterMetadata> {
  try {
    return await ask(client.metadata({ topics: [...topics], forceUpdate: true }));
  } catch (error) {
    await client.close().catch(() => {});
    throw error;
  }
}

export function leaderIn({ topics, brokers }: Kafka.ClusterMetadata, { topic, partition }: Place): Kafka.Broker {
  const broker = brokers.get(topics.get(topic)?.partitions[partition]?.leader ?? -1);
  if (!broker) throw new UnavailableError(`partition ${partition} of ${topic} has no leader`);
  return broker;
}

/**
 * What it takes to make a request of one broker, with none of the client's repeats.
 * @param newest In later versions, a refusal names the partition's new leader, and the client misreads all that follows.
 */
export async function routeTo<Api extends { readonly version: number }>(
  client: Kafka.Base<Kafka.BaseOptions>,
  broker: Kafka.Broker,
  request: string,
  newest: Api,
): Promise<{ api: Api; connection: Kafka.Connection }> {
  const agreed = (await promisify(client[kafka.kGetApi]).call(client, request)) as unknown as Api;
  const connection = (await promisify(client[kafka.kGetConnection]).call(client, broker)) as Kafka.Connection;
  return { api: agreed.version < newest.version ? agreed : newest, connection };
}
