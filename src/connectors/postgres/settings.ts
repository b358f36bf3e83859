import { ArgumentError, type OptionsOf, type StoreContext } from '../../sdk/index.js';

export const OPTIONS = {
  'jdbc.url': 'string',
  'username?': 'string',
  'password?': 'string',
  'table.name?': 'string',
  'field.length?': 'string',
  'retry.timeout?': 'int',
  // These three say how Java should connect, and cannot change a result.
  'jdbc.driver.name?': ['org.postgresql.Driver'],
  'pool.properties?': 'string',
  'table.check.query?': 'string',
} as const;

export type Context = StoreContext<OptionsOf<typeof OPTIONS>>;

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const PARAMETERS = [
  'user',
  'password',
  'ssl',
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'currentSchema',
  'ApplicationName',
];
/** PostgreSQL cuts a longer name short without a word. */
const LONGEST_NAME = 63;

export interface Server {
  readonly host: string;
  readonly port: number;
  readonly database: string | undefined;
  readonly user: string | undefined;
  readonly password: string | undefined;
  readonly sslMode: (typeof SSL_MODES)[number];
  /** Paths of PEM files. */
  readonly tls: Readonly<Record<'ca' | 'cert' | 'key', string | undefined>>;
  readonly searchPath: string | undefined;
  readonly application: string;
}

export interface Settings {
  readonly server: Server;
  /** The table's name, after its schema's if that is given. */
  readonly path: readonly string[];
  /** The greatest lengths of string columns, by name. */
  readonly lengths: ReadonlyMap<string, number>;
  /** For how long a lost server is tried again, if the app says. */
  readonly retrySeconds: number | undefined;
}

export function readSettings({ table, fields, options }: Omit<Context, 'log' | 'canReplay'>): Settings {
  const untyped = fields.find(({ type }) => /\b(object|any)\b(?!:)/.test(type));
  if (untyped) throw new Error(`column ${untyped.name} needs a type that PostgreSQL can hold, not ${untyped.type}`);
  const path = (options['table.name'] ?? table).split('.');
  if (path.length > 2) throw new ArgumentError('table.name', 'must be a name, or a schema and a name');
  for (const name of [...path, ...fields.map((field) => field.name)]) {
    if (name === '' || name.includes('\0') || Buffer.byteLength(name) > LONGEST_NAME)
      throw new Error(`${JSON.stringify(name)} cannot be a name in PostgreSQL, which takes 1 to ${LONGEST_NAME} bytes`);
  }
  const lengths = (options['field.length']?.split(',') ?? []).map((entry): [string, number] => {
    const [, name = '', length] = /^\s*(.+?)\s*:\s*([1-9]\d*)\s*$/.exec(entry) ?? [];
    if (fields.some((field) => field.name === name)) return [name, Number(length)];
    throw new ArgumentError('field.length', `must list columns and lengths, as in '${fields[0]?.name}:100'`);
  });
  return {
    server: readServer(options),
    path,
    lengths: new Map(lengths),
    retrySeconds: options['retry.timeout'],
  };
}

/** No message repeats the URL, which may hold a password. */
function readServer(options: Context['options']): Server {
  const url = URL.parse(options['jdbc.url'].replace(/^jdbc:/, ''));
  if (url?.protocol !== 'postgresql:' || url.hostname === '' || url.username !== '')
    throw new ArgumentError(
      'jdbc.url',
      'must look like jdbc:postgresql://host:5432/database. PostgreSQL is the only database',
    );
  const unknown = [...url.searchParams.keys()].find((key) => !PARAMETERS.includes(key));
  if (unknown !== undefined)
    throw new ArgumentError('jdbc.url', `has the parameter ${unknown}, which is not one of ${PARAMETERS.join(', ')}`);
  const given = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;
  const wanted = given('sslmode') ?? ((given('ssl') ?? 'false') === 'false' ? 'prefer' : 'verify-full');
  const sslMode = SSL_MODES.find((mode) => mode === wanted);
  if (!sslMode) throw new ArgumentError('jdbc.url', `needs an sslmode that is one of ${SSL_MODES.join(', ')}`);
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || 5432),
    database: decodeURIComponent(url.pathname.slice(1)) || undefined,
    user: given('user') ?? options.username,
    password: given('password') ?? options.password,
    sslMode,
    tls: { ca: given('sslrootcert'), cert: given('sslcert'), key: given('sslkey') },
    searchPath: given('currentSchema'),
    application: given('ApplicationName') ?? 'millrace',
  };
}
