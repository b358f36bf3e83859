import type { AppPlan } from '../../plan/app.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Diagnostic, Source, Span } from '../../plan/diagnostic.js';

/** Refuses each source, sink and store that none of Flink's connectors can stand in for. */
export function refuseStrangers(plan: AppPlan, source: Source): void {
  const refusal = (what: string, span: Span, flag: string): Diagnostic => ({
    code: 'no-flink-connector',
    message: `Flink has no counterpart of ${what}`,
    span,
    hint: `Replace it with ${flag}, or go through Kafka.`,
  });
  const problems = [
    ...plan.sources.map(({ entry, stream, settings }) =>
      refusal(`the ${entry.name} source`, settings.span, `--input ${stream}=FILE`),
    ),
    ...plan.sinks.map(({ entry, stream, settings }) =>
      refusal(`the ${entry.name} sink`, settings.span, `--output ${stream}=FOLDER`),
    ),
    ...[...plan.tables.values()].flatMap(({ name, store }) =>
      store ? refusal(`the ${store.entry.name} store`, store.span, `--table ${name}=FILE`) : [],
    ),
  ];
  if (problems.length > 0) throw new CompileError(source, problems);
}
