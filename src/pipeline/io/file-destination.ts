import { randomUUID } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';
import type { Catalog } from '../../catalog/catalog.js';
import { formatOfFile } from '../../catalog/formats.js';
import { makeFolder } from '../../connectors/file/folders.js';
import type { PipelineRecord, Value } from '../../library/el/record/index.js';
import { type Field, type NamedRow, type Outputer, readOptions } from '../../sdk/index.js';
import type { Target } from '../ends.js';
import { CommandError, reasonOf } from '../files/exit.js';
import { type FormatOptions, formatNamed } from '../files/formats.js';
import { STANDARD } from '../files/input-file.js';
import type { RunningStage } from '../running-stage.js';
import { layoutFor, type RowLayout, withEpochDates } from './rows.js';

export type Writing = Omit<Target & { kind: 'write' }, 'kind'>;

export interface WritingServices {
  readonly catalog: Catalog;
  /** A format for all destinations, in place of their own. */
  readonly format?: Outputer | undefined;
  /** Makes the files, and answers for what becomes of them when the run ends. */
  readonly outputs: {
    readonly options: FormatOptions;
    open(
      path: string,
      results: readonly { readonly name: string; readonly fields: readonly Field[] }[],
      format: Outputer,
    ): Promise<ReadonlyMap<string, (row: NamedRow) => void>>;
  };
  /** Throws if the file is an input or another output. */
  claim(path: string): void;
  /** Gets what ends the run. */
  fail(error: unknown): void;
}

/** One file. Records wait while it opens, which an outputer may do at its own pace. */
interface Outlet {
  write: ((value: Value) => void) | undefined;
  readonly waiting: (() => void)[];
}

/** Writes a destination's records to its file, or to a file for each path that they give. */
export class FileDestination {
  private readonly outlets = new Map<string, Outlet>();
  /** The last of the openings, which take place one after another. */
  private opening = Promise.resolve();

  constructor(
    private readonly stage: RunningStage,
    private readonly target: Writing,
    private readonly services: WritingServices,
  ) {
    stage.connect((record) => this.write(record));
  }

  /** Opens now what needs no record to open, so that a wrong path is refused before anything is read. */
  async start(): Promise<void> {
    const { fixedPath, template, isFolder, columns } = this.target;
    const format = formatAt(fixedPath ?? template, this.target, this.services);
    await this.services.outputs.options.open(configured(format, this.target, this.services), () => {});
    if (fixedPath === undefined || isFolder) return;
    this.services.claim(fixedPath);
    if (columns || format.nested) this.open(fixedPath, null);
    await this.drain();
  }

  /** Resolves when no record waits. */
  async drain(): Promise<void> {
    await this.opening;
  }

  /** With no records the file is still made, so that an older result does not pass for this one. */
  async end(): Promise<void> {
    const { fixedPath, isFolder } = this.target;
    if (fixedPath !== undefined && !isFolder && this.outlets.size === 0) this.open(fixedPath, {}, true);
    await this.drain();
  }

  private write(record: PipelineRecord): void {
    const { target, stage } = this;
    const place = target.fixedPath ?? normalised(target.pathFor(record, stage.clock.now()));
    const value = target.dates === 'epoch' ? withEpochDates(record.value) : record.value;
    const outlet = this.outlets.get(place) ?? this.open(place, value);
    if (outlet.write) outlet.write(value);
    else {
      const resume = stage.hold(record);
      outlet.waiting.push(() => resume(() => outlet.write?.(value)));
    }
  }

  private open(place: string, first: Value, isEmpty = false): Outlet {
    const { target, services } = this;
    const format = formatAt(place, target, services);
    const layout = layoutFor(format, target.columns, first);
    const extension = extensionOf(target, format);
    const path = target.isFolder ? join(place, `${target.prefix}_${randomUUID()}${extension}`) : place;
    const outlet: Outlet = { write: undefined, waiting: [] };
    this.outlets.set(place, outlet);
    this.opening = this.opening.then(async () => {
      if (place !== target.fixedPath) services.claim(path);
      outlet.write = await this.writerTo(path, configured(format, target, services, isEmpty), layout);
      for (const write of outlet.waiting.splice(0)) write();
    });
    this.opening.catch(services.fail);
    return outlet;
  }

  private async writerTo(
    path: string,
    format: Outputer,
    { fields, rowOf }: RowLayout,
  ): Promise<(value: Value) => void> {
    try {
      if (path !== STANDARD) makeFolder(dirname(path));
    } catch (error) {
      throw new CommandError(`cannot write ${path}: ${reasonOf(error)}`);
    }
    const [write] = (await this.services.outputs.open(path, [{ name: this.stage.name, fields }], format)).values();
    return (value) => write?.(rowOf(value));
  }
}

type Formats = Pick<WritingServices, 'catalog' | 'format'>;

export function formatAt(place: string, target: Writing, { catalog, format }: Formats): Outputer {
  const path = target.isFolder ? `.${target.extension}` : place;
  return (
    format ?? target.format ?? formatOfFile(catalog, 'outputer', path) ?? formatNamed(catalog, 'outputer', 'jsonl')
  );
}

/** The format with the stage's options, under those of the command line. A file with no columns gets no header. */
export function configured(format: Outputer, target: Writing, services: Formats, isEmpty = false): Outputer {
  const isOwn = services.format === undefined || format === target.format;
  const options = format.options.map((option) => ({ ...option, optional: true }));
  const own = readOptions(isOwn ? format.options : options, isOwn ? target.options : []);
  return {
    ...format,
    options,
    open: (ctx) => format.open({ ...ctx, options: { ...own, ...ctx.options, ...(isEmpty && { header: false }) } }),
  };
}

export function extensionOf(target: Writing, format: Outputer): string {
  return target.extension?.replace(/^\.?/, '.') ?? format.extensions[0] ?? '';
}

/** Two spellings of one path must not open it twice. */
function normalised(path: string): string {
  return path === STANDARD ? path : resolve(path);
}
