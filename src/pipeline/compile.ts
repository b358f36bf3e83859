import { basename } from 'node:path';
import type { Catalog } from '../catalog/catalog.js';
import { didYouMean } from '../catalog/suggest.js';
import { catalogFor } from '../engine/catalog.js';
import { defaultLogger } from '../engine/logger.js';
import { CompileError } from '../plan/compile-error.js';
import type { Source, Span } from '../plan/diagnostic.js';
import { mapAll, Refusal, refuse } from '../plan/problems.js';
import { placesIn } from '../runtime/host.js';
import { wallClock } from '../runtime/time/clock.js';
import type { Logger } from '../sdk/index.js';
import type { PipelineOptions } from './api.js';
import { parameters, pipelineDocument, type StageEntry, stageEntry } from './document.js';
import { DESTINATIONS, ORIGINS, type Origin, type Target } from './ends.js';
import { Flow } from './flow.js';
import { type Rule, watcherFor } from './rules.js';
import type { RunningStage } from './running-stage.js';
import { Reading } from './settings/reading.js';
import { blaming, inTurn } from './settings/shape.js';
import { entryOf, isBlank, parseWritten, type Written } from './settings/written.js';
import { processorOf } from './stages/index.js';
import { isExport } from './streamsets/export.js';
import { laneNamed, wire } from './wiring.js';

export interface Destination {
  readonly stage: RunningStage;
  readonly target: Target;
}

/** A pipeline that is ready once each destination's stage has been connected. */
export interface CompiledPipeline {
  readonly source: Source;
  readonly flow: Flow;
  readonly origin: Origin;
  readonly destinations: readonly Destination[];
  readonly rules: readonly Rule[];
  /** A stage hides values, which an error record's input would give away. */
  readonly hidesValues: boolean;
  readonly reading: Reading;
  readonly catalog: Catalog;
  readonly logger: Logger;
}

export async function compilePipeline(text: string, options: PipelineOptions): Promise<CompiledPipeline> {
  const logger = options.logger ?? defaultLogger;
  let source: Source = { name: options.file ?? 'pipeline', text };
  if (isExport(text)) {
    const { yaml, notes } = (await import('./streamsets/index.js')).importPipeline(source);
    for (const note of notes) logger.warn(note);
    source = { name: `${source.name} (as imported)`, text: yaml };
  }
  try {
    return await compileSource(source, options, logger);
  } catch (error) {
    throw error instanceof Refusal ? new CompileError(source, error.diagnostics) : error;
  }
}

async function compileSource(source: Source, options: PipelineOptions, logger: Logger): Promise<CompiledPipeline> {
  const root = parseWritten(source.text);
  const { clock = wallClock } = options;
  const id = basename(options.file ?? 'pipeline').replace(/\.\w+$/, '');
  const title = entryOf(root, 'title')?.[1];
  const facts = { pipeline: { id, name: id, title: title?.kind === 'scalar' ? title.text : id }, ...options.facts };
  const shared = { catalog: catalogFor(options), clock, logger, facts };
  const params = await parametersOf(root, new Reading(shared), source, options.params ?? {}, logger);
  const reading = new Reading({ ...shared, params });

  const { stages: written, rules, errorRecords } = await pipelineDocument.read(root, reading);
  const entries = await withEnds(written, reading);
  const flow = new Flow(clock, placesIn(source), errorRecords === 'original');
  wire(flow, entries);
  mapAll(rules, (rule) => laneNamed(flow.stages, rule.on).watchers.push(watcherFor(rule, logger)));

  const destinations: Destination[] = [];
  const builds = flow.stages.map((stage, index) => async () => {
    const { key, settings, span } = entries[index] as StageEntry;
    const kind = processorOf(key);
    if (kind) stage.processor = await blaming(span, () => kind.build(settings, stage));
    if (key in DESTINATIONS) destinations.push({ stage, target: settings as Target });
    if (key === 'trash') stage.connect(() => stage.drop());
    if (reading.calls.has('record:path')) tracePath(stage);
  });
  await inTurn(builds);
  return {
    source,
    flow,
    origin: entries[0]?.settings as Origin,
    destinations,
    rules,
    hidesValues: entries.some(({ key, settings }) => processorOf(key)?.hides?.(settings)),
    reading,
    catalog: shared.catalog,
    logger,
  };
}

async function parametersOf(
  root: Written,
  reading: Reading,
  { text }: Source,
  given: Readonly<Record<string, unknown>>,
  logger: Logger,
): Promise<Record<string, unknown>> {
  const node = entryOf(root, 'parameters')?.[1];
  const declared = node ? await parameters.read(node, reading) : [];
  const words = new Set(text.match(/\w+/g));
  for (const name of Object.keys(given).filter((each) => !words.has(each))) {
    const guess = didYouMean(
      name,
      declared.map(([key]) => key.text),
    );
    logger.warn(`The pipeline has no parameter ${name}. ${guess ?? ''}`.trim());
  }
  const defaults = mapAll(declared, ([{ text: name, span }, value]) => {
    if (isBlank(value) && !Object.hasOwn(given, name))
      refuse('missing-parameter', `${name} has no value`, span, `Give it one with --set ${name}=…`);
    return [name, plainOf(value.value, value.text)];
  });
  return { ...Object.fromEntries(defaults), ...given };
}

/** A number stays one only if that loses nothing of what was typed. */
function plainOf(value: unknown, typed: string): unknown {
  if (typeof value === 'boolean') return value;
  return typeof value !== 'string' && String(Number(typed)) === typed ? Number(typed) : typed;
}

/** With no origin a pipeline reads standard input, and a last stage that is no destination feeds standard output. */
async function withEnds(entries: readonly StageEntry[], reading: Reading): Promise<StageEntry[]> {
  const standard = async (key: string, { span }: { span: Span }): Promise<StageEntry[]> => [
    { ...(await stageEntry.read(parseWritten(`${key}: '-'`), reading)), span },
  ];
  const [first, last] = [entries[0], entries.at(-1)] as [StageEntry, StageEntry];
  return [
    ...(first.key in ORIGINS ? [] : await standard('read', first)),
    ...entries,
    ...(last.key in DESTINATIONS ? [] : await standard('write', last)),
  ];
}

function tracePath({ name, observers }: RunningStage): void {
  observers.push({
    enter(record) {
      record.stagesPath = record.stagesPath === undefined ? name : `${record.stagesPath}:${name}`;
    },
  });
}
