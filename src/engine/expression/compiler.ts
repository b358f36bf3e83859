import { Build } from '../../codegen/build.js';
import { type Code, js, type Part } from '../../codegen/code.js';
import { emit } from '../../codegen/expression.js';
import {
  elCatalog,
  type PlanOptions,
  planTemplate,
  type ResultForm,
  type TemplatePlan,
} from '../../languages/el/index.js';
import { type FieldFilter, FieldPattern, type OtherNames } from '../../library/el/record/index.js';
import { parseSegments, type Segment } from '../../library/el/record/path-syntax.js';
import { DriftMemory, type Scope } from '../../library/el/scope.js';
import { callsOfExprs } from '../../plan/contents.js';
import { Refusal, refuse } from '../../plan/problems.js';
import { wallClock } from '../../runtime/time/clock.js';
import { messageOf } from '../../sdk/index.js';
import { defaultLogger } from '../logger.js';
import { Setups } from '../setup.js';
import type { Results, Setting, SettingsOptions, SettingUse } from './settings.js';

const NO_SCOPE: Scope = Object.freeze({});

/** A planned text whose calls are set up. */
interface Ready {
  readonly plan: TemplatePlan;
  readonly build: Build;
}

/** Compiles the settings of stages. Its methods reject with a `Refusal`, whose spans are offsets into `text`. */
export class Compiler {
  private readonly shared: Pick<PlanOptions, 'catalog' | 'params' | 'now'>;
  private readonly startTime: number;

  constructor(private readonly options: SettingsOptions) {
    const { catalog, params = {}, clock = wallClock } = options;
    this.shared = { catalog: elCatalog(catalog), params, now: () => clock.now() };
    this.startTime = clock.now();
  }

  /** Text with any number of `${…}` parts. */
  async compile<As extends keyof Results>(text: string, use: SettingUse<As>): Promise<Setting<Results[As]>> {
    const ready = await this.prepare(text, use.as, use);
    const params = [js`record`, js`scope = ${ready.build.module.bind(NO_SCOPE, 'noScope')}`];
    const evaluate = generate<Setting<Results[As]>['evaluate']>(ready, params, (result) => [
      js`const root = record.value;`,
      result,
    ]);
    const { value: _, ...facts } = ready.plan;
    return { ...facts, evaluate };
  }

  /** A field path with wildcards and `[${…}]` filters. */
  async pattern(text: string, otherNames?: OtherNames): Promise<FieldPattern> {
    const filters = new Map<string, Setting<boolean>>();
    for (const segment of segmentsOf(text)) {
      if (segment.kind !== 'filter') continue;
      const filter = this.compile(segment.expression, { as: 'bool', reads: 'field' });
      filters.set(segment.expression, await filter.catch((error) => rethrowMoved(error, segment.start)));
    }
    const filterFor = (expression: string): FieldFilter => {
      const filter = filters.get(expression) as Setting<boolean>;
      return (record, field) => filter.evaluate(record, { field });
    };
    return new FieldPattern(text, filterFor, otherNames);
  }

  async prepare(
    text: string,
    form: ResultForm,
    { reads, variables = [] }: Omit<SettingUse<never>, 'as'>,
  ): Promise<Ready> {
    const { facts = {}, logger = defaultLogger, clock } = this.options;
    const own = { facts, drift: new DriftMemory(), startTime: this.startTime };
    const plan = planTemplate(text, form, { ...this.shared, reads, variables, own });
    const setups = new Setups(undefined, logger, clock);
    await setups.run(callsOfExprs(plan.value));
    if (setups.diagnostics.length > 0) throw new Refusal(setups.diagnostics);
    return { plan, build: new Build(undefined, setups.calls, true) };
  }
}

/** Makes a function. `body` gets the statement that returns the result, which reads `root`, `record` and `scope`. */
export function generate<F>({ plan, build }: Ready, params: readonly Code[], body: (result: Code) => Part): F {
  const inputs = { time: js`null`, columns: [js`root`, js`record`, js`scope`] };
  const name = build.module.function('evaluate', params, () => body(js`return ${emit(plan.value, inputs, build)};`));
  return build.module.run<F>(name).value;
}

function segmentsOf(text: string): Segment[] {
  try {
    return parseSegments(text);
  } catch (error) {
    return refuse('invalid-path', messageOf(error), { start: 0, end: text.length });
  }
}

function rethrowMoved(error: unknown, offset: number): never {
  if (!(error instanceof Refusal)) throw error;
  throw new Refusal(
    error.diagnostics.map((each) => ({
      ...each,
      span: { start: each.span.start + offset, end: each.span.end + offset },
    })),
  );
}
