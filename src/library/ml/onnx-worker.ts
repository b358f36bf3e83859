import { createRequire } from 'node:module';
import { type BridgeStart, describeValue } from '../../sdk/index.js';
import type { Value } from '../pmml/values.js';

const MOST_SESSIONS = 16;

export interface OnnxRequest {
  readonly model: { readonly bytes: Uint8Array; readonly digest: string };
  /** For each input, its values. Without them, the answer describes the inputs. */
  readonly values?: readonly (readonly Value[])[];
}

export interface OnnxInput {
  readonly name: string;
  readonly type: string;
  /** How many values it takes for one row, if the model says. */
  readonly size: number | undefined;
}

/** The part of the runtime that is used. It is an optional package, so its own types may be absent. */
interface Runtime {
  readonly env: { logLevel: string; readonly wasm: { numThreads: number } };
  readonly Tensor: new (type: string, values: readonly unknown[], shape: readonly number[]) => unknown;
  readonly InferenceSession: { create(model: Uint8Array, options: object): Promise<Session> };
}

interface Metadata {
  readonly name: string;
  readonly type?: string;
  readonly shape?: readonly (number | string)[];
}

interface Session {
  readonly inputMetadata: readonly Metadata[];
  readonly outputNames: readonly string[];
  run(
    inputs: Record<string, unknown>,
    outputs: readonly string[],
  ): Promise<Record<string, { data: ArrayLike<unknown> }>>;
  release(): Promise<void>;
}

/** An open dimension without a name is -1, which the runtime reports without its sign. */
const isFixed = (length: number | string): length is number => typeof length === 'number' && (length | 0) > 0;

function describe({ name, type, shape = [] }: Metadata): OnnxInput {
  if (type === undefined) throw new Error(`its input "${name}" is not a tensor`);
  // The first of several dimensions counts the rows.
  const row = shape.length > 1 ? shape.slice(1) : shape;
  return { name, type, size: row.every(isFixed) ? row.reduce((a, b) => a * b, 1) : undefined };
}

/** The last open dimension takes the values that the fixed ones leave over. */
function shapeFor({ shape = [] }: Metadata, count: number): number[] {
  const lengths = shape.map((length) => (isFixed(length) ? length : 1));
  const open = shape.findLastIndex((length) => !isFixed(length));
  return open < 0 ? lengths : lengths.with(open, count / lengths.reduce((a, b) => a * b, 1));
}

function elementFor({ name, type = '' }: Metadata, value: Value): unknown {
  if (type.startsWith('float') && typeof value !== 'string') return Number(value ?? Number.NaN);
  if (value !== null && type === 'string') return String(value);
  if (type.endsWith('int64') && /^-?\d+$/.test(String(value))) return BigInt(String(value));
  if (!type.endsWith('int64') && (typeof value === 'boolean' || Number.isInteger(value))) return Number(value);
  throw new Error(`its input "${name}" takes ${type}, not ${describeValue(value)}`);
}

export const start: BridgeStart<string, OnnxRequest, unknown> = async (runtimeFile) => {
  const { env, Tensor, InferenceSession }: Runtime = createRequire(import.meta.url)(runtimeFile);
  env.wasm.numThreads = 1;
  env.logLevel = 'fatal';
  const sessions = new Map<string, Session>();

  async function open({ bytes, digest }: OnnxRequest['model']): Promise<Session> {
    const [oldest] = sessions;
    if (oldest && sessions.size >= MOST_SESSIONS) {
      sessions.delete(oldest[0]);
      await oldest[1].release();
    }
    const session = await InferenceSession.create(bytes, { logSeverityLevel: 4 });
    sessions.set(digest, session);
    return session;
  }

  return async ({ model, values }) => {
    const session = sessions.get(model.digest) ?? (await open(model));
    if (!values) return session.inputMetadata.map(describe);
    const feeds = session.inputMetadata.map((input, index) => {
      const elements = (values[index] ?? []).map((value) => elementFor(input, value));
      return [input.name, new Tensor(String(input.type), elements, shapeFor(input, elements.length))];
    });
    const [output] = Object.values(await session.run(Object.fromEntries(feeds), session.outputNames.slice(0, 1)));
    const results = Array.from(output?.data ?? []);
    return results.length === 1 ? results[0] : results;
  };
};
