// `check` and `explain` for pipelines.

import type { Origin, Target } from '../../pipeline/ends.js';
import { CompileError } from '../../plan/compile-error.js';
import { counted } from '../../sdk/counted.js';
import type { AppFlags } from '../load-app.js';
import { printMessage } from '../terminal/messages.js';
import { loadPipeline } from './load.js';

export async function checkPipeline(file: string, flags: AppFlags): Promise<void> {
  const { source, reading, flow } = await loadPipeline(file, flags);
  const warnings = reading.trial();
  flow.release();
  if (warnings.length > 0)
    printMessage(`${new CompileError(source, warnings).message.replaceAll(' error[throws-', ' warning[throws-')}\n`);
  printMessage(`${file}: no errors${warnings.length > 0 ? `, ${counted(warnings.length, 'warning')}` : ''}`);
}

export async function explainPipeline(file: string, flags: AppFlags): Promise<string> {
  const { flow, origin, destinations, rules, reading } = await loadPipeline(file, flags);
  flow.release();
  const lanes = flow.stages.flatMap((stage) => [...stage.lanes, stage.errorLane]);
  const blocks = flow.stages.map((stage) => {
    const { name, kind, policy } = stage;
    const end = stage === flow.origin ? origin : destinations.find((each) => each.stage === stage)?.target;
    const outputs = lanes.filter(
      (lane) => lane.owner === stage && (lane !== stage.errorLane || lane.readers.length > 0),
    );
    const details = [
      ...(policy.required.length > 0 ? [`requires ${policy.required.map(({ text }) => text).join(', ')}`] : []),
      ...policy.preconditions.map(({ text }) => `requires ${text}`),
      ...(policy.onError === 'report' ? [] : [`on error: ${policy.onError}`]),
      ...outputs.flatMap((lane) => [
        `${lane.name && `${lane.name} `}→ ${lane.readers.map((reader) => reader.name).join(', ') || 'dropped'}`,
        ...rules.filter(({ on }) => on.text === lane.label).map(({ when }) => `  watched for ${when.text}`),
      ]),
    ];
    return [`${name === kind.key ? '' : `${name}: `}${end ? describeEnd(end) : kind.key}`, ...details].join('\n  ');
  });
  const calls = [...reading.calls].sort().join(', ');
  return [...blocks, ...(calls ? [`\nfunctions: ${calls}`] : [])].join('\n');
}

function describeEnd(end: Origin | Target): string {
  if (end.kind === 'trash') return end.kind;
  if (end.kind === 'source' || end.kind === 'sink') return `${end.kind} ${end.type.name}`;
  const format = end.format ? ` as ${end.format.name}` : '';
  if (end.kind === 'data') return `read raw data${format}`;
  const path = end.kind === 'read' ? end.path : (end.fixedPath ?? end.template);
  return `${end.kind} ${path === '-' ? `standard ${end.kind === 'read' ? 'input' : 'output'}` : path}${format}`;
}
