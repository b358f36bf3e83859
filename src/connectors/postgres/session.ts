import { type Bridge, type Logger, openBridge } from '../../sdk/index.js';
import type { Settings } from './settings.js';
import type { Reply, Statement } from './worker.js';

/** By SQLSTATE: a lost connection, a deadlock, a lack of resources, a shutdown, or a server that has become a standby. */
const PASSING = /^(08|40|53|57P|25006)/;
/** A backstop: the worker's own time limits come first, unless one transaction has very many statements. */
const CALL_TIMEOUT = 600_000;
const LONGEST_PAUSE = 2000;

/** A connection to PostgreSQL for synchronous code. While the server is away, a call waits and tries again. */
export class Session {
  /** Until the first answer, a failure is more likely a wrong setting than an outage. */
  private patient = false;

  private constructor(
    private readonly bridge: Bridge<readonly Statement[], Reply>,
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {}

  static async open(settings: Settings, log: Logger): Promise<Session> {
    const module = new URL('./worker.js', import.meta.url);
    return new Session(await openBridge({ module, data: settings.server, timeout: CALL_TIMEOUT }), settings, log);
  }

  /** The statements must be safe to run twice. Throws only if the server stays away. */
  run(statements: readonly Statement[]): Reply {
    const { server, patience } = this.settings;
    const deadline = performance.now() + patience;
    for (let pause = 50; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      const reply = this.bridge.call(statements);
      if (!('problem' in reply) || (reply.code !== undefined && !PASSING.test(reply.code))) {
        this.patient = true;
        return reply;
      }
      const problem = `PostgreSQL at ${server.host}:${server.port} failed: ${reply.problem}`;
      if (!this.patient || performance.now() + pause > deadline) throw new Error(problem);
      this.log.warn(`${problem}. Trying again in ${pause} ms`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }

  /** Throws whatever goes wrong. */
  rows(...statements: Statement[]): (readonly (string | null)[])[] {
    const reply = this.run(statements);
    if ('problem' in reply) throw new Error(reply.problem);
    return 'rows' in reply ? [...reply.rows] : [];
  }

  /** For housekeeping, which is not worth a wait. */
  tryOnce(statement: Statement): void {
    const reply = this.bridge.call([statement]);
    if ('problem' in reply) throw new Error(reply.problem);
  }

  close(): void {
    this.bridge.call([]);
    this.bridge.close();
  }
}
