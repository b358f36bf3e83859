import {
  ArgumentError,
  type Context,
  describeValue,
  type LogLevel,
  type TableContext,
  table,
  toText,
} from '../../sdk/index.js';

const RADIANS_PER_DEGREE = Math.PI / 180;

function along(axis: (radians: number) => number, theta: number | null, rho: number | null): number | null {
  return theta === null || rho === null ? null : rho * axis(theta * RADIANS_PER_DEGREE);
}

const polarToCartesian = table({
  name: 'pol2Cart',
  description: 'Adds `x` and `y`, the point at the angle `theta`, in degrees, and the distance `rho`.',
  params: { theta: 'double?', rho: 'double?' },
  columns: { x: 'double', y: 'double' },
  examples: [{ args: [0, 2], result: [[2, 0]] }],
  process: (ctx, theta, rho) => ctx.emit(along(Math.cos, theta, rho), along(Math.sin, theta, rho)),
});

const cylindricalToCartesian = table({
  name: 'pol2Cart',
  description: 'Adds `x`, `y` and `z`, the point at the angle `theta`, in degrees, the distance `rho` and a height.',
  params: { theta: 'double?', rho: 'double?', height: 'double?' },
  columns: { x: 'double', y: 'double', z: 'double' },
  examples: [{ args: [0, 2, 5], result: [[2, 0, 5]] }],
  process: (ctx, theta, rho, height) => ctx.emit(along(Math.cos, theta, rho), along(Math.sin, theta, rho), height),
});

const LEVELS = new Map<string, LogLevel | 'off'>([
  ['trace', 'debug'],
  ['debug', 'debug'],
  ['info', 'info'],
  ['warn', 'warn'],
  ['error', 'error'],
  ['fatal', 'error'],
  ['off', 'off'],
]);

function levelOf(priority: string | null): LogLevel | 'off' {
  const level = LEVELS.get(priority?.toLowerCase() ?? 'info');
  if (level !== undefined) return level;
  throw new ArgumentError(
    'priority',
    `must be one of ${[...LEVELS.keys()].join(', ')}, not ${describeValue(priority)}`,
  );
}

/** The longest form of `#log`, which the others call. */
function logging({ constants, inputs, log }: Context) {
  if (typeof constants.priority === 'string') levelOf(constants.priority);
  const describeEvent = (event: readonly unknown[]) =>
    `{${inputs.map(({ name, type, index }) => `${name}=${toText(event[index], type)}`).join(', ')}}`;
  return (
    ctx: TableContext<undefined, []>,
    event: readonly unknown[],
    priority: string | null,
    message: string | null,
    showEvent: boolean | null = true,
  ): void => {
    const level = levelOf(priority);
    if (level !== 'off') log[level]([message, showEvent && describeEvent(event)].filter(Boolean).join(' '));
    ctx.emit();
  };
}

const logEvent = table({
  name: 'log',
  description: 'Logs each event and passes it on.',
  params: { event: 'supplied attributes', 'showEvent?': 'bool?' },
  columns: {},
  examples: [{ args: [], result: [[]] }],
  setup(site) {
    const write = logging(site);
    return { process: (ctx, event, showEvent) => write(ctx, event, null, null, showEvent) };
  },
});

const logMessage = table({
  name: 'log',
  description: 'Logs a message with each event, or without it if `showEvent` is false, and passes the event on.',
  params: { event: 'supplied attributes', message: 'string?', 'showEvent?': 'bool?' },
  columns: {},
  examples: [{ args: ['seen'], result: [[]] }],
  setup(site) {
    const write = logging(site);
    return { process: (ctx, event, message, showEvent) => write(ctx, event, null, message, showEvent) };
  },
});

const logWithPriority = table({
  name: 'log',
  description: 'Logs a message at a priority (trace, debug, info, warn, error, fatal or off) and passes the event on.',
  params: { event: 'supplied attributes', priority: 'string?', message: 'string?', 'showEvent?': 'bool?' },
  columns: {},
  examples: [{ args: ['warn', 'seen', false], result: [[]] }],
  setup: (site) => ({ process: logging(site) }),
});

export const streamFunctions = [polarToCartesian, cylindricalToCartesian, logEvent, logMessage, logWithPriority];
