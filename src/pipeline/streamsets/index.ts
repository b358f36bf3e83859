import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source, Span } from '../../plan/diagnostic.js';
import { isPlainObject, messageOf } from '../../sdk/index.js';
import { Document, isScalar, visit } from '../../vendor/yaml.js';
import { Config, type Findings, objectsIn, pairs, type Settings } from './config.js';
import { type FindingsFor, kindOf, labelOf, titleOf, translateStages } from './graph.js';

export interface Imported {
  readonly yaml: string;
  /** Differences that change no record. */
  readonly notes: readonly string[];
}

/** Turns a StreamSets export into a pipeline. Throws a `CompileError` that names all that cannot be carried over. */
export function importPipeline(source: Source): Imported {
  const file = parse(source);
  const exported = isPlainObject(file.pipelineConfig) ? file.pipelineConfig : file;
  const lacks: Diagnostic[] = [];
  const notes: string[] = [];
  const findingsOf = (subject: string, anchor: unknown): Findings => ({
    lack: (message, setting) =>
      void lacks.push({
        code: 'unsupported',
        message: `${subject}: ${message}`,
        span: spanOf(source.text, anchor, setting),
      }),
    note: (message) => void notes.push(`${subject}: ${message}`),
  });
  const findingsFor: FindingsFor = (stage) => findingsOf(`In "${labelOf(stage)}"`, stage.instanceName);

  const own = findingsOf('In the pipeline', undefined);
  // The others are about clusters, retries and notices.
  const config = Config.of(exported.configuration, own);
  const constants = config.list('constants').map((entry) => [entry.text('key'), entry.take('value') ?? ''] as const);
  config.expect('executionMode', 'STANDALONE', 'EDGE');
  if (config.take('rateLimit')) own.note('there is no rate limit');
  if (objectsIn(exported.fragments).length > 0) own.lack('fragments are not supported', 'fragments');
  if (objectsIn(exported.stages).length === 0) own.lack('there are no stages', 'stages');
  checkSideStages(exported, findingsFor);

  const { stages, labels } = translateStages(objectsIn(exported.stages), findingsFor);
  const rules = translateRules(Object(file.pipelineRules), labels, own);
  const pipeline = {
    title: exported.title || undefined,
    description: exported.description || undefined,
    parameters: pairs(constants),
    errorRecords: config.choose('errorRecordPolicy', { ORIGINAL_RECORD: undefined, STAGE_RECORD: 'stage' }),
    stages,
    rules: rules.length > 0 ? rules : undefined,
  };
  if (lacks.length > 0) throw new CompileError(source, lacks);
  return { yaml: toYaml(pipeline, notes), notes };
}

function parse(source: Source): Settings {
  try {
    return Object(JSON.parse(source.text.replace(/^\ufeff/, '')));
  } catch (error) {
    const start = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? source.text.length);
    throw new CompileError(source, [{ code: 'syntax', message: messageOf(error), span: { start, end: start + 1 } }]);
  }
}

/** Where a stage's name stands, or the first mention of a setting after it. */
function spanOf(text: string, stageName: unknown, setting: string | undefined): Span {
  const quoted = JSON.stringify(stageName) ?? '{';
  const named = [...text.matchAll(/"instanceName"\s*:\s*/g)].map((match) => match.index + match[0].length);
  const start = named.find((at) => text.startsWith(quoted, at)) ?? 0;
  const at = setting === undefined ? -1 : text.indexOf(`${setting}"`, start);
  return at < 0 ? { start, end: start + quoted.length } : { start: at, end: at + (setting ?? '').length };
}

function checkSideStages(exported: Settings, findingsFor: FindingsFor): void {
  const stages = objectsIn([exported.errorStage, exported.startEventStages, exported.stopEventStages].flat());
  for (const stage of stages.filter((each) => kindOf(each) !== 'ToErrorNullDTarget')) {
    const { lack, note } = findingsFor(stage);
    if (stage === exported.errorStage) note('error records are printed, or written to the file that --errors names');
    else lack(`start and stop events are not supported, so ${titleOf(stage)} would not run`);
  }
}

function translateRules(all: Settings, labels: ReadonlyMap<string, string>, { note }: Findings): Settings[] {
  if (objectsIn(all.metricsRuleDefinitions).some(({ enabled }) => enabled)) note('metric rules are not kept');
  const rules = [...objectsIn(all.dataRuleDefinitions), ...objectsIn(all.driftRuleDefinitions)];
  // A rule on a lane that is gone, or with no alert, never had an effect.
  const active = rules.filter((rule) => rule.enabled && rule.alertEnabled !== false && labels.has(String(rule.lane)));
  if (active.some(({ sendEmail }) => sendEmail)) note('alerts are logged, and no mail is sent');
  return active.map((rule) => {
    const threshold = rule.thresholdValue ? Number(rule.thresholdValue) : undefined;
    return {
      name: rule.label || undefined,
      on: labels.get(String(rule.lane)),
      when: rule.condition,
      alert: rule.alertText || undefined,
      ...(rule.thresholdType === 'PERCENTAGE'
        ? { abovePercent: threshold, minRecords: rule.minVolume || undefined }
        : { above: threshold }),
      sample: rule.samplingPercentage === 100 ? undefined : rule.samplingPercentage,
    };
  });
}

function toYaml(pipeline: Settings, notes: readonly string[]): string {
  const document = new Document(pipeline, { aliasDuplicateObjects: false });
  document.commentBefore = notes.map((note) => ` ${note.replace(/\s+/g, ' ')}`).join('\n') || null;
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item) && /^[\w/.-]+$/.test(String(item.value)));
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
