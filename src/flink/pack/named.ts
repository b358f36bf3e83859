// What a text names, and so what a job's jar must carry. Comments name nothing: the jar is for the whole cluster to read.

import { tokenize } from '../../languages/siddhiql/syntax/lexer.js';
import { parseDocument, visit } from '../../vendor/yaml.js';

/** The values of an app's `${NAME}`, since a task manager has its own environment, and the texts that may name files. */
export function namedInApp(
  text: string,
  known: Readonly<Record<string, string | undefined>>,
): { variables: Record<string, string>; texts: string[] } {
  const used = new Map<string, string>();
  const tokens = tokenize(text, (name) => {
    const value = Object.hasOwn(known, name) ? known[name] : undefined;
    if (value !== undefined) used.set(name, value);
    return value;
  });
  const texts = tokens.flatMap((token, at) => {
    // The file of a source or a sink is data, even where a flag replaces it.
    const isData = tokens[at - 1]?.text === '=' && tokens[at - 2]?.text.toLowerCase() === 'uri';
    return /^(string|script)$/.test(token.kind) && !isData ? withQuoted(token.text) : [];
  });
  return { variables: Object.fromEntries(used), texts };
}

export function namedInPipeline(text: string): string[] {
  const texts: string[] = [];
  visit(parseDocument(text), {
    Pair: (_, { key }) => (String(key).toLowerCase() === 'file.uri' ? visit.SKIP : undefined),
    Scalar: (_, { value }) => void texts.push(...withQuoted(String(value))),
  });
  return texts;
}

/** A text, and those between quotes in it. */
function withQuoted(text: string): string[] {
  return [text, ...Array.from(text.matchAll(/(?=(['"])([^'"\n]+)\1)/g), ([, , quoted = '']) => quoted)];
}
