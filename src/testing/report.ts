import { describeValue } from '../sdk/index.js';

/** One thing that was tried. A note is worth reading, but is no failure. */
export interface Check {
  readonly name: string;
  readonly status: 'passed' | 'noted' | 'failed';
  readonly details: readonly string[];
}

/** All that was tried on one function, or in one file of app tests. */
export interface Report {
  /** A function's signature, or a file's name. */
  readonly subject: string;
  readonly checks: readonly Check[];
}

/** A check that has failed if there is anything to say. */
export function verdict(name: string, failure: readonly string[] = []): Check {
  return { name, status: failure.length > 0 ? 'failed' : 'passed', details: failure };
}

export function note(name: string, details: readonly string[] = []): Check {
  return { name, status: 'noted', details };
}

export const NEEDS_EXAMPLE = 'Add an example with arguments that it accepts.';

export function hasFailed({ checks }: Report): boolean {
  return checks.some(({ status }) => status === 'failed');
}

export function statusOf(report: Report): Check['status'] {
  return hasFailed(report) ? 'failed' : report.checks.some(({ status }) => status === 'passed') ? 'passed' : 'noted';
}

export function describeRow(row: readonly unknown[]): string {
  return row.map(describeValue).join(', ');
}

export function describeRows(rows: readonly (readonly unknown[])[]): string {
  return rows.map((row) => `(${describeRow([row].flat())})`).join(' ') || 'no rows';
}

export const MARKS = { passed: '✓', noted: '!', failed: '✗' } as const;

/** What passed takes one line in all. `mark` may add colour. */
export function formatReport(report: Report, mark = (status: Check['status']): string => MARKS[status]): string {
  const passed = report.checks.filter(({ status }) => status === 'passed').map(({ name }) => name);
  const others = report.checks.filter(({ status }) => status !== 'passed');
  const status = statusOf(report);
  return [
    `${mark(status)} ${report.subject}`,
    ...(passed.length > 0 ? [`    ${status === 'failed' ? 'passed: ' : ''}${passed.join(', ')}`] : []),
    ...others.flatMap((check) => [
      `  ${mark(check.status)} ${check.name}`,
      ...check.details.flatMap((detail) => detail.split('\n')).map((line) => `      ${line}`),
    ]),
  ].join('\n');
}

/** Its message shows the reports that hold a failure. */
export class TestFailure extends Error {
  override readonly name = 'TestFailure';

  constructor(readonly reports: readonly Report[]) {
    super(reports.flatMap((report) => (hasFailed(report) ? `\n${formatReport(report)}` : [])).join(''));
  }
}
