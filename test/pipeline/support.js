import { pipeline } from 'millrace';

/** Compiles a pipeline, or a list of stages, and gathers all that comes of it. */
export async function open(definition, options) {
  const text =
    typeof definition === 'string'
      ? definition
      : JSON.stringify(Array.isArray(definition) ? { stages: definition } : definition);
  const result = { out: [], deliveries: [], errors: [], warnings: [] };
  const logger = { debug() {}, info() {}, warn: (message) => result.warnings.push(message), error() {} };
  result.flow = await pipeline(text, { logger, ...options });
  result.flow.on((value, delivery) => {
    result.out.push(value);
    result.deliveries.push(delivery);
  });
  result.flow.onError((record) => result.errors.push(record));
  return result;
}

export async function run(definition, records, options) {
  const result = await open(definition, options);
  for (const record of records) result.flow.send(record);
  result.flow.end();
  return result;
}

/** A StreamSets export whose stages, each `[end of stageName, settings]`, follow one another. */
export function exportOf(stages, configuration = {}) {
  const listed = (settings) => Object.entries(settings).map(([name, value]) => ({ name, value }));
  const all = [
    ['RawDataDSource', { rawData: '{}' }],
    ...stages,
    ['LocalFileSystemDTarget', { 'configs.dirPathTemplate': 'out' }],
  ];
  const exported = all.map(([kind, settings], index) => ({
    instanceName: `Stage_${index}`,
    stageName: `com_streamsets_pipeline_stage_${kind}`,
    configuration: listed(settings),
    inputLanes: index > 0 ? [`lane${index - 1}`] : [],
    outputLanes: index < all.length - 1 ? [`lane${index}`] : [],
  }));
  return JSON.stringify({ pipelineConfig: { configuration: listed(configuration), stages: exported } }, null, 2);
}
