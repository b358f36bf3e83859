import type { Pipeline, PipelineOptions } from './api.js';

/** Compiles a pipeline from YAML, JSON or a StreamSets export. Rejects with a `CompileError`. Its code loads only now. */
export async function pipeline(text: string, options: PipelineOptions = {}): Promise<Pipeline> {
  const { embed } = await import('./embedded.js');
  return embed(text, options);
}
