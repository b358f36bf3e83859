import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as Mqtt from 'mqtt';
import { requirePackage, UnavailableError } from '../../sdk/index.js';
import { isTlsError } from '../tls-errors.js';
import type { ConnectionOptions } from './options.js';

export const mqtt = requirePackage<typeof Mqtt>('mqtt', 5);

/** Of the codes with which a broker refuses a connection, only this one says to try again. */
const SERVER_UNAVAILABLE = 3;
/** For how many milliseconds a broker may take to see a client off. */
const FAREWELL = 1000;

function classify(error: Error): Error {
  const refused = error instanceof mqtt.ErrorWithReasonCode && error.code !== SERVER_UNAVAILABLE;
  const message = error.message || String(Reflect.get(error, 'code'));
  return refused || isTlsError(error) ? new Error(message) : new UnavailableError(message);
}

/** One connection in MQTT 3.1.1. It is never made again: the engine opens another. */
export class Connection {
  readonly client: Mqtt.MqttClient;
  /** Whether the broker had kept a session for this client. */
  resumed = false;
  private failure: Error | undefined;
  private readonly waiting = new Set<(failure: Error) => void>();

  constructor(options: ConnectionOptions, more: Mqtt.IClientOptions) {
    const { url, username, password, 'client.id': clientId } = options;
    const files = Object.entries({
      ca: options['tls.ca.file'],
      cert: options['tls.cert.file'],
      key: options['tls.key.file'],
    });
    this.client = mqtt.connect(url, {
      ...(username !== undefined && { username }),
      ...(password && { password }),
      ...(clientId && { clientId }),
      ...Object.fromEntries(files.flatMap(([name, path]) => (path ? [[name, readFileSync(path)]] : []))),
      keepalive: options['keep.alive'] ?? 60,
      connectTimeout: (options['connection.timeout'] || 30) * 1000,
      reconnectPeriod: 0,
      ...more,
    });
    // Acknowledgements are tiny, and a broker sends no more until it has them.
    if (this.client.stream instanceof Socket) this.client.stream.setNoDelay();
    this.client.on('error', (error) => this.fail(classify(error)));
    this.client.on('close', () => this.fail(new UnavailableError('the broker closed the connection')));
  }

  static async open(options: ConnectionOptions, more: Mqtt.IClientOptions): Promise<Connection> {
    const connection = new Connection(options, more);
    await connection.accepted();
    return connection;
  }

  async accepted(): Promise<void> {
    try {
      const { sessionPresent } = await this.unlessLost(
        new Promise<Mqtt.IConnackPacket>((resolve) => this.client.once('connect', resolve)),
      );
      this.resumed = sessionPresent;
    } catch (error) {
      this.client.end(true);
      throw error;
    }
  }

  /** The client leaves its calls waiting for ever when the connection is lost. */
  unlessLost<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.failure) reject(this.failure);
      this.waiting.add(reject);
      work.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  /** Ends all waits, now and to come. The first failure is the one that counts. */
  fail(failure: Error): void {
    this.failure ??= failure;
    for (const reject of this.waiting) reject(this.failure);
  }

  /** @param last What to finish first, if that is quick. */
  async close(last?: Promise<unknown>): Promise<void> {
    const briefly = (work: unknown) =>
      this.unlessLost(Promise.race([work, sleep(FAREWELL, undefined, { ref: false })])).catch(() => {});
    await briefly(last);
    await briefly(this.client.endAsync(this.failure !== undefined));
    this.client.stream.destroy();
  }
}
