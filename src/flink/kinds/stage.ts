import { openStage } from '../app/stage-task.js';
import type { AppWork } from '../app/work.js';
import { logger } from '../worker/log.js';
import type { Task, TaskContext } from '../worker/task.js';
import { graphOf } from './carried-app.js';
import { errorLogOf, Origins } from './error-records.js';

export async function openTask(context: TaskContext<AppWork>): Promise<Task> {
  const { work } = context.job;
  const errors = errorLogOf(context);
  const origins = new Origins(work);
  return openStage(context, {
    graph: await graphOf(work),
    source: work.source,
    timekeeping: work.timekeeping,
    logger,
    report: (record, tie) => errors.addAt({ ...record, ...origins.originOf(tie) }),
  });
}
