import path from 'node:path';
import { relativePath } from '../../catalog/paths.js';
import { DateReader } from '../../connectors/values/dates.js';
import { toTime } from '../../connectors/values/row-time.js';
import { FieldPath, PipelineRecord, plainValue, typeOf } from '../../library/el/record/index.js';
import { type CompiledPipeline, compilePipeline } from '../../pipeline/compile.js';
import { type FlowError, Halt } from '../../pipeline/flow.js';
import { attributesOf } from '../../pipeline/io/intake.js';
import { filesAt } from '../../pipeline/io/listing.js';
import { openRecords, type Parsing, parsingFor } from '../../pipeline/io/records.js';
import { pictureOf } from '../../pipeline/picture.js';
import type { RunningStage } from '../../pipeline/running-stage.js';
import { leavesOf, spell } from '../../pipeline/stages/fields.js';
import { messageOf } from '../../sdk/index.js';
import type { Draft, Field, Preview, PreviewRequest, PreviewStep } from '../api.js';
import { attempt } from '../files.js';
import type { Bench } from '../worker/bench.js';
import { firstRows } from './inputs.js';
import { type Cue, type InputStep, Rehearsal } from './rehearsal.js';
import { type Look, shown } from './shown.js';

const MOST_FIELDS = 200;
const MOST_FILES = 20;

export async function previewPipeline(request: PreviewRequest, bench: Bench): Promise<Preview> {
  return (await PipelineRun.of(request, bench)).play(request);
}

export class PipelineRun {
  /** For each stage, the types by path. */
  readonly fields = new Map<string, Map<string, string>>();
  private atWork: RunningStage | undefined;
  private isOver = false;

  static async of({ path: file, text, variables }: Draft, bench: Bench, catalog = bench.catalog): Promise<PipelineRun> {
    const rehearsal = new Rehearsal(bench);
    const { clock, recording } = rehearsal;
    const options = { catalog, file, params: variables ?? {}, clock, logger: recording.notes };
    return new PipelineRun(await compilePipeline(text, options), rehearsal, bench);
  }

  private constructor(
    private readonly pipeline: CompiledPipeline,
    private readonly rehearsal: Rehearsal,
    private readonly bench: Bench,
  ) {
    const { flow, destinations } = pipeline;
    for (const stage of flow.stages) this.watch(stage);
    for (const { stage } of destinations.filter(({ target }) => target.kind !== 'trash')) {
      const names = new Set<string>();
      const typeAt = (name: string): string =>
        this.fields.get(stage.name)?.get(FieldPath.ROOT.child(name).text) ?? 'object';
      const add = rehearsal.recording.result(stage.name, stage.name, () =>
        [...names].map((name) => ({ name, type: typeAt(name) })),
      );
      stage.connect((record) => {
        this.left(stage, record);
        const value = plainValue(record.value);
        if (typeof value === 'object' && names.size < MOST_FIELDS)
          for (const name of Object.keys(shown(value) ?? {})) names.add(name);
        add(value);
      });
    }
    flow.onErrors = (records) => {
      for (const record of records) this.report(record);
    };
    flow.onHalt = (halt) => this.halted(halt);
  }

  isDestination(name: string): boolean {
    return this.pipeline.destinations.some(({ stage }) => stage.name === name);
  }

  fieldsOf(stage: string): Field[] {
    return [...(this.fields.get(stage) ?? [])].map(([name, type]) => ({ name, type }));
  }

  async play({ steps, limit }: Pick<PreviewRequest, 'steps' | 'limit'>, timeLimit?: number): Promise<Preview> {
    const { flow } = this.pipeline;
    const hasInput = steps.some(({ kind }) => kind === 'file' || kind === 'events');
    const own = hasInput ? [] : await this.ownInput();
    const all: PreviewStep[] = [...own, ...steps, ...(steps.length === 0 ? [{ kind: 'flush' } as const] : [])];
    const end = (): void => {
      flow.end();
      this.isOver = true;
    };
    const player = {
      read: (step: InputStep, most: number) => this.cuesOf(step, most, own.includes(step)),
      flush: () => this.unlessOver(end),
      culprit: () => ({ name: this.atWork && `the stage ${this.atWork.name}`, node: this.atWork?.name }),
    };
    try {
      await this.rehearsal.play({ steps: all, ...(limit && { limit }) }, player, timeLimit);
      return this.rehearsal.recording.finish();
    } finally {
      if (!this.bench.isSpoiled) flow.release();
    }
  }

