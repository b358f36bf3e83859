import {
  type Alias,
  type Document,
  isScalar,
  type Node,
  type ParseOptions,
  parseDocument,
  type SchemaOptions,
  visit,
  YAMLParseError,
} from '../vendor/yaml.js';

/** The parser takes some hundred times a text's size in memory. */
const LONGEST_TEXT = 2 ** 20;

export interface ParsedYaml {
  readonly document: Document.Parsed;
  /** What each alias stands for. */
  readonly targets: ReadonlyMap<Alias, Node | undefined>;
  readonly error: YAMLParseError | undefined;
}

/** Finds repeated keys and aliases' targets in one pass. The library searches anew for each, which is quadratic. */
export function parseYamlDocument(text: string, options?: ParseOptions & SchemaOptions): ParsedYaml {
  const isTooLong = text.length > LONGEST_TEXT;
  const document = parseDocument(isTooLong ? '' : text, { ...options, prettyErrors: false, uniqueKeys: false });
  const targets = new Map<Alias, Node | undefined>();
  const failed = (start: number, code: YAMLParseError['code'], message: string): ParsedYaml => ({
    document,
    targets,
    error: new YAMLParseError([start, start + 1], code, message),
  });
  const [error] = document.errors;
  if (isTooLong) return failed(0, 'RESOURCE_EXHAUSTION', `This has more than ${LONGEST_TEXT} characters`);
  if (error?.code === 'RESOURCE_EXHAUSTION') return failed(error.pos[0], error.code, 'This nests too deep');
  if (error) return { document, targets, error };

  const anchors = new Map<string, Node>();
  const keysOf = new Map<unknown, Set<unknown>>();
  let repeated: Node | undefined;
  visit(document, {
    Alias: (_, alias) => void targets.set(alias, anchors.get(alias.source)),
    Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)),
    Pair(_, { key }, path) {
      if (!isScalar(key)) return;
      const keys = keysOf.get(path.at(-1)) ?? new Set();
      if (keys.has(key.value)) repeated ??= key;
      keysOf.set(path.at(-1), keys.add(key.value));
    },
  });
  if (repeated) return failed(repeated.range?.[0] ?? 0, 'DUPLICATE_KEY', 'Map keys must be unique');
  return { document, targets, error };
}
