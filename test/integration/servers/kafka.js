import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Admin } from '@platformatic/kafka';
import { HOST, makeCertificate, requireInstalled, reservePorts, serverFolder, startServer } from './server.js';

const JARS = fileURLToPath(new URL('../../../.ci/tools/kafka', import.meta.url));

/** For a test's own clients. These only end what hangs. */
export const TIME_LIMITS = { timeout: 60_000, connectTimeout: 60_000, requestTimeout: 90_000 };

/** A small heap, and by default only the quick compiler, since these JVMs live for seconds. */
const javaFlags = (optimised) => [
  ...['-Xmx384m', '-XX:+UseSerialGC', '-cp', join(JARS, '*')],
  ...(optimised ? [] : ['-XX:TieredStopAtLevel=1']),
];

function settingsOf(folder, [plain, secure, controller], { user, password }) {
  const clients = `PLAINTEXT://${HOST}:${plain},SASL_SSL://${HOST}:${secure}`;
  return `process.roles=broker,controller
node.id=1
controller.quorum.voters=1@${HOST}:${controller}
controller.listener.names=CONTROLLER
listeners=${clients},CONTROLLER://${HOST}:${controller}
advertised.listeners=${clients}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
log.dirs=${join(folder, 'data')}
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
share.coordinator.state.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=3000
log.cleaner.dedupe.buffer.size=2097152
ssl.keystore.type=PEM
ssl.keystore.location=${join(folder, 'keystore.pem')}
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_${user}="${password}";
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
`;
}

/**
 * Starts a Kafka broker in KRaft mode. `address` takes anyone, and `secure.address` needs TLS and SASL. It creates a
 * topic of one partition on first use; `createTopic` makes others.
 */
export async function startKafka({ optimised = false } = {}) {
  requireInstalled('Kafka', join(JARS, 'pom.xml'));
  const folder = serverFolder('kafka');
  const ports = await reservePorts(3);
  const login = { user: 'mill', password: randomBytes(9).toString('hex') };
  const { certificate, both } = makeCertificate(folder);
  const settings = join(folder, 'server.properties');
  writeFileSync(join(folder, 'keystore.pem'), both);
  writeFileSync(settings, settingsOf(folder, ports, login));

  const scram = `SCRAM-SHA-512=[name=${login.user},password=${login.password}]`;
  const format = ['format', '--config', settings, `--cluster-id=${'A'.repeat(21)}w`, '--add-scram', scram];
  await promisify(execFile)('java', [...javaFlags(false), 'kafka.tools.StorageTool', ...format]);

  const address = `${HOST}:${ports[0]}`;
  async function administer(work) {
    const admin = new Admin({ clientId: 'test', bootstrapBrokers: [address], retries: 0, ...TIME_LIMITS });
    return work(admin).finally(() => admin.close());
  }
  /** After a topic's creation or a restart, the broker takes up the partitions later than it lists them. */
  async function whenLed(name) {
    async function listEnds(admin) {
      const { topics } = await admin.metadata({ topics: [name] });
      const partitions = topics.get(name).partitions.map((_, partitionIndex) => ({ partitionIndex, timestamp: -1n }));
      return admin.listOffsets({ topics: [{ name, partitions }] });
    }
    while (!(await administer(listEnds).catch(() => false))) await sleep(25);
  }
  const hasBroker = (admin) => admin.metadata({ topics: [] }).then(({ brokers }) => brokers.size > 0);
  const server = await startServer({
    command: 'java',
    args: [...javaFlags(optimised), 'kafka.Kafka', settings],
    folder,
    isReady: () => administer(hasBroker).catch(() => false),
  });
  return {
    ...server,
    address,
    secure: { address: `${HOST}:${ports[1]}`, certificate, ...login },
    administer,
    whenLed,
    async createTopic(topic, partitions = 1, settings = {}) {
      const configs = Object.entries(settings).map(([name, value]) => ({ name, value }));
      await administer((admin) => admin.createTopics({ topics: [topic], partitions, replicas: 1, configs }));
      await whenLed(topic);
    },
  };
}
