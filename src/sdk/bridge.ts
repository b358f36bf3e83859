import { channel } from 'node:diagnostics_channel';
import type { MessagePort, Worker } from 'node:worker_threads';

/** What a bridged module exports as `start`. It runs in the worker, and gives the function that answers each call. */
export type BridgeStart<Data, Request, Response> = (
  data: Data,
) => Promise<(request: Request) => Response | Promise<Response>>;

export interface BridgeOptions {
  /** The module to run in the worker. It exports a `BridgeStart` named `start`. */
  readonly module: URL;
  /** Passed to `start`. Like requests and responses, it is copied as by `structuredClone`. */
  readonly data?: unknown;
  /** How long one call may take, in milliseconds. */
  readonly timeout: number;
  /** How long `start` may take, in milliseconds. The default is a minute. */
  readonly startTimeout?: number;
}

/** Lets a synchronous callback wait for asynchronous work, which runs in a worker. */
export interface Bridge<Request, Response> {
  /** Throws what the worker throws. Past the time limit it ends the worker, and the next call starts a new one. */
  call(request: Request): Response;
  /** Ends the worker. One that is left open does not keep the process alive. */
  close(): void;
}

export interface BridgeWorkerData {
  readonly module: string;
  readonly data: unknown;
  readonly port: MessagePort;
  /** Set to 1 once a reply is on the port. */
  readonly replied: Int32Array;
}

export type BridgeReply = { readonly value: unknown } | { readonly problem: string; readonly fatal: boolean };

interface Link extends Pick<BridgeWorkerData, 'port' | 'replied'> {
  readonly worker: Worker;
}

/** Tells a server's watchdog that this thread waits within a time limit of its own, and is not stuck. */
const waits = channel('millrace:bridge:waiting');

class WorkerBridge<Request, Response> implements Bridge<Request, Response> {
  private link: Link | undefined;

  constructor(
    private readonly threads: typeof import('node:worker_threads'),
    private readonly options: BridgeOptions,
  ) {}

  call(request: Request): Response {
    const link = this.link ?? this.connect();
    link.port.postMessage(request);
    return this.receive(link, this.options.timeout) as Response;
  }

  close(): void {
    this.link?.port.close();
    void this.link?.worker.terminate();
    this.link = undefined;
  }

  connect(): Link {
    const { module, data, startTimeout = 60_000 } = this.options;
    const { port1, port2 } = new this.threads.MessageChannel();
    const replied = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const workerData: BridgeWorkerData = { module: module.href, data, port: port2, replied };
    const entry = new URL('./bridge-worker.js', import.meta.url);
    // Flags of the main program, such as `--input-type`, would not fit the worker's file.
    const worker = new this.threads.Worker(entry, { workerData, transferList: [port2], execArgv: [] });
    worker.unref();
    // A worker that dies without a word, as for lack of memory, is reported by the call that waits for it.
    worker.on('error', () => {});
    this.link = { worker, port: port1, replied };
    this.receive(this.link, startTimeout);
    return this.link;
  }

  private receive({ port, replied }: Link, timeout: number): unknown {
    const deadline = performance.now() + timeout;
    // The notice of the previous reply may come late, and wake this wait before its own reply.
    while (Atomics.exchange(replied, 0, 0) === 0) {
      waits.publish(true);
      const outcome = Atomics.wait(replied, 0, 0, deadline - performance.now());
      waits.publish(false);
      if (outcome === 'timed-out') {
        this.close();
        throw new Error(`took longer than the time limit of ${timeout} ms`);
      }
    }
    const reply: BridgeReply = this.threads.receiveMessageOnPort(port)?.message;
    if ('value' in reply) return reply.value;
    if (reply.fatal) this.close();
    throw new Error(reply.problem);
  }
}

/** Starts a worker, and rejects with what the module's `start` throws. Await it in `setup`. */
export async function openBridge<Request, Response>(options: BridgeOptions): Promise<Bridge<Request, Response>> {
  const bridge = new WorkerBridge<Request, Response>(await import('node:worker_threads'), options);
  bridge.connect();
  return bridge;
}
