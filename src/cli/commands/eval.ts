import { loadProject } from '../../catalog/project.js';
import { expression } from '../../engine/expression/index.js';
import { codeFrame } from '../../plan/code-frame.js';
import { ProcessingError } from '../../runtime/errors/error-record.js';
import { messageOf, parseJson, toJson } from '../../sdk/index.js';
import { CommandError, EXIT } from '../exit.js';
import { keyValues } from '../flags.js';
import type { AppFlags } from '../load-app.js';
import { logger, printMessage } from '../terminal/messages.js';
import { printResult } from '../terminal/results.js';

interface EvalFlags extends AppFlags {
  readonly record?: string;
  readonly attribute?: readonly string[];
  readonly field?: string;
}

export async function evaluate(text: string, flags: EvalFlags): Promise<void> {
  const record = recordOf(flags.record ?? '{}');
  const header = { attributes: Object.fromEntries(keyValues('--attribute', flags.attribute)), field: flags.field };
  const params = Object.fromEntries(keyValues('--set', flags.set));
  const { catalog, notices } = await loadProject(process.cwd(), { functions: flags.functions ?? [] });
  for (const notice of notices) printMessage(notice);
  if (!text.includes('${'))
    printMessage('This has no ${…}, so it is plain text. In a shell, put it in single quotes, or write \\${.');
  const rule = await expression(text, { catalog, params, logger });
  try {
    printResult(`${toJson(rule.evaluate(record, header))}\n`);
  } catch (error) {
    const place = error instanceof ProcessingError && error.records[0]?.place;
    if (!place) throw error;
    const lines = [error.message, ...codeFrame({ name: place.file, text }, place.span)];
    throw new CommandError(lines.join('\n  '), EXIT.errors, { cause: error.cause });
  }
}

function recordOf(json: string): unknown {
  try {
    return parseJson(json, false);
  } catch (error) {
    throw new CommandError(`--record takes JSON, such as '{"n": 1}': ${messageOf(error)}`);
  }
}
