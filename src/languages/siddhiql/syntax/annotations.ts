import type { Cursor } from '../../shared/cursor.js';
import type { Annotation } from './tree.js';

const KEY_SEPARATORS = ['.', '-', ':'];

export function parseAnnotations(cursor: Cursor): Annotation[] {
  const annotations: Annotation[] = [];
  while (cursor.at('@')) annotations.push(parseAnnotation(cursor));
  return annotations;
}

function parseAnnotation(cursor: Cursor): Annotation {
  const first = cursor.index;
  cursor.expect('@');
  const name = cursor.list(() => cursor.name('the name of an annotation').text, ':').join(':');
  const elements: Annotation['elements'][number][] = [];
  const nested: Annotation[] = [];
  if (cursor.accept('(') && !cursor.accept(')')) {
    cursor.listUntil(')', () => {
      if (cursor.at('@')) nested.push(cursor.nested(() => parseAnnotation(cursor)));
      else elements.push({ key: parseKey(cursor), value: cursor.string('a value') });
    });
  }
  return { name, elements, nested, span: cursor.spanFrom(first) };
}

/** Reads `key =`, if that is what comes next. */
function parseKey(cursor: Cursor): string | undefined {
  const inKey = (ahead: number): boolean =>
    cursor.atName(ahead) || cursor.peek(ahead).kind === 'number' || KEY_SEPARATORS.includes(cursor.key(ahead) ?? '');
  let length = cursor.peek().kind === 'string' ? 1 : 0;
  while (inKey(length)) length++;
  if (length === 0 || cursor.key(length) !== '=') {
    if (length > 1 && cursor.key(length - 1) === ':') cursor.fail('a setting', "Write it as: key='value'.");
    return undefined;
  }
  const key = Array.from({ length }, () => cursor.next().text).join('');
  cursor.accept('=');
  return key;
}
