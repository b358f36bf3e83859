import { printable } from '../../catalog/marked-line.js';
import { loadProject } from '../../catalog/project.js';
import { STDOUT, writeFully } from '../../pipeline/files/descriptors.js';
import { counted } from '../../sdk/counted.js';
import { checkProject } from '../../testing/project.js';
import { formatReport, hasFailed, MARKS, type Report } from '../../testing/report.js';
import { CommandError, EXIT } from '../exit.js';
import { printMessage } from '../terminal/messages.js';
import { styled } from '../terminal/text.js';
import { awaitDebugger, pauseForBreakpoints } from '../test/debugger.js';
import type { SampleFlags } from '../test/sample.js';
import { isWatchedRun, watch } from '../test/watch.js';

interface TestFlags extends SampleFlags {
  readonly watch?: boolean;
  readonly inspect?: string | true;
}

const COLOURS = { passed: 'green', noted: 'yellow', failed: 'red' } as const;

export async function test(words: readonly string[], flags: TestFlags): Promise<void> {
  if (flags.columns !== undefined && flags.sample === undefined) throw new CommandError('--columns needs --sample');
  if (flags.watch && !isWatchedRun()) return watch([process.cwd(), ...(flags.functions ?? [])]);
  if (flags.inspect) awaitDebugger(flags.inspect);
  const project = await loadProject(process.cwd(), flags);
  for (const notice of project.notices) printMessage(notice);
  if (flags.inspect) pauseForBreakpoints();
  if (flags.sample !== undefined) {
    return (await import('../test/sample.js')).runSample(project.catalog, words, flags.sample, flags);
  }

  const reports: Report[] = [];
  for await (const report of checkProject(process.cwd(), project, words)) {
    reports.push(report);
    writeFully(STDOUT, `${format(report)}\n`);
  }
  if (reports.length === 0) throw new CommandError(nothingToTest(words));
  const failed = reports.filter(hasFailed).length;
  const untried = reports.filter(({ checks }) => checks.every(({ status }) => status === 'noted')).length;
  const counts = { passed: reports.length - failed - untried, failed, ...(untried > 0 && { 'not tried': untried }) };
  const summary = Object.entries(counts).map(([outcome, count]) => `${count} ${outcome}`);
  writeFully(STDOUT, `\n${counted(reports.length, 'test')}: ${summary.join(', ')}\n`);
  process.exitCode = failed > 0 ? EXIT.errors : EXIT.ok;
}

function format({ subject, checks }: Report): string {
  const safe = checks.map((check) => ({
    ...check,
    name: printable(check.name),
    details: check.details.map(printable),
  }));
  const report = { subject: printable(subject), checks: safe };
  return formatReport(report, (status) => styled(STDOUT, COLOURS[status], MARKS[status]));
}

function nothingToTest(words: readonly string[]): string {
  if (words.length > 0) return `no function of this project and no *.test.yaml matches "${words.join('" or "')}"`;
  return 'there are no functions and no *.test.yaml here. Start with "millrace init FOLDER" or "millrace new"';
}
