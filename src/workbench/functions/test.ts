import { checkProject } from '../../testing/project.js';
import { statusOf } from '../../testing/report.js';
import type { TestReport } from '../api.js';
import type { Bench } from '../worker/bench.js';

export async function runTests({ words }: { readonly words?: readonly string[] }, bench: Bench): Promise<TestReport[]> {
  const reports: TestReport[] = [];
  for await (const report of checkProject(bench.files.folder, bench.requireProject(), words))
    reports.push({ ...report, status: statusOf(report) });
  return reports;
}
