import { cancel, intro, isCancel, outro, select, text } from '@clack/prompts';
import type { Entry } from '../../catalog/catalog.js';
import { messageOf } from '../../sdk/index.js';
import { TEMPLATES } from '../../workbench/new/kinds/index.js';
import { type Answers, KINDS, parseInputs, parseOutputs, requireFreeName } from '../../workbench/new/request.js';

class Cancelled extends Error {}

async function answer<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const given = await question;
  if (isCancel(given)) throw new Cancelled();
  return given as Exclude<T, symbol>;
}

/** Asks until `check` does not throw. Enter alone gives `usual`. */
async function askText(message: string, usual: string, check: (answer: string) => unknown): Promise<string> {
  function validate(typed = ''): string | undefined {
    try {
      check(typed.trim() || usual);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
  return (await answer(text({ message, placeholder: usual, defaultValue: usual, validate }))).trim() || usual;
}

async function askSignature(kind: Answers['kind']): Promise<string | undefined> {
  const rule = TEMPLATES[kind].signature;
  if (!rule) return undefined;
  const [usualInputs = '', usualOutputs = ''] = rule.usual.split('->');
  const withoutNone = (typed: string): string => (typed === 'none' ? '' : typed);
  const inputs = await askText(
    'Parameters, as name:type with commas between, or none',
    usualInputs || 'none',
    (typed) => parseInputs(withoutNone(typed)),
  );
  if (rule.results === 'none') return withoutNone(inputs);
  const message = rule.results === 'one' ? 'Result type' : 'Columns that it adds, as name:type, or none';
  const outputs = await askText(message, usualOutputs, (typed) => parseOutputs(kind, withoutNone(typed)));
  return `${withoutNone(inputs)}->${withoutNone(outputs)}`;
}

/** Asks for what the command line left out. Gives nothing after Ctrl-C or Escape. */
export async function ask(given: Partial<Answers>, entries: readonly Entry[]): Promise<Answers | undefined> {
  intro('millrace new');
  try {
    const options = KINDS.map((value) => ({ value, label: `${value.padEnd(16)} ${TEMPLATES[value].summary}` }));
    const kind = given.kind ?? (await answer(select({ message: 'What kind?', options })));
    const name = await askText('Name, such as fee or trade:fee', '', (typed) => requireFreeName(kind, typed, entries));
    const signature = given.signature ?? (await askSignature(kind));
    const description = given.description ?? (await askText('What does it do? (optional)', '', () => {}));
    outro();
    return { kind, name, signature, description };
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel('Nothing was written.');
    return undefined;
  }
}
