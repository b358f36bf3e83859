import { type Bridge, openBridge, UnavailableError } from '../../sdk/index.js';
import type { Context, Settings } from './settings.js';
import type { Reply, Request, Statement } from './worker.js';

/** By SQLSTATE: a lost connection, a deadlock, a lack of resources, a shutdown, or a server that has become a standby. */
const PASSING = /^(08|40|53|57P|25006)/;
/** A backstop: the worker's own time limits come first, unless one transaction has very many statements. */
const CALL_TIMEOUT = 600_000;
const LONGEST_PAUSE = 2000;
const RETRY_SECONDS = 60;
/** A server's app loses nothing by giving up, and can then answer its senders and take a deploy. */
const RETRY_SECONDS_BEFORE_REPLAY = 5;

/** A connection to PostgreSQL for synchronous code. While the server is away, a call waits and tries again. */
export class Session {
  /** Until the first answer, a failure is more likely a wrong setting than an outage. */
  private patient = false;

  private constructor(
    private readonly bridge: Bridge<Request, Reply>,
    private readonly settings: Settings,
    private readonly ctx: Context,
  ) {}

  static async open(settings: Settings, ctx: Context): Promise<Session> {
    const module = new URL('./worker.js', import.meta.url);
    return new Session(await openBridge({ module, data: settings.server, timeout: CALL_TIMEOUT }), settings, ctx);
  }

  /** The statements must be safe to run twice. Throws only if the server stays away. */
  run(statements: readonly Statement[]): Reply {
    const { log, canReplay } = this.ctx;
    const { server, retrySeconds = canReplay ? RETRY_SECONDS_BEFORE_REPLAY : RETRY_SECONDS } = this.settings;
    const deadline = performance.now() + retrySeconds * 1000;
    for (let pause = 0; ; ) {
      const reply = this.bridge.call({ statements, pause });
      if (!('problem' in reply) || (reply.code !== undefined && !PASSING.test(reply.code))) {
        this.patient = true;
        return reply;
      }
      const problem = `PostgreSQL at ${server.host}:${server.port} failed: ${reply.problem}`;
      pause = Math.min(2 * pause || 50, LONGEST_PAUSE);
      if (!this.patient || performance.now() + pause > deadline) throw new UnavailableError(problem);
      log.warn(`${problem}. Trying again in ${pause} ms`);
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
    const reply = this.bridge.call({ statements: [statement] });
    if ('problem' in reply) throw new Error(reply.problem);
  }

  close(): void {
    this.bridge.call({ statements: [] });
    this.bridge.close();
  }
}
