/** A quick look, so that the importer is loaded only for an export. It may be a bare `pipelineConfig`. */
export function isExport(text: string): boolean {
  return (
    /^\s*\{/.test(text) &&
    /"pipelineConfig"\s*:\s*\{|"instanceName"\s*:[^{]*"(library|stageName)"\s*:|"outputLanes"\s*:\s*\[/.test(text)
  );
}
