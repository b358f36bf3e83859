import { builtIns } from '../../catalog/built-ins.js';
import { ValueReader } from '../../connectors/values/read.js';
import { fieldOf } from '../../engine/database/schema.js';
import { parseScript } from '../../languages/sql/index.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Source } from '../../plan/diagnostic.js';
import { type Batch, batchOf } from '../../plan/relational/table-source.js';
import { parseJson, type TableField } from '../../sdk/index.js';
import type { SqlFrame } from '../../server/api.js';
import { ApiError } from '../../server/errors.js';
import { CommandError } from '../exit.js';
import { Client } from '../remote/client.js';
import type { ServerFlags } from '../remote/target.js';
import { printMessage } from '../terminal/messages.js';
import { type OutputFlags, ResultWriter, type ScriptRunner } from './runner.js';

/** These describe files and limits of this machine, and the server has its own. */
const LOCAL_FLAGS = /^(functions|table|type|input.*|encoding|warehouse|memory|workers)$/;

/** Runs SQL on a server, and writes its rows here just as a local run would. */
export class RemoteRunner implements ScriptRunner {
  private readonly client: Client;
  private readonly writer: ResultWriter;

  constructor(flags: ServerFlags & OutputFlags) {
    const local = Object.keys(flags).find((key) => LOCAL_FLAGS.test(key));
    if (local) throw new CommandError(`--${local.replace(/[A-Z]/g, '-$&').toLowerCase()} cannot go with --server`);
    this.client = new Client(flags);
    this.writer = new ResultWriter(builtIns, flags);
  }

  async *runScript(source: Source, signal: AbortSignal): AsyncGenerator<number | undefined> {
    const frames = this.frames(source, signal);
    const next = async () => (await frames.next()).value;
    let frame = await next();

    /** The rows that follow a `columns` frame. */
    async function* batchesOf(columns: readonly TableField[]): AsyncGenerator<Batch> {
      const reader = new ValueReader({});
      const converters = columns.map(({ type }) => reader.json(type));
      for (frame = await next(); frame && 'rows' in frame; frame = await next())
        yield batchOf(
          frame.rows.map((row) => converters.map((convert, at) => convert(row[at]))),
          columns.length,
        );
    }

    try {
      for (const statement of parseScript(source)) {
        if (!frame) break;
        if ('columns' in frame) {
          const columns = frame.columns.map(({ name, type }) => fieldOf(name, type));
          yield await this.writer.write({ columns, batches: batchesOf(columns) }, statement);
        } else {
          if ('message' in frame) printMessage(frame.message);
          frame = await next();
        }
      }
    } finally {
      await frames.return();
    }
  }

  private async *frames(source: Source, signal: AbortSignal): AsyncGenerator<SqlFrame, void> {
    const request = { body: source.text, accept: 'application/x-ndjson', signal };
    try {
      for await (const lines of this.client.lines('POST /api/sql', request)) {
        for (const frame of lines.map((line) => parseJson(line, true) as SqlFrame)) {
          if ('error' in frame) throw ApiError.from(frame.error);
          yield frame;
        }
      }
    } catch (error) {
      const diagnostics = error instanceof ApiError ? error.details.diagnostics : undefined;
      throw diagnostics ? new CompileError(source, diagnostics) : error;
    }
  }
}
