import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ArgumentError, type Bridge, type CallSite, messageOf, openBridge, optionalPackage } from '../../sdk/index.js';
import { passedBy, positionsOf, readerOf } from '../pmml/binding.js';
import { withModelFile } from '../pmml/loading.js';
import type { OnnxInput, OnnxRequest } from './onnx-worker.js';

const RUNTIME = 'onnxruntime-web';
const TIME_LIMIT = 60_000;

/** The runtime is large and slow to start, so all models of a process share one. */
let shared: Promise<Bridge<OnnxRequest, unknown>> | undefined;

function runtimeFile(): string {
  const file = optionalPackage(RUNTIME);
  if (file) return file;
  throw new Error(`an ONNX model needs the package ${RUNTIME}. Install it with "npm install ${RUNTIME}"`);
}

function connect(): Promise<Bridge<OnnxRequest, unknown>> {
  const module = new URL('./onnx-worker.js', import.meta.url);
  shared ??= openBridge<OnnxRequest, unknown>({ module, data: runtimeFile(), timeout: TIME_LIMIT }).catch((error) => {
    shared = undefined;
    throw error;
  });
  return shared;
}

/** A model travels with each request, at no cost in shared memory, so that the worker is free to forget it. */
function readModel(file: string): OnnxRequest['model'] {
  const contents = readFileSync(file);
  const bytes = new Uint8Array(new SharedArrayBuffer(contents.length));
  bytes.set(contents);
  return { bytes, digest: createHash('sha256').update(contents).digest('hex') };
}

/** Scores a row with an ONNX file, and gives its first output: one value, or a list of several. */
export async function onnxScoring(
  site: CallSite,
): Promise<(row: readonly unknown[], listed: readonly unknown[]) => unknown> {
  const model = withModelFile(site, readModel);
  const bridge = await connect();
  const inputs = withModelFile(site, () => bridge.call({ model }) as OnnxInput[]);
  const passed = passedBy(site);
  const [only] = inputs;
  const names = inputs.map(({ name }) => name);
  const groups =
    only && inputs.length === 1
      ? [passed.fields.map((_field, index) => index)]
      : positionsOf(names, passed).map((position) => [position]);
  for (const [index, { name, size }] of inputs.entries()) {
    const count = groups[index]?.length;
    if (size !== undefined && size !== count) {
      throw new ArgumentError('inputs', `give ${count} values to the model's input "${name}", which takes ${size}`);
    }
  }
  const readers = passed.fields.map((field, position) => {
    const input = inputs[groups.findIndex((group) => group.includes(position))];
    return input && readerOf(field, input.type === 'string' || input.type === 'int64');
  });
  return (row, listed) => {
    const given = passed.isListed ? listed : row;
    const values = groups.map((group) => group.map((position) => readers[position]?.(given[position]) ?? null));
    try {
      return bridge.call({ model, values });
    } catch (cause) {
      throw new Error(`the ONNX model failed: ${messageOf(cause)}`, { cause });
    }
  };
}
