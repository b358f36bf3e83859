import { ArgumentError, type OptionsOf, ValueError } from '../../sdk/index.js';

/** For all that listens. */
export const GUARD_OPTIONS = {
  'token?': 'string',
  'basic.auth.enabled?': 'bool',
  'basic.auth.username?': 'string',
  'basic.auth.password?': 'string',
  'tls.cert?': 'string',
  'tls.key?': 'string',
} as const;

/** For all that connects. */
export const CLIENT_OPTIONS = {
  'headers?': 'string',
  'basic.auth.username?': 'string',
  'basic.auth.password?': 'string',
  'tls.ca?': 'string',
} as const;

export const SOURCE_OPTIONS = { 'receiver.url?': 'string', 'max.body.size?': 'int', ...GUARD_OPTIONS } as const;

export const SINK_OPTIONS = {
  'publisher.url': 'string',
  'method?': ['POST', 'PUT', 'PATCH', 'DELETE', 'GET'],
  'socket.idle.timeout?': 'int',
  'batch.size?': 'int',
  ...CLIENT_OPTIONS,
} as const;

export type GuardOptions = OptionsOf<typeof GUARD_OPTIONS>;
export type ClientOptions = OptionsOf<typeof CLIENT_OPTIONS>;
export type SourceOptions = OptionsOf<typeof SOURCE_OPTIONS>;
export type SinkOptions = OptionsOf<typeof SINK_OPTIONS>;

/** The most bytes of one message, unless `max.body.size` says otherwise. */
export const LARGEST_BODY = 4 * 2 ** 20;

export function checkUrl(option: string, url: string, scheme: 'http' | 'ws'): void {
  const sample = url.replace(/\{\{.*?\}\}+/g, '1');
  if (!URL.canParse(sample) || ![`${scheme}:`, `${scheme}s:`].includes(new URL(sample).protocol))
    throw new ArgumentError(option, `must be a URL that starts with ${scheme}:// or ${scheme}s://`);
}

export function checkGuard(options: GuardOptions, isSecure: boolean): void {
  const { 'basic.auth.username': user, 'basic.auth.password': password, 'basic.auth.enabled': isOn } = options;
  if ((isOn || user !== undefined || password !== undefined) && !(user && password))
    throw new ArgumentError('basic.auth.username', 'and basic.auth.password must both be given');
  if (options.token === '') throw new ArgumentError('token', 'must not be empty');
  if (isSecure !== Boolean(options['tls.cert']) || isSecure !== Boolean(options['tls.key']))
    throw new ArgumentError('tls.cert', 'and tls.key, two PEM files, are needed with TLS and only then');
}

export function basicAuthorization(options: GuardOptions | ClientOptions): string | undefined {
  const { 'basic.auth.username': user, 'basic.auth.password': password = '' } = options;
  return user === undefined ? undefined : `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** A URL takes `.` and `..` for steps, however they are escaped. */
export function safeInUrl(text: string): string {
  if (/^\.\.?$/.test(text)) throw new ValueError(`"${text}" cannot be part of a URL`);
  return encodeURIComponent(text);
}

/** Hides an attribute's text from `headersOf` until the list has been split, so that it cannot add a header. */
export function safeInHeaders(text: string): string {
  return `\0${Buffer.from(text).toString('hex')}\0`;
}

/** From a list such as `'Accept:text/plain','X-Id:7'`. */
export function headersOf(options: ClientOptions): Record<string, string> {
  const list = options.headers?.trim() ?? '';
  const entries = list.startsWith("'")
    ? list.replace(/^'|'$/g, '').split(/'\s*,\s*'/)
    : list.split(',').filter(Boolean);
  const pairs = entries.map((entry) => {
    const [, name, value] = /^\s*([\w!#$%&*+.^`|~-]+)\s*:\s*(.*)$/s.exec(entry) ?? [];
    if (name === undefined || value === undefined)
      throw new ArgumentError('headers', `must look like "'Name:value','Other:value'"`);
    return [name.toLowerCase(), value.replace(/\0(\w*)\0/g, (_, hex) => Buffer.from(hex, 'hex').toString('latin1'))];
  });
  const authorization = basicAuthorization(options);
  return Object.fromEntries(authorization ? [...pairs, ['authorization', authorization]] : pairs);
}

/** Statuses after which the same request may work. */
export function isPassingStatus(status: number): boolean {
  return [408, 425, 429].includes(status) || (status >= 500 && status !== 501 && status !== 505);
}
