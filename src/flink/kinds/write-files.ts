import type { Config } from '../../engine/connections/configure.js';
import { FormatOptions, formatNamed } from '../../pipeline/files/formats.js';
import { messageOf, type Sink, type Writer } from '../../sdk/index.js';
import type { AppWork, WriterWork } from '../app/work.js';
import { openWriter, type Part } from '../app/writer-task.js';
import { configsOfApp } from '../connectors/configs.js';
import { fileEncoder } from '../connectors/file-messages.js';
import { PartBytes } from '../worker/part-bytes.js';
import type { Task, TaskContext } from '../worker/task.js';
import { graphOf } from './carried-app.js';
import { errorLogOf } from './error-records.js';

/** Each part is a whole file of its format, with its own header and ending. */
export async function openTask(context: TaskContext<AppWork>): Promise<Task> {
  const { work } = context.job;
  const graph = await graphOf(work);
  const position = context.node - graph.nodeOfWriter(0);
  const [stream, own] = [work.shape.writers[position] as string, work.writers[position] as WriterWork];
  const fields = graph.fieldsOf(stream);
  const errors = errorLogOf(context);

  const bytes = new PartBytes(context, 'isGzip' in own && own.isGzip);
  const { write, flush } = bytes;
  const begin = async (): Promise<Writer> => {
    if ('connector' in own) {
      const { heading, encode } = fileEncoder(configsOfApp(graph.plan).sinks[own.connector] as Config<Sink>);
      write(heading);
      return { write: (event) => write(encode(event)) };
    }
    const format = formatNamed(graph.plan.catalog, 'outputer', own.format);
    const written = new FormatOptions('--output-option', work.flags.outputOption);
    return written.open(format, (options) => format.open({ name: stream, fields, options, write }));
  };

  return openWriter(context, fields, async (): Promise<Part> => {
    const writer = await begin();
    return {
      write(event, time) {
        try {
          writer.write(event);
        } catch (cause) {
          errors.add({ message: `cannot write a row: ${messageOf(cause)}`, input: event, stream, time, cause });
        }
      },
      flush,
      end() {
        writer.end?.();
        bytes.end();
      },
    };
  });
}
