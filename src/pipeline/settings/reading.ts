import type { Catalog } from '../../catalog/catalog.js';
import { Compiler } from '../../engine/expression/compiler.js';
import type { Results, Setting, SettingsOptions, SettingUse } from '../../engine/expression/settings.js';
import { defaultLogger } from '../../engine/logger.js';
import { FieldPath, type FieldPattern, PipelineRecord } from '../../library/el/record/index.js';
import type { Diagnostic, Span } from '../../plan/diagnostic.js';
import { Refusal, refuse } from '../../plan/problems.js';
import { CallError } from '../../runtime/errors/failure.js';
import { type Logger, messageOf } from '../../sdk/index.js';
import { FieldNames } from './field-names.js';
import { type Reach, Spellings } from './spellings.js';
import { spanIn, type WrittenScalar } from './written.js';

/** Says where in the file an expression failed. */
export class SettingError extends Error {
  constructor(
    readonly span: Span,
    override readonly cause: unknown,
  ) {
    super(messageOf(cause));
  }
}

export interface Compiled<Result> extends Setting<Result> {
  readonly text: string;
}

export const EMPTY_RECORD = new PipelineRecord(null);

/** Compiles the expressions of one pipeline, and remembers them. */
export class Reading {
  /** Every function that the pipeline calls. */
  readonly calls = new Set<string>();
  readonly fieldNames = new FieldNames();
  readonly catalog: Catalog;
  readonly logger: Logger;
  private readonly compiler: Compiler;
  private readonly perRecord: Setting<unknown>[] = [];

  constructor(readonly options: SettingsOptions) {
    this.catalog = options.catalog;
    this.logger = options.logger ?? defaultLogger;
    this.compiler = new Compiler(options);
  }

  /** An expression with a `catalog` of its own is not among those that `trial` tries. */
  async compile<As extends keyof Results>(
    node: WrittenScalar,
    use: SettingUse<As>,
    catalog?: Catalog,
  ): Promise<Compiled<Results[As]>> {
    const compiler = catalog ? new Compiler({ ...this.options, catalog }) : this.compiler;
    const setting = await compiler.compile(node.text, use).catch((error) => rethrowIn(node, error));
    for (const name of setting.calls) this.calls.add(name);
    this.fieldNames.noteExpression(node.text);
    const compiled: Compiled<Results[As]> = {
      ...setting,
      text: node.text,
      evaluate(record, scope) {
        try {
          return setting.evaluate(record, scope);
        } catch (error) {
          throw new SettingError(error instanceof CallError ? spanIn(node, error.call.span) : node.span, error);
        }
      },
    };
    if (use.reads !== 'nothing' && !catalog) this.perRecord.push(compiled);
    return compiled;
  }

  /** Works out a setting that does not depend on the record. */
  async once(node: WrittenScalar): Promise<string> {
    if (!node.text.includes('${')) return node.text;
    const setting = await this.compile(node, { as: 'string', reads: 'nothing' });
    try {
      return setting.evaluate(EMPTY_RECORD);
    } catch (error) {
      return refuse('invalid-setting', messageOf(error), error instanceof SettingError ? error.span : node.span);
    }
  }

  /** A path with a filter keeps its `${…}`. Any other is worked out first. */
  async pattern(node: WrittenScalar, reach: Reach): Promise<FieldPattern> {
    const hasFilter = /\[\$\{.*\b(f|record):/s.test(node.text);
    for (const [name] of hasFilter ? node.text.matchAll(/\brecord:\w+/g) : []) this.calls.add(name);
    const text = hasFilter ? node.text : await this.once(node);
    this.fieldNames.notePath(text);
    this.fieldNames.noteExpression(text);
    const place = text === node.text ? node : { ...node, offset: undefined };
    return this.compiler.pattern(text, this.spellingsOf(text).within(reach)).catch((error) => rethrowIn(place, error));
  }

  spellingsOf(path: string): Spellings {
    return new Spellings(path, this.fieldNames, this.logger);
  }

  /** Tries each expression on an empty record, and describes the calls that throw. */
  trial(): Diagnostic[] {
    return this.perRecord.flatMap((setting) => {
      try {
        setting.evaluate(new PipelineRecord({}), { field: { path: FieldPath.ROOT, value: null }, variables: [[]] });
        return [];
      } catch (error) {
        if (!(error instanceof SettingError && error.cause instanceof CallError)) return [];
        return {
          code: 'throws-on-empty',
          message: `${error.cause.call.site.name} throws on an empty record: ${messageOf(error.cause.cause)}`,
          span: error.span,
          hint: "A missing field reaches it as '', 0 or null, so a record that lacks one would become an error record.",
        };
      }
    });
  }
}

function rethrowIn(node: WrittenScalar, error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  throw new Refusal(error.diagnostics.map((each) => ({ ...each, span: spanIn(node, each.span) })));
}