  private async ownInput(): Promise<InputStep[]> {
    const { origin } = this.pipeline;
    const { files } = this.bench;
    if (origin.kind === 'data') return [{ kind: 'events', text: origin.text }];
    const inProject = (file: string): string => relativePath(files.folder, path.resolve(file));
    const isThere = (file: string): boolean => file === '' || attempt(() => files.has(file)) === true;
    if (origin.kind === 'read' && origin.path !== '-' && isThere(inProject(origin.path))) {
      const found = (await filesAt(origin.path, origin, this.pipeline.logger)).map(inProject).filter(isThere);
      return found.slice(0, MOST_FILES).map((file) => ({ kind: 'file', path: file }));
    }
    this.rehearsal.recording.notes.info(
      'The origin is no file of this project. Choose a sample file, or type some records.',
    );
    return [];
  }

  private async cuesOf(step: InputStep, limit: number, isOwn: boolean): Promise<Cue[]> {
    const { flow, origin } = this.pipeline;
    const { catalog, files } = this.bench;
    const settings: Parsing = origin.kind === 'source' ? { columns: origin.columns } : origin;
    // Typed records are told by their looks, whatever the origin reads.
    const parsing = isOwn ? settings : step.kind === 'file' ? parsingFor(settings, catalog, step.path) : {};
    const { rows, name, rootOf, decimalCommas } = await firstRows(step, limit, files, (input) =>
      openRecords(input, parsing, this.pipeline, {}),
    );
    const attributes = step.kind === 'file' && readsHeader(this.pipeline) ? attributesOf(step.path) : undefined;
    const timePath = step.time ? FieldPath.parse(step.time.replace(/^(?![/[])/, '/')) : undefined;
    const dates = new DateReader(undefined);
    return rows.map((row): Cue => {
      const where = `${name}:${row.line}`;
      const refusal = (message: string, input: unknown): Cue => ({
        where,
        send: () => this.unlessOver(() => flow.reject(new Error(message), input)),
      });
      if ('message' in row) return refusal(row.message, row.input);
      const record = new PipelineRecord(rootOf(row.values), `${name}::${row.line}`, flow.origin.name);
      record.decimalCommas = decimalCommas;
      if (attributes) record.attributes = new Map(attributes);
      const input = attempt(() => plainValue(record.value));
      try {
        const time = timePath && toTime(plainValue(timePath.get(record) ?? null), dates);
        return { where, time, input, send: () => this.unlessOver(() => flow.send(record)) };
      } catch (error) {
        return refusal(`${step.time}: ${messageOf(error)}`, input);
      }
    });
  }

  private unlessOver(work: () => void): void {
    try {
      if (!this.isOver) work();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.halted(error);
    }
  }

  private halted({ record }: Halt): void {
    this.isOver = true;
    this.report(record);
    this.rehearsal.recording.notes.info(`The stage ${record.stage} has "onError: stop", so the run ended there.`);
  }

  private report({ message, input, stage, function: name, place }: FlowError): void {
    this.rehearsal.recording.error({ message, input, node: stage, function: name, span: place?.span });
  }

  private watch(stage: RunningStage): void {
    const log = this.rehearsal.recording.node(stage.name);
    this.fields.set(stage.name, new Map());
    const enter = (record: PipelineRecord): void => {
      this.atWork = stage;
      log.enter(lookAt(record), { isAlone: true });
    };
    stage.observers.push({ enter, fail: (message) => log.fail(message) });
    for (const lane of stage.lanes) lane.watchers.push((record) => this.left(stage, record, lane.name));
  }

  private left({ name }: RunningStage, record: PipelineRecord, lane?: string): void {
    this.rehearsal.recording.node(name).leave(lookAt(record), lane);
    const fields = this.fields.get(name) ?? new Map();
    for (const { path, value } of leavesOf(record))
      if (fields.size < MOST_FIELDS && !fields.has(spell(path))) fields.set(spell(path), typeOf(value).toLowerCase());
  }
}

const lookAt =
  (record: PipelineRecord): Look =>
  () => ({ value: shown(plainValue(record.value)), picture: pictureOf(record) });

function readsHeader({ reading }: CompiledPipeline): boolean {
  return [...reading.calls].some((name) => name.startsWith('record:attribute'));
}
