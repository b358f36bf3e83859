import path from 'node:path';
import { loadProject, type ProjectOptions } from '../catalog/project.js';
import type { CompileOptions } from '../engine/api.js';
import { catalogFor } from '../engine/catalog.js';
import type { Definition } from '../sdk/index.js';
import { type AppUnderTest, runSteps, type Step } from './app/steps.js';
import { checkDefinition } from './kinds/index.js';
import { checkProject } from './project.js';
import { hasFailed, type Report, TestFailure, verdict } from './report.js';

export type { Step } from './app/steps.js';
export { type Check, type Report, TestFailure } from './report.js';

function conclude(reports: Report[]): Report[] {
  if (reports.some(hasFailed)) throw new TestFailure(reports);
  return reports;
}

export interface FunctionTestOptions extends Pick<CompileOptions, 'catalog'> {
  /** What the function gets as `ctx.parameter`. Its examples are then not run. */
  readonly parameter?: string;
}

/** Tries a definition, or its overloads, on its examples, edge values and laws. Rejects with a `TestFailure`. */
export async function testFunction(
  definitions: Definition | readonly Definition[],
  options: FunctionTestOptions = {},
): Promise<Report[]> {
  const functions = [definitions].flat();
  const catalog = catalogFor({ catalog: options.catalog, functions });
  const reports: Report[] = [];
  for (const definition of functions) {
    const entry = {
      name: definition.name,
      definition,
      origin: { kind: 'object' },
      parameter: options.parameter,
    } as const;
    reports.push(await checkDefinition({ entry, catalog }));
  }
  return conclude(reports);
}

export type AppTestOptions = Pick<CompileOptions, 'functions' | 'catalog' | 'variables' | 'file'> &
  Pick<AppUnderTest, 'connect' | 'start'>;

/** Plays steps against an app, on a clock of its own. Rejects with a `TestFailure` or a `CompileError`. */
export async function testApp(text: string, steps: readonly Step[], options: AppTestOptions = {}): Promise<void> {
  const { file = 'app' } = options;
  const failure = await runSteps({ ...options, text, file, catalog: catalogFor(options) }, steps);
  if (failure) conclude([{ subject: file, checks: [verdict(`step ${failure.step + 1}`, failure.lines)] }]);
}

/** Does what `millrace test` does in a folder. Rejects with a `TestFailure`. */
export async function testProject(folder: string, options: ProjectOptions = {}): Promise<Report[]> {
  const reports: Report[] = [];
  for await (const report of checkProject(path.resolve(folder), await loadProject(folder, options)))
    reports.push(report);
  return conclude(reports);
}
