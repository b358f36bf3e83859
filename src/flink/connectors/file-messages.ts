import { LineCutter } from '../../connectors/file/lines.js';
import type { SinkOptions, SourceOptions } from '../../connectors/file/options.js';
import type { Config } from '../../engine/connections/configure.js';
import { decoderFor } from '../../engine/connections/decoding.js';
import { encoderFor } from '../../engine/connections/encoding.js';
import type { InputFile } from '../../pipeline/files/input-file.js';
import { type Batches, batches, type Rejection, type Row } from '../../pipeline/files/rows.js';
import {
  decodeText,
  decoding,
  lineReader,
  type Message,
  messageOf,
  type NamedRow,
  type Payload,
  type Reader,
  type Sink,
} from '../../sdk/index.js';

/** The rows of a file source, through its mapping. */
export function messagesOf(file: InputFile, { mapping, context, title }: Config): Batches {
  const options = context.options as SourceOptions;
  const { mode = 'line', encoding = 'utf-8' } = options;
  const decoder = decoderFor(mapping);
  const pending: (Row | Rejection)[] = [];
  const reject = (reason: unknown, line: number, input: unknown): void => {
    pending.push({ line, message: `${title}: ${messageOf(reason)}`, input });
  };
  const take = (payload: Payload, line: number, heading?: Message['heading']): void => {
    const { rows, faults } = decoder.decode({ payload, heading });
    for (const { reason, input } of faults) reject(reason, line, input);
    for (const values of rows) pending.push({ line, time: undefined, values: values as unknown[] });
  };

  const cutter = new LineCutter({ ...context, options }, file.name, {}, take);
  const emit = ([text]: unknown[], line: number): void => cutter.push(text as string, line);
  const lines = lineReader({ fields: [], options, emit, reject }, (text) => [text], { keepBlank: true });
  const byLine: Reader = {
    read: lines.read,
    end() {
      lines.end?.();
      cutter.end();
    },
  };
  const chunks: Uint8Array[] = [];
  const whole: Reader<Uint8Array> = {
    read: (chunk) => chunks.push(chunk),
    end() {
      const bytes = Buffer.concat(chunks);
      if (bytes.length > 0) take(mode === 'binary.full' ? bytes : decodeText(bytes, encoding), 1);
    },
  };
  return batches(file, mode === 'line' ? decoding(byLine, encoding) : whole, pending);
}

/** What a file sink writes at the start of each file, and for each event. */
export function fileEncoder(config: Config<Sink>): { readonly heading: string; encode(event: NamedRow): Payload } {
  const separates = (config.context.options as SinkOptions)['add.line.separator'] !== false;
  const { heading, payloadOf } = encoderFor(config);
  return {
    heading,
    encode(event) {
      const payload = payloadOf(event) as Payload;
      if (!separates) return payload;
      if (typeof payload !== 'string') return Buffer.concat([payload, Buffer.from('\n')]);
      return payload.endsWith('\n') ? payload : `${payload}\n`;
    },
  };
}
