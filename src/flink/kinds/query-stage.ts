import { rowMaker } from '../../engine/database/rows.js';
import { FormatOptions, formatNamed } from '../../pipeline/files/formats.js';
import type { BatchWork } from '../batch/graph.js';
import { QueryGraph } from '../batch/graph.js';
import { openQueryStage } from '../batch/stage-task.js';
import { carriedCatalog } from '../pack/project.js';
import { logger } from '../worker/log.js';
import { PartBytes } from '../worker/part-bytes.js';
import type { Task, TaskContext } from '../worker/task.js';

export async function openTask(context: TaskContext<BatchWork>): Promise<Task> {
  const { work } = context.job;
  const { fields, isGzip, outputOption } = work.result;
  const catalog = carriedCatalog(process.cwd());
  return openQueryStage(context, await QueryGraph.of(work, catalog, logger), async () => {
    const format = formatNamed(catalog, 'outputer', work.result.format);
    const bytes = new PartBytes(context, isGzip);
    const writer = await new FormatOptions('--output-option', outputOption).open(format, (options) =>
      format.open({ name: 'result', fields, options, write: bytes.write }),
    );
    const makeRow = rowMaker(fields);
    return {
      write({ length, columns }) {
        for (let row = 0; row < length; row++) writer.write(makeRow(columns, row));
      },
      end() {
        writer.end?.();
        bytes.end();
      },
    };
  });
}
