import { pastingHint } from '../../catalog/pasted-yaml.js';
import { parseYamlDocument } from '../../catalog/yaml-document.js';
import type { Diagnostic, Span } from '../../plan/diagnostic.js';
import { Refusal, refuse } from '../../plan/problems.js';
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLError } from '../../vendor/yaml.js';

export interface WrittenScalar {
  readonly kind: 'scalar';
  readonly value: unknown;
  /** As it was typed, so that `007` is still there for a setting that takes text. */
  readonly text: string;
  readonly span: Span;
  /** Where `text` starts in the file, unless escapes or folding have changed it. */
  readonly offset: number | undefined;
}

export type WrittenEntry = readonly [key: WrittenScalar, value: Written];

export interface WrittenMap {
  readonly kind: 'map';
  readonly entries: readonly WrittenEntry[];
  readonly span: Span;
}

/** A part of a YAML or JSON file, with its place. */
export type Written =
  WrittenScalar | WrittenMap | { readonly kind: 'list'; readonly items: readonly Written[]; readonly span: Span };

const MOST_NODES = 200_000;
const DEEPEST = 50;

/** What a line that does not parse may show. */
const EXPRESSION_OR_PATH = /\$\{|\[[\d*]/;
const QUOTE_IT = 'Put quotes around an expression or a path that holds ": " or " #", or that stands inside { } or [ ].';

export function parseWritten(source: string): Written {
  // YAML allows a lone carriage return as a line end, but the parser does not.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const { document, targets, error } = parseYamlDocument(text, { intAsBigInt: true });
  if (error) throw new Refusal([syntaxError(text, error)]);
  let count = 0;

  function convert(node: ParsedNode | null | undefined, around: Span, depth: number): Written {
    const span = node ? { start: node.range[0], end: node.range[1] } : around;
    if (++count > MOST_NODES || depth > DEEPEST)
      refuse('limit', `This has more than ${MOST_NODES} values, or nests more than ${DEEPEST} deep`, span);
    if (isAlias(node)) {
      const target = targets.get(node) as ParsedNode | undefined;
      if (target) return convert(target, span, depth + 1);
      refuse('syntax', `There is no anchor "${node.source}"`, span, 'Put quotes around a value that starts with "*".');
    }
    if (isSeq(node)) return { kind: 'list', items: node.items.map((item) => convert(item, span, depth + 1)), span };
    if (isMap(node)) {
      const entries = node.items.map((pair): WrittenEntry => {
        const key = convert(pair.key, span, depth + 1);
        if (key.kind !== 'scalar') refuse('syntax', 'A key must be text: put it in quotes', key.span);
        return [key, convert(pair.value, key.span, depth + 1)];
      });
      return { kind: 'map', entries, span };
    }
    const [value, typed] = isScalar(node) ? [node.value, node.source] : [null, ''];
    const at = text.slice(span.start, span.end).indexOf(typed);
    return { kind: 'scalar', value, text: typed, span, offset: at < 0 ? undefined : span.start + at };
  }
  return convert(document.contents, { start: 0, end: 1 }, 0);
}

function syntaxError(text: string, { message, pos: [start, end], code }: YAMLError): Diagnostic {
  const line = text.slice(text.lastIndexOf('\n', start) + 1).split('\n', 1)[0] ?? '';
  return {
    code: code === 'RESOURCE_EXHAUSTION' ? 'limit' : 'syntax',
    message: code === 'MULTIPLE_DOCS' ? 'A file holds one pipeline' : message,
    span: { start, end },
    hint:
      code === 'DUPLICATE_KEY' || code === 'RESOURCE_EXHAUSTION'
        ? undefined
        : (pastingHint(text) ?? (EXPRESSION_OR_PATH.test(line) ? QUOTE_IT : undefined)),
  };
}

export function isBlank(node: Written): boolean {
  return node.kind === 'scalar' && node.value === null;
}

export function entryOf(node: Written | undefined, key: string): WrittenEntry | undefined {
  return node?.kind === 'map' ? node.entries.find(([{ text }]) => text === key) : undefined;
}

/** The place in the file of a part of a scalar's text. */
export function spanIn({ offset, span }: WrittenScalar, { start, end }: Span): Span {
  return offset === undefined ? span : { start: offset + start, end: offset + end };
}
