import { freeName } from '../wiring.js';
import { Config, type Findings, objectsIn, oneOrList, type Settings, textsIn } from './config.js';
import { ENDS } from './ends.js';
import { PROCESSORS } from './processors.js';
import { TRANSPORTS } from './transports.js';

const TRANSLATORS = { ...ENDS, ...TRANSPORTS, ...PROCESSORS };

export type FindingsFor = (stage: Settings) => Findings;

export const kindOf = (stage: Settings): string => String(stage.stageName).split('_').at(-1) ?? '';

/** `SchemaGeneratorDProcessor` is the Schema Generator. */
export const titleOf = (stage: Settings): string =>
  kindOf(stage)
    .replace(/D?(Processor|(Push)?Source|Target|Executor)$/, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ');

export const labelOf = (stage: Settings): string => String(Object(stage.uiInfo).label ?? stage.instanceName);

/** The stages in an order in which each follows those that it reads, and what `from` calls each exported lane. */
export function translateStages(exported: readonly Settings[], findingsFor: FindingsFor) {
  const labels = new Map<string, string>();
  const taken = new Set<string>();
  const read = new Set(exported.flatMap((stage) => textsIn(stage.inputLanes)));
  const stages: Settings[] = [];
  const waiting = [...exported];
  const isReady = (stage: Settings): boolean => textsIn(stage.inputLanes).every((lane) => labels.has(lane));

  for (let previous = ''; waiting.length > 0; ) {
    const follows = (each: Settings): boolean =>
      isReady(each) && textsIn(each.inputLanes).some((lane) => labels.get(lane) === previous);
    const [stage] = waiting.splice(Math.max(0, waiting.findIndex(waiting.some(follows) ? follows : isReady)), 1) as [
      Settings,
    ];
    const findings = findingsFor(stage);
    if (!isReady(stage)) findings.lack('it reads a lane that no stage before it writes');
    const name = freeName(slugOf(labelOf(stage)), taken);
    const from = textsIn(stage.inputLanes).map((lane) => labels.get(lane));
    const { body, lanes } = translate(stage, findings);
    stages.push({ name, from: from.length === 0 || from.join() === previous ? undefined : oneOrList(from), ...body });
    previous = name;

    for (const lane of textsIn(stage.eventLanes)) {
      labels.set(lane, name);
      if (read.has(lane)) findings.lack('its events are not supported', 'eventLanes');
    }
    for (const [lane, own] of lanes) {
      const label = own === '' ? name : `${name}.${own}`;
      labels.set(lane, label);
      if (read.has(lane)) continue;
      findings.note(`nothing reads ${label}, so its records go to the trash`);
      previous = freeName('unread', taken);
      stages.push({ name: previous, from: label, trash: true });
    }
  }
  return { stages, labels };
}

function slugOf(label: string): string {
  return (
    label
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'stage'
  );
}

function translate(stage: Settings, findings: Findings): { body: Settings; lanes: (readonly [string, string])[] } {
  const kind = kindOf(stage);
  const outputs = textsIn(stage.outputLanes);
  const config = Config.of(stage.configuration, findings);
  const service = Config.of(
    objectsIn(stage.services).flatMap((each) => each.configuration),
    findings,
  );
  const listed = (name: string) => {
    const texts = config.texts(name);
    return texts.length > 0 ? oneOrList(texts) : undefined;
  };
  const common = {
    required: listed('stageRequiredFields'),
    preconditions: listed('stageRecordPreconditions'),
    onError: config.choose('stageOnRecordError', { TO_ERROR: undefined, DISCARD: 'discard', STOP_PIPELINE: 'stop' }),
  };
  let lanes = outputs.map(
    (lane, index) => [lane, kind === 'DeDupDProcessor' && index > 0 ? 'duplicates' : ''] as [string, string],
  );
  let body: Settings | undefined;
  if (kind === 'SelectorDProcessor') ({ body, lanes } = selector(config, outputs));
  else if (Object.hasOwn(TRANSLATORS, kind)) body = TRANSLATORS[kind]?.(config, service);
  if (!body) {
    findings.lack(`the stage ${titleOf(stage)} (${stage.stageName}) is not supported`);
    return { body: {}, lanes };
  }
  config.finish();
  service.finish();
  return { body: { ...common, ...body }, lanes };
}

function selector(config: Config, outputs: readonly string[]): { body: Settings; lanes: [string, string][] } {
  const route = new Map<string, string>();
  const lanes = config.list('lanePredicates').map((entry, index): [string, string] => {
    const [ending = '', predicate = ''] = [entry.text('outputLane'), entry.text('predicate')];
    const own = predicate === 'default' ? predicate : `case-${index + 1}`;
    if (own !== 'default') route.set(own, predicate);
    const lane = outputs.find((each) => each === ending) ?? outputs.find((each) => each.endsWith(ending));
    return [lane ?? ending, own];
  });
  return { body: { route }, lanes };
}
