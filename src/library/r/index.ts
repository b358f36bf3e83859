import {
  ArgumentError,
  type Context,
  type Definition,
  openBridge,
  type ProcessorCallbacks,
  type Row,
  streamProcessor,
} from '../../sdk/index.js';
import { namedText } from '../shared/named-file.js';
import { sharing } from '../shared/sharing.js';
import { fromR, inputFor, parseOutputs, variableOf } from './variables.js';
import { readReply, writeRequest } from './wire.js';
import type { Request, Task } from './worker.js';

const STANDARD_TIME_LIMIT = 10_000;
const LONGEST_TIME_LIMIT = 86_400_000;
const START_LIMIT = 60_000;

/** The events of the chunk so far. */
interface Batch {
  last: Row | null;
  rows: unknown[][];
}

async function openScript(script: string, outputs: Context['outputs'], timeLimit: number) {
  const opening = writeRequest([
    { name: 'script', mode: 'character', values: script.split(/\r\n?|\n/) },
    { name: 'names', mode: 'character', values: outputs.map(({ name }) => name) },
    { name: 'types', mode: 'character', values: outputs.map(({ type }) => type) },
    { name: 'seconds', mode: 'double', values: [timeLimit / 1000] },
  ]);
  const data: Task = { opening, timeLimit, startLimit: START_LIMIT };
  const module = new URL('./worker.js', import.meta.url);
  const bridge = await openBridge<Request, string>({ module, data, timeout: timeLimit + 2 * START_LIMIT });
  const close = (): void => {
    bridge.call('stop');
    bridge.close();
  };
  // R starts here only to check the script, and again at the first event: an app that is never run leaves nothing.
  try {
    bridge.call('start');
  } finally {
    close();
  }
  return { run: (request: Uint8Array) => readReply(bridge.call(request)), close };
}

async function callbacksFor(site: Context, text: string): Promise<ProcessorCallbacks<Batch>> {
  const rest = site.args.slice(2);
  const limit = rest[0]?.constant && typeof rest[0].value === 'number' ? rest.shift()?.value : undefined;
  const timeLimit = Number(limit ?? STANDARD_TIME_LIMIT);
  if (!(timeLimit >= 1 && timeLimit <= LONGEST_TIME_LIMIT)) {
    throw new ArgumentError(
      'attributes',
      `start with a time limit, which must be from 1 ms to a day, not ${timeLimit}`,
    );
  }
  if (text.includes('\0')) throw new Error('the script has a NUL character. Save it as UTF-8');
  const inputs = rest.map(inputFor);
  const { outputs } = site;
  const script = await openScript(text, outputs, timeLimit);
  return {
    ...sharing(script, (): Batch => ({ last: null, rows: [] })),
    process(ctx, row, ...args) {
      if (row.expired) return ctx.emit(row, ...outputs.map(() => null));
      const values = args.slice(args.length - inputs.length);
      // A value that R cannot hold fails its own event, and not the batch.
      for (const [index, input] of inputs.entries()) variableOf(input, [values[index]]);
      ctx.state.rows.push(values);
      ctx.state.last = row;
    },
    onChunkEnd(ctx) {
      const { last, rows } = ctx.state;
      if (!last) return;
      ctx.state = { last: null, rows: [] };
      const variables = inputs.map((input, index) =>
        variableOf(
          input,
          rows.map((row) => row[index]),
        ),
      );
      const values = script.run(writeRequest(variables));
      ctx.emit(last, ...outputs.map(({ type }, index) => fromR(type, values[index] ?? null)));
    },
  };
}

const RULES =
  'Each of the `attributes` becomes an R variable of its name, and `outputs`, such as `total long, mean double`, ' +
  'names the variables to append. A batch comes as vectors, and gives one event. A duration before the attributes ' +
  'is the time limit (10 seconds).';

export const library: Definition[] = [
  streamProcessor({
    name: 'r:eval',
    description: `Runs R code. ${RULES}`,
    params: { script: 'const string', outputs: 'const string', '...attributes': 'any?' },
    columns: ({ constants }) => parseOutputs(String(constants.outputs)),
    setup: (site) => callbacksFor(site, String(site.constants.script)),
  }),
  streamProcessor({
    name: 'r:evalSource',
    description: `Runs the R code in a file. ${RULES}`,
    params: { path: 'const string', outputs: 'const string', '...attributes': 'any?' },
    columns: ({ constants }) => parseOutputs(String(constants.outputs)),
    setup: (site) => callbacksFor(site, namedText('path', String(site.constants.path))),
  }),
];
