import { ALL_KINDS } from '../../catalog/catalog.js';
import type { Type } from '../../sdk/index.js';
import { z } from '../../vendor/zod.js';
import type * as api from '../api.js';
import { STATUS_OF } from '../errors.js';

/* The shapes of api.ts as schemas. Each reply's `satisfies` keeps the two alike. */

type Shape<T> = z.ZodType<T>;

/** JSON leaves out a member that is undefined. */
type Sent<T> = T extends readonly (infer Item)[]
  ? readonly Sent<Item>[]
  : { [Key in keyof T as undefined extends T[Key] ? never : Key]: Sent<T[Key]> };

const text = z.string();
const number = z.number();
const time = z.int().describe('Epoch milliseconds');
const position = { line: z.int(), column: z.int() };

export const whole = z.coerce.number().int().min(0);
export const language = z.enum(['siddhiql', 'streamsql', 'pipeline']);
export const rows = z.array(z.record(text, z.unknown()));
export const count = z.object({ count: z.int() });

/** A misspelt `dryRun` must not deploy, so these take no other key. */
export const changeQuery = z.strictObject({
  dryRun: z
    .preprocess((value) => value || 'true', z.stringbool())
    .optional()
    .describe('Say what would happen, and change nothing'),
  discardState: z
    .preprocess((value) => [value].flat(), z.array(text))
    .optional()
    .describe('State to start afresh and not refuse: ids as `changes` gives them, or `all`'),
});

export const rollbackQuery = changeQuery.extend({
  version: whole.optional().describe('The default is the one before the current'),
});

const changes = z.array(
  z.object({
    id: text,
    text: text.optional().describe('Of a query or a partition that has no name'),
    outcome: z.enum(['kept', 'rebuilt', 'migrated', 'new', 'dropped', 'refused']),
    reason: text.optional(),
  }),
);

export const errorReply = z.object({
  error: z.object({
    code: z.enum(Object.keys(STATUS_OF) as api.ErrorCode[]),
    message: text,
    diagnostics: z
      .array(
        z.object({
          code: text,
          message: text,
          hint: text.optional(),
          span: z.object({ start: z.int(), end: z.int() }),
          ...position,
        }),
      )
      .optional(),
    changes: changes.optional(),
  }),
}) satisfies Shape<api.ErrorReply>;

export const serverInfo = z.object({
  version: text,
  startedAt: time,
  scopes: z.array(z.enum(['send', 'read', 'deploy'])),
  projectSql: z.boolean(),
}) satisfies Shape<api.ServerInfo>;

const version = z.object({ version: z.int(), deployedAt: time, rollbackOf: z.int().optional() });
const columns = z.array(z.object({ name: text, type: text as Shape<Type> }));
const meters = z.array(
  z.object({
    name: text,
    count: number,
    rate: number,
    errors: number,
    emitted: number.optional(),
    seconds: number.optional(),
  }),
);

const connection = z.object({
  id: text,
  kind: z.enum(['source', 'sink']),
  type: text,
  stream: text,
  state: z.enum(['idle', 'connecting', 'connected', 'retrying', 'ended', 'failed']),
  error: text.optional(),
  messages: number,
  retries: number,
  lag: number.optional(),
});

const status = z.object({
  state: z.enum(['starting', 'running', 'restarting', 'failed', 'stopped']),
  problem: text.optional(),
  pid: z.int().optional(),
  restarts: z.int(),
  lastRestart: z.object({ time, reason: text }).optional(),
  schemas: z.array(z.object({ name: text, kind: z.enum(['stream', 'table', 'window']), fields: columns })),
  calls: z.array(text),
  streams: meters,
  queries: meters,
  functions: meters,
  stages: meters,
  connections: z.array(connection),
  lag: z.object({ requests: z.int(), bytes: z.int(), milliseconds: number }),
  errorRecords: z.int(),
  memoryBytes: z.int(),
  stateBytes: z.int(),
  logBytes: z.int(),
  lastCheckpoint: time.optional(),
}) satisfies Shape<Sent<api.Status>>;

export const appVersion = version.extend({ language }) satisfies Shape<api.AppVersion>;
export const appInfo = appVersion.extend({ name: text, status }) satisfies Shape<Sent<api.AppInfo>>;

const handover = z.object({ name: text, changes, pause: number.describe('For how many milliseconds events waited') });
const change = { version: z.int(), dryRun: z.boolean(), apps: z.array(handover) };

export const appChange = handover.extend({
  ...change,
  outcome: z.enum(['created', 'replaced', 'unchanged']),
  bundles: z.array(z.object({ name: text, version: z.int() })),
}) satisfies Shape<api.AppChange>;

export const bundleChange = z.object({
  ...change,
  name: text,
  outcome: z.enum(['created', 'replaced', 'unchanged', 'removed']),
  functions: z.array(text),
}) satisfies Shape<api.BundleChange>;

const signature = z.object({ name: text, kind: z.enum(ALL_KINDS), signature: text, description: text });

export const bundleInfo = version.extend({
  name: text,
  source: z.enum(['upload', 'plugins', 'project']),
  bytes: z.int(),
  sha256: text,
  functions: z.array(signature),
}) satisfies Shape<api.BundleInfo>;

export const functionEntry = signature.extend({
  examples: z.array(text),
  origin: z.union([
    z.object({ kind: z.literal('built-in') }),
    z.object({ kind: z.literal('module'), file: text, export: text, bundle: text.optional() }),
  ]),
  aliasOf: text.optional(),
  parameter: text.optional(),
  bundle: text.optional(),
}) satisfies Shape<api.FunctionEntry>;

export const receipt = z.object({ accepted: z.int(), duplicate: z.boolean() }) satisfies Shape<api.Receipt>;
export const tableInfo = z.object({ name: text, columns }) satisfies Shape<api.TableInfo>;

export const errorRecords = z.object({
  records: z.array(
    z.object({
      id: z.int(),
      time,
      message: text,
      stream: text.optional(),
      query: text.optional(),
      function: text.optional(),
      stage: text.optional(),
      place: z.object(position).optional(),
      input: text.optional().describe('The event, as JSON text'),
      obstacle: text.optional().describe('Why it cannot be sent again, if it cannot'),
    }),
  ),
  total: z.int(),
}) satisfies Shape<api.ErrorRecords>;
