import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { PipelineRecord } from '../../library/el/record/index.js';
import type { CompiledPipeline } from '../compile.js';
import { CommandError } from '../files/exit.js';
import { labelled } from '../files/flags.js';
import { type Input, InputFile, STANDARD } from '../files/input-file.js';
import type { ReadFlags } from '../files/rows.js';
import type { Flow } from '../flow.js';
import { filesAt } from './listing.js';
import { openRecords, type Parsing, parsingFor, textInput } from './records.js';

export interface IntakeFlags extends ReadFlags {
  readonly input?: readonly string[];
}

interface Part {
  /** Absent for raw data. */
  readonly path: string | undefined;
  readonly parsing: Parsing;
  open(signal: AbortSignal): Input;
}

/** Feeds a pipeline from its origin's files or data, or from those that `--input` puts in their place. */
export class Intake {
  rowsRead = 0;
  readonly size: number | undefined;
  readonly paths: readonly string[];
  private file: Input | undefined;
  private bytesBefore = 0;

  private constructor(
    private readonly pipeline: CompiledPipeline,
    private readonly flags: IntakeFlags,
    private readonly parts: readonly Part[],
  ) {
    this.paths = parts.flatMap(({ path }) => path ?? []);
    const stats = this.paths.map((path) => (path === STANDARD ? undefined : statSync(path)));
    this.size = stats.every((each) => each?.isFile())
      ? stats.reduce((sum, each) => sum + (each?.size ?? 0), 0)
      : undefined;
  }

  /** Nothing if the records come from a source. */
  static async of(pipeline: CompiledPipeline, flags: IntakeFlags, list = filesAt): Promise<Intake | undefined> {
    const { origin, flow, catalog } = pipeline;
    const own = origin.kind === 'source' ? { columns: origin.columns } : origin;
    const fileParts = async (path: string, parsingOf: (file: string) => Parsing): Promise<Part[]> =>
      (await list(path, origin.kind === 'read' ? origin : {}, pipeline.logger)).map((file) => ({
        path: file,
        parsing: parsingOf(file),
        open: (signal) => new InputFile(file, signal),
      }));
    const parts: Part[] = [];
    for (const { name = flow.origin.name, value } of (flags.input ?? []).map(labelled)) {
      if (name !== flow.origin.name)
        throw new CommandError(`--input ${name}=…: the origin is named ${flow.origin.name}`);
      parts.push(...(await fileParts(value, (file) => parsingFor(own, catalog, file))));
    }
    if (flags.input) return new Intake(pipeline, flags, parts);
    if (origin.kind === 'source') return undefined;
    if (origin.kind === 'read') return new Intake(pipeline, flags, await fileParts(origin.path, () => origin));
    const open = (): Input => textInput(flow.origin.name, origin.text);
    return new Intake(pipeline, { ...flags, encoding: undefined }, [{ path: undefined, parsing: origin, open }]);
  }

  get bytesRead(): number {
    return this.bytesBefore + (this.file?.bytesRead ?? 0);
  }

  /** Sends at most `most` records. `breathe` is awaited before each read. */
  async run(
    signal: AbortSignal,
    breathe: () => Promise<void>,
    most = Number.POSITIVE_INFINITY,
    into: Pick<Flow, 'send' | 'reject'> = this.pipeline.flow,
  ): Promise<void> {
    const { flow, reading } = this.pipeline;
    // Headers cost as much as a stage, and few pipelines read them.
    const needsHeader = [...reading.calls].some((name) => /^record:(id|attribute)/.test(name));
    for (const { path, parsing, open } of this.parts) {
      this.bytesBefore = this.bytesRead;
      this.file = open(signal);
      const { name } = this.file;
      const { batches, decimalCommas, rootOf, jsonOf } = await openRecords(
        this.file,
        parsing,
        this.pipeline,
        this.flags,
      );
      const attributes = needsHeader && path !== undefined && path !== STANDARD ? attributesOf(path) : undefined;
      for await (const batch of batches) {
        for (const item of batch) {
          if ('message' in item) into.reject(new Error(item.message), item.input, name, item.line);
          else {
            const record = new PipelineRecord(
              rootOf(item.values),
              needsHeader ? `${name}::${item.line}` : '',
              flow.origin.name,
            );
            record.decimalCommas = decimalCommas;
            if (attributes) record.attributes = new Map(attributes);
            into.send(record, name, item.line, jsonOf?.(item.values));
          }
          if (++this.rowsRead >= most) return;
        }
        await breathe();
      }
    }
  }
}

export function attributesOf(file: string): [string, string][] {
  const mtime = `${Math.floor(statSync(file).mtimeMs)}`;
  return Object.entries({ file, filename: basename(file), baseDir: dirname(file), mtime });
}
