import { parseYamlDocument } from '../../catalog/yaml-document.js';
import { isAlias, isCollection, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from '../../vendor/yaml.js';
import { WorkbenchError } from '../errors.js';
import { type Collection, commentInFlow, commentsIn, endOf, type Member, Members } from './members.js';
import { fitsOnLine, indented, inline, isPlainList, isPlainMap, item, type Plain, pair, quoted } from './render.js';

export type Path = readonly (string | number)[];

/** A YAML or JSON text that is changed by splicing, so that all else keeps its comments and its layout. */
export class YamlText {
  private source = '';
  private root: ParsedNode | null = null;
  private readonly lineEnd: string;
  private readonly mark: string;
  private readonly isJson: boolean;

  constructor(text: string) {
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    this.isJson = /^\s*\{\s*"/.test(text);
    this.mark = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.load(text.slice(this.mark.length).replace(/\r\n?/g, '\n'));
    if (this.root && !isMap(this.root)) throw new WorkbenchError('The text must be lines of "key: value"');
  }

  get text(): string {
    return this.mark + this.source.replaceAll('\n', this.lineEnd);
  }

  /** Makes the value at a path equal to this one, by the smallest changes. Missing maps on the way are made. */
  set(path: Path, value: Plain): void {
    const node = this.at(path);
    if (node && isSame(node, value)) return;
    if (isMap(node) && isPlainMap(value) && value.size > 0) this.setEntries(path, value);
    else if (isSeq(node) && isPlainList(value) && value.length > 0) this.setItems(path, node.items, value);
    else if (isMap(node) && !node.flow && isPlainList(value) && value.some(isPlainMap)) {
      this.enlist(node);
      this.set(path, value);
    } else this.replace(path, value);
  }

  /** Adds a key before all others, or changes it where it stands. */
  setFirst(path: Path, key: string, value: Plain): void {
    if (this.at([...path, key])) this.set([...path, key], value);
    else this.rearrange(path, (members) => [members.make(pair(key, value, members.style)), ...members.all]);
  }

  remove(path: Path): void {
    const parent = path.slice(0, -1);
    const index = indexIn(this.at(parent), path.at(-1));
    if (index >= 0) this.rearrange(parent, ({ all }) => all.toSpliced(index, 1));
  }

  insert(list: Path, index: number, value: Plain): void {
    if (!isSeq(this.at(list))) this.set(list, [value]);
    else this.rearrange(list, (members) => members.all.toSpliced(index, 0, members.make(item(value, members.style))));
  }

  rearrange(path: Path, change: (members: Members) => readonly Member[]): void {
    const node = this.at(path) as Collection;
    const members = new Members(this.source, node, this.styleOf(node));
    this.load(members.textWith(change(members)));
  }

  private setEntries(path: Path, value: ReadonlyMap<string, Plain>): void {
    const node = (): Collection => this.at(path) as Collection;
    const wanted = [...value.keys()];
    const written = keysOf(node());
    const [holder] = [...value].find(([, each]) => isPlainMap(each) && written.some((key) => each.has(key))) ?? [];
    if (holder !== undefined && !written.some((key) => value.has(key))) this.nest(path, holder);

    // A new key in the place of one that goes is that one renamed, so its line keeps its comment.
    const old = keysOf(node());
    old.forEach((key, index) => {
      const name = wanted[index];
      if (name === undefined || value.has(key) || old.includes(name)) return;
      const [start, end] = (node() as YAMLMap.Parsed).items[index]?.key.range ?? [0, 0];
      this.load(this.source.slice(0, start) + quoted(name, this.styleOf(node())) + this.source.slice(end));
    });
    for (const [key, each] of value) this.set([...path, key], each);
    const keys = keysOf(node());
    if (keys.join('\n') !== wanted.join('\n'))
      this.rearrange(path, ({ all }) => wanted.flatMap((key) => all[keys.indexOf(key)] ?? []));
  }

  /** Moves a map's entries under one new key, as when a setting's short form has to be spelt out. */
  private nest(path: Path, key: string): void {
    const node = this.at(path) as Collection;
    const [start] = node.range;
    const end = endOf(this.source, node);
    const inner = this.source.slice(start, end);
    const indent = ' '.repeat(start - this.source.lastIndexOf('\n', start) - 1);
    const name = quoted(key, this.styleOf(node));
    const nested = node.flow ? `{ ${name}: ${inner} }` : indented(`${name}:\n${indent}${inner}`, '  ');
    this.load(this.source.slice(0, start) + nested + this.source.slice(end));
  }

  /** Makes a block map the one item of a list, as when a stage gets a second rule. */
  private enlist(node: Collection): void {
    const [start, end] = [node.range[0], endOf(this.source, node)];
    const entry = indented(`- ${this.source.slice(start, end)}`, '  ');
    this.load(this.source.slice(0, start) + entry + this.source.slice(end));
  }

  /** Items that are equal at either end stay as they are. */
  private setItems(path: Path, old: readonly ParsedNode[], values: readonly Plain[]): void {
    const shared = Math.min(old.length, values.length);
    let tail = 0;
    while (tail < shared && isSame(old.at(-1 - tail) as ParsedNode, values.at(-1 - tail) as Plain)) tail++;
    const head = shared - tail;
    values.slice(0, values.length - tail).forEach((value, index) => {
      if (index < head) this.set([...path, index], value);
      else this.insert(path, index, value);
    });
    if (old.length > shared) this.rearrange(path, ({ all }) => all.toSpliced(head, old.length - shared));
  }

  private replace(path: Path, value: Plain): void {
    const [above, step = ''] = [path.slice(0, -1), path.at(-1)];
    const parent = this.at(above);
    const node = this.at(path);
    const { source } = this;
    if (!isCollection(parent)) {
      if (above.length > 0) this.replace(above, new Map([[String(step), value]]));
      else this.load(`${source.replace(/(?<=[^\n])$/, '\n')}${pair(String(step), value, 'block')}\n`);
      return;
    }
    const style = this.styleOf(parent as Collection);
    const isBlock = isCollection(node) ? !node.flow : isScalar(node) && /^BLOCK/.test(node.type ?? '');
    const staysOnLine = style !== 'block' || fitsOnLine(value) || (isCollection(node) && node.items.length > 0);
    const isPlain = node && node.range[0] < node.range[1] && !isBlock;
    const hasComments = isPlain && commentsIn(source.slice(node.range[0], node.range[1])).length > 0;
    if (hasComments && style !== 'block') throw commentInFlow();
    if (isPlain && staysOnLine && !hasComments) {
      this.load(source.slice(0, node.range[0]) + inline(value, style) + source.slice(node.range[1]));
      return;
    }
    const index = indexIn(parent, step);
    const written = isMap(parent) ? pair(String(step), value, style) : item(value, style);
    this.rearrange(above, (members) =>
      index < 0 ? [...members.all, members.make(written)] : members.all.with(index, members.remake(index, written)),
    );
  }

  private styleOf(node: Collection): Members['style'] {
    return this.isJson ? 'json' : node.flow ? 'flow' : 'block';
  }

  private at(path: Path): ParsedNode | undefined {
    let node = this.root ?? undefined;
    for (const step of path) {
      if (isAlias(node))
        throw new WorkbenchError(`This is shared through the anchor "${node.source}". Change it in the text`);
      const index = indexIn(node, step);
      node = (isMap(node) ? node.items[index]?.value : isSeq(node) ? node.items[index] : undefined) ?? undefined;
    }
    return node;
  }

  private load(text: string): void {
    const { document, error } = parseYamlDocument(text);
    if (error) throw new WorkbenchError(`The text cannot be changed here: ${error.message}`);
    this.source = text;
    this.root = document.contents;
  }
}

const typedAs = (node: ParsedNode | null): string | undefined => (isScalar(node) ? node.source : undefined);
const keysOf = (map: Collection): string[] => (isMap(map) ? map.items.map(({ key }) => typedAs(key) ?? '') : []);

function indexIn(node: ParsedNode | undefined, step: string | number | undefined): number {
  if (isMap(node)) return keysOf(node).indexOf(String(step));
  return isSeq(node) && typeof step === 'number' && step < node.items.length ? step : -1;
}

function isSame(node: ParsedNode | null, value: Plain): boolean {
  if (isSeq(node))
    return (
      isPlainList(value) &&
      value.length === node.items.length &&
      node.items.every((each, at) => isSame(each, value[at] ?? null))
    );
  if (isMap(node)) {
    const wanted = isPlainMap(value) ? [...value] : undefined;
    const matches = node.items.every(
      ({ key, value: each }, at) => typedAs(key) === wanted?.[at]?.[0] && isSame(each, wanted?.[at]?.[1] ?? null),
    );
    return wanted?.length === node.items.length && matches;
  }
  return (value === null || typeof value !== 'object') && typedAs(node) === String(value ?? '');
}
