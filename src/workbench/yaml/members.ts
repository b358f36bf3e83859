// The members of a map or a list as pieces of text, to add, drop and reorder with nothing else changed.
import {
  CST,
  isMap,
  isScalar,
  Lexer,
  type Pair,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from '../../vendor/yaml.js';
import type { Span } from '../api.js';
import { WorkbenchError } from '../errors.js';
import { indented, type Style } from './render.js';

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

export interface Member {
  /** The comments and blank lines above it, which go where it goes. */
  readonly lead: string;
  /** As it stands in the text, with the comment at the end of its last line. */
  readonly body: string;
}

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

export const commentInFlow = (): Error =>
  new WorkbenchError('This would lose a comment that stands inside { } or [ ]. Make the change in the text');

/** The lexer announces each scalar, whose text may start with # too. */
export function commentsIn(yaml: string): string[] {
  return [...new Lexer().lex(yaml)].filter((token, at, all) => token.startsWith('#') && all[at - 1] !== CST.SCALAR);
}

/** Where a node's last value ends. The parser's own range for a block takes in comments that follow it. */
export function endOf(text: string, node: ParsedNode | Pair<ParsedNode, ParsedNode | null>): number {
  if ('key' in node) return Math.max(endOf(text, node.key), node.value ? endOf(text, node.value) : 0);
  const last = 'items' in node && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, last);
  const [start, end] = node.range;
  return text.slice(0, isScalar(node) && start === end ? start : end).trimEnd().length;
}

function spansOf(text: string, node: Collection): Span[] {
  return (node.items as readonly (ParsedNode | Pair<ParsedNode, ParsedNode | null>)[]).map((member) => {
    const [start] = ('key' in member ? member.key : member).range;
    const end = endOf(text, member);
    if (node.flow) return { start, end };
    return { start: isMap(node) ? start : dashBefore(text, start, node), end: lineEnd(text, end) };
  });
}

/** An item may start on a later line than its dash, which stands in the column of the list's first. */
function dashBefore(text: string, offset: number, list: Collection): number {
  const column = list.range[0] - lineStart(text, list.range[0]);
  for (let line = lineStart(text, offset); line > list.range[0]; line = lineStart(text, line - 1))
    if (text.startsWith(`${' '.repeat(column)}-`, line)) return line + column;
  return list.range[0];
}

export class Members {
  readonly all: readonly Member[];
  private readonly region: Span;
  private readonly indent: string;
  private readonly separator: string;

  constructor(
    private readonly text: string,
    private readonly node: Collection,
    readonly style: Style,
  ) {
    const spans = spansOf(text, node);
    const [first = { start: node.range[1] - 1, end: node.range[1] - 1 }, second] = spans;
    const line = lineStart(text, first.start);
    const startsLine = text.slice(line, first.start).trim() === '';
    this.indent = ' '.repeat(first.start - line);
    // Comments above a list's first item are its own. Those above a map's first key are about the whole map.
    const comments = !node.flow && !isMap(node) && startsLine ? commentsAbove(text, line) : line;
    const start = comments < line ? text.indexOf('#', comments) : first.start;
    this.region = { start, end: spans.at(-1)?.end ?? first.end };
    this.all = spans.map((span, index) => {
      const above = spans[index - 1];
      if (node.flow && above && text.slice(above.end, span.start).includes('#')) throw commentInFlow();
      const lead = node.flow ? '' : text.slice(above ? above.end + 1 : comments, lineStart(text, span.start));
      return { lead, body: text.slice(span.start, span.end) };
    });
    const between = second ? text.slice(first.end, second.start) : startsLine ? `,\n${this.indent}` : ', ';
    this.separator = node.flow ? between : '\n';
  }

  /** A member from text that is not indented yet. */
  make(body: string): Member {
    return { lead: '', body: indented(body, this.indent) };
  }

  /** A member in the place of another, with all of that one's comments: the last beside it, and the rest above. */
  remake(index: number, body: string): Member {
    const old = this.all[index] as Member;
    const comments = commentsIn(this.indent + old.body);
    const beside = comments.pop();
    const lead = old.lead + comments.map((comment) => `${this.indent}${comment}\n`).join('');
    return { ...this.make(beside ? body.replace(/$/m, () => ` ${beside}`) : body), lead };
  }

  /** The whole text, with these members in place of the present ones. */
  textWith(members: readonly Member[]): string {
    const { text, region, node, indent } = this;
    const pieces = members.map(({ lead, body }) => (node.flow ? body : lead + indent + body));
    const before = text.slice(0, region.start);
    const kept = members.length > 0 || node.flow ? before : before.trimEnd();
    return kept + pieces.join(this.separator).trimStart() + text.slice(region.end);
  }
}

function commentsAbove(text: string, line: number): number {
  let start = line;
  while (start > 1 && /^\s*#/.test(text.slice(lineStart(text, start - 1), start))) start = lineStart(text, start - 1);
  return start;
}
