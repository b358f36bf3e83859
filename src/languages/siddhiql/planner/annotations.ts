import { guessOrList } from '../../../catalog/suggest.js';
import type { Settings } from '../../../plan/app.js';
import { refuse } from '../../../plan/problems.js';
import type { Annotation, Name } from '../syntax/tree.js';

// Names and keys ignore case. Callers give them in lower case.

export function findAnnotations(annotations: readonly Annotation[], ...names: readonly string[]): Annotation[] {
  return annotations.filter(({ name }) => names.includes(name.toLowerCase()));
}

/** An annotation that may be given once at most. */
export function findAnnotation(
  annotations: readonly Annotation[],
  ...names: readonly string[]
): Annotation | undefined {
  const [first, second] = findAnnotations(annotations, ...names);
  if (second) refuse('invalid-annotation', `@${second.name} is given twice`, second.span, 'Keep one of them.');
  return first;
}

export function optionOf({ elements }: Annotation, ...keys: readonly string[]): Name | undefined {
  return elements.find(({ key }) => key !== undefined && keys.includes(key.toLowerCase()))?.value;
}

/** Refuses any other key, since a misspelt one would silently leave a default in force. */
export function allowKeys({ name, elements }: Annotation, keys: readonly string[]): void {
  const stray = elements.find(({ key }) => !keys.includes(key?.toLowerCase() ?? ''));
  if (!stray) return;
  const message = stray.key === undefined ? `A value in @${name} needs a key` : `@${name} has no key "${stray.key}"`;
  refuse('invalid-annotation', message, stray.value.span, guessOrList(stray.key ?? '', keys, 'Its keys are'));
}

/** An option's value, which must be one of these lower-case words in any case. */
export function choiceOf<const Word extends string>(
  annotation: Annotation,
  key: string,
  words: readonly Word[],
): Word | undefined {
  const value = optionOf(annotation, key);
  if (!value) return undefined;
  const word = words.find((each) => each === value.text.toLowerCase());
  const choices = words.map((each) => `'${each}'`).join(' or ');
  return (
    word ??
    refuse('invalid-annotation', `The ${key} of @${annotation.name} is ${choices}, not '${value.text}'`, value.span)
  );
}

/** The `@purge` annotation, unless it is switched off. */
export function enabledPurge(annotations: readonly Annotation[], keys: readonly string[]): Annotation | undefined {
  const purge = findAnnotation(annotations, 'purge');
  if (!purge || choiceOf(purge, 'enable', ['true', 'false']) === 'false') return undefined;
  allowKeys(purge, ['enable', 'interval', ...keys]);
  return purge;
}

export function settingsOf({ name, elements, nested, span }: Annotation): Settings {
  const options = new Map<string, string>();
  for (const { key, value } of elements) if (key !== undefined) options.set(key.toLowerCase(), value.text);
  return {
    name: name.toLowerCase(),
    options,
    elements: elements.map(({ key, value }) => ({ key, value: value.text })),
    nested: nested.map(settingsOf),
    span,
  };
}
