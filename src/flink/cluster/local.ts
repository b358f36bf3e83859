import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { FlinkError } from './flink-error.js';
import { filesLike, type Installation } from './installation.js';
import { HOST, reservePorts } from './ports.js';
import { Cluster, POLL_INTERVAL } from './rest.js';

export interface LocalOptions {
  readonly taskManagers: number;
  /** In each task manager. */
  readonly slots: number;
  /** More of Flink's own options. */
  readonly settings?: Readonly<Record<string, string>>;
}

const LONGEST_START = 180_000;
const OPENED = [
  'lang',
  'lang.reflect',
  'io',
  'net',
  'nio',
  'text',
  'time',
  'util',
  'util.concurrent',
  'util.concurrent.atomic',
];

/** What Flink's scripts would work out from the size of a process. */
const TASK_MANAGER_MEMORY = {
  'framework.heap.size': '128m',
  'task.heap.size': '640m',
  'framework.off-heap.size': '128m',
  'task.off-heap.size': '0m',
  'network.min': '64m',
  'network.max': '64m',
  'managed.size': '256m',
  'jvm-metaspace.size': '256m',
  'jvm-overhead.min': '192m',
  'jvm-overhead.max': '192m',
};

const LOGGING = `rootLogger.level = WARN
rootLogger.appenderRef.console.ref = Console
logger.millrace.name = millrace
logger.millrace.level = INFO
appender.console.name = Console
appender.console.type = CONSOLE
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d %p %c{1} %m%n
`;

/** A standalone cluster on loopback, in a temporary folder. It ends with this process. */
export class LocalCluster extends Cluster {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'millrace-flink-'));
  readonly taskManagers: ChildProcess[] = [];
  private readonly processes = new Map<ChildProcess, string>();
  private readonly guard = spawn(
    process.execPath,
    [fileURLToPath(new URL('./guard.js', import.meta.url)), this.folder],
    {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    },
  );

  static async start(installation: Installation, options: LocalOptions): Promise<LocalCluster> {
    const [rest = 0, rpc = 0] = await reservePorts(2);
    const cluster = new LocalCluster(installation, rest);
    try {
      cluster.configure(options, rest, rpc);
      cluster.launch('jobmanager', 'entrypoint.StandaloneSessionClusterEntrypoint', [
        '-Xmx512m',
        '-XX:TieredStopAtLevel=1',
      ]);
      for (let count = 0; count < options.taskManagers; count++) cluster.addTaskManager();
      await cluster.waitFor(options.taskManagers);
      return cluster;
    } catch (error) {
      await cluster.close();
      throw error;
    }
  }

  private constructor(
    private readonly installation: Installation,
    port: number,
  ) {
    super(`http://${HOST}:${port}`);
  }

  addTaskManager(): void {
    const name = `taskmanager-${this.taskManagers.length + 1}`;
    this.taskManagers.push(this.launch(name, 'taskexecutor.TaskManagerRunner', ['-Xmx768m']));
  }

  async close(): Promise<void> {
    const exits = [this.guard, ...this.processes.keys()].filter(isRunning).map((child) => once(child, 'exit'));
    this.guard.stdin.end();
    await Promise.all(exits);
  }

  private configure({ slots, settings }: LocalOptions, rest: number, rpc: number): void {
    const memory = Object.entries(TASK_MANAGER_MEMORY).map(([key, size]) => [`taskmanager.memory.${key}`, size]);
    const addresses = ['rest.address', 'rest.bind-address', 'jobmanager.rpc.address', 'jobmanager.bind-host'];
    const all = {
      ...Object.fromEntries([...addresses, 'taskmanager.host', 'taskmanager.bind-host'].map((key) => [key, HOST])),
      ...Object.fromEntries(memory),
      'rest.port': rest,
      'jobmanager.rpc.port': rpc,
      'taskmanager.numberOfTaskSlots': slots,
      'taskmanager.cpu.cores': slots,
      // Answers about jobs are cached for this long.
      'web.refresh-interval': `${POLL_INTERVAL}ms`,
      'cluster.registration.error-delay': '500ms',
      'execution.checkpointing.dir': `file:${path.join(this.folder, 'checkpoints')}`,
      ...settings,
    };
    mkdirSync(path.join(this.folder, 'tmp'));
    writeFileSync(path.join(this.folder, 'config.yaml'), JSON.stringify(all, null, 1));
    writeFileSync(path.join(this.folder, 'log4j.properties'), LOGGING);
  }

  private launch(name: string, main: string, memory: readonly string[]): ChildProcess {
    const { java, home } = this.installation;
    const logFile = path.join(this.folder, `${name}.log`);
    const log = openSync(logFile, 'a');
    const options = [
      ...memory,
      '-XX:+UseSerialGC',
      ...[...OPENED.map((each) => `java.${each}`), 'sun.nio.ch'].map(
        (each) => `--add-opens=java.base/${each}=ALL-UNNAMED`,
      ),
      `-Djava.io.tmpdir=${path.join(this.folder, 'tmp')}`,
      `-Dlog4j.configurationFile=${path.join(this.folder, 'log4j.properties')}`,
      ...['-cp', filesLike(path.join(home, 'lib'), /\.jar$/).join(path.delimiter)],
    ];
    const child = spawn(java, [...options, `org.apache.flink.runtime.${main}`, '--configDir', this.folder], {
      stdio: ['ignore', log, log],
      env: { ...process.env, MILLRACE_NODE: process.execPath, FLINK_PLUGINS_DIR: path.join(home, 'plugins') },
      // Ctrl-C is for the command, which first stops the job.
      detached: true,
    });
    closeSync(log);
    this.processes.set(child, logFile);
    this.guard.stdin.write(`started ${child.pid}\n`);
    child.once('exit', () => this.guard.stdin.writable && this.guard.stdin.write(`ended ${child.pid}\n`));
    return child;
  }

  private async waitFor(taskManagers: number): Promise<void> {
    for (const deadline = Date.now() + LONGEST_START; Date.now() < deadline; await sleep(POLL_INTERVAL)) {
      for (const [child, log] of this.processes) {
        if (!isRunning(child))
          throw new FlinkError(`Flink did not start:\n${readFileSync(log, 'utf8').slice(0, 2000)}`);
      }
      const overview = await this.overview().catch(() => undefined);
      if (overview?.taskmanagers === taskManagers) return;
    }
    throw new FlinkError(`Flink did not start within ${LONGEST_START / 1000} seconds`);
  }
}

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}
