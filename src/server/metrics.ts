import { Counter, collectDefaultMetrics, Gauge, Registry } from '../vendor/prom-client.js';
import type { Meter, Status } from './api.js';
import type { Route } from './route.js';
import type { Services } from './services.js';

type Connection = Status['connections'][number];
type Part = 'streams' | 'queries' | 'functions' | 'stages';

const LABELS: Readonly<Record<Part, string>> = {
  streams: 'stream',
  queries: 'query',
  functions: 'function',
  stages: 'stage',
};

/** As Prometheus has it, a name that ends in `_total` is a counter's. */
const OF_APPS: readonly (readonly [name: string, help: string, read: (status: Status) => number | undefined])[] = [
  ['up', '1 if the app is running', ({ state }) => Number(state === 'running')],
  ['restarts_total', "Restarts of the app's process", ({ restarts }) => restarts],
  ['error_records', 'Error records that are kept', ({ errorRecords }) => errorRecords],
  ['waiting_requests', 'Requests that wait for the app', ({ lag }) => lag.requests],
  ['lag_seconds', 'The age of the oldest request that waits', ({ lag }) => lag.milliseconds / 1000],
  ['memory_bytes', "The memory of the app's process", ({ memoryBytes }) => memoryBytes],
  ['state_bytes', 'The size of the last checkpoint', ({ stateBytes }) => stateBytes],
  ['log_bytes', 'The log since the last checkpoint', ({ logBytes }) => logBytes],
  ['checkpoint_timestamp_seconds', 'When the last checkpoint was taken', ({ lastCheckpoint: at }) => at && at / 1000],
];

const OF_PARTS: readonly (readonly [part: Part, name: string, help: string, key: Exclude<keyof Meter, 'name'>])[] = [
  ['streams', 'events_total', 'Events of a stream', 'count'],
  ['queries', 'events_in_total', 'Events that reached a query', 'count'],
  ['queries', 'events_out_total', 'Events that a query gave', 'emitted'],
  ['queries', 'errors_total', 'Error records of a query', 'errors'],
  ['functions', 'calls_total', 'Calls of a function', 'count'],
  ['functions', 'errors_total', 'Calls of a function that failed', 'errors'],
  ['functions', 'seconds_total', 'Time in a function, estimated from a sample of its calls', 'seconds'],
  ['stages', 'records_in_total', 'Records that reached a stage', 'count'],
  ['stages', 'records_out_total', 'Records that a stage passed on', 'emitted'],
  ['stages', 'errors_total', 'Error records of a stage', 'errors'],
];

const OF_CONNECTIONS: readonly (readonly [name: string, help: string, read: (each: Connection) => number])[] = [
  ['up', '1 unless a source or sink is retrying or has failed', ({ state }) => Number(!/retrying|failed/.test(state))],
  ['messages_total', 'Messages that a source received or a sink delivered', ({ messages }) => messages],
  ['retries_total', 'Retries of a source or sink', ({ retries }) => retries],
  ['lag_messages', 'Messages that wait for a source or sink', ({ lag }) => lag ?? 0],
];

export class Metrics {
  readonly contentType: string = Registry.PROMETHEUS_CONTENT_TYPE;
  private readonly own = new Registry();
  private readonly requests = new Counter({
    name: 'millrace_http_requests_total',
    help: 'Requests that were answered',
    labelNames: ['method', 'route', 'status'],
    registers: [this.own],
  });

  constructor(private readonly services: Services) {
    collectDefaultMetrics({ register: this.own });
  }

  count({ method, path }: Route, status: number): void {
    this.requests.inc({ method, route: path, status });
  }

  /** Apps count for themselves, so their metrics are made afresh, and those of a removed app go with it. */
  async scrape(): Promise<string> {
    const { apps, sql } = this.services;
    await Promise.all(apps.names().map((name) => apps.host(name).freshStatus()));
    const statuses = apps.list().map(({ name, status }) => [name, status] as const);
    const registry = new Registry();
    const define = (name: string, help: string, labelNames: readonly string[]): Counter | Gauge => {
      const options = { name: `millrace_${name}`, help, labelNames, registers: [registry] };
      return name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    };
    define('sql_queries', 'SQL requests that run or wait', []).inc(sql.queries);
    for (const [name, help, read] of OF_APPS) {
      const metric = define(`app_${name}`, help, ['app']);
      for (const [app, status] of statuses) metric.inc({ app }, read(status) ?? 0);
    }
    for (const [part, name, help, key] of OF_PARTS) {
      const label = LABELS[part];
      const metric = define(`${label}_${name}`, help, ['app', label]);
      for (const [app, status] of statuses)
        for (const meter of status[part]) metric.inc({ app, [label]: meter.name }, meter[key] ?? 0);
    }
    for (const [name, help, read] of OF_CONNECTIONS) {
      const metric = define(`connection_${name}`, help, ['app', 'kind', 'type', 'stream']);
      for (const [app, { connections }] of statuses)
        for (const each of connections)
          metric.inc({ app, kind: each.kind, type: each.type, stream: each.stream }, read(each));
    }
    return Registry.merge([registry, this.own]).metrics();
  }
}
