import { createRequire } from 'node:module';

export interface XValue {
  stringValue(): string;
}

interface NodeSet<Node> extends XValue {
  nodes: Node[];
  size: number;
  tree: unknown;
  members?: Set<Node>;
  add(node: Node): void;
  toArray(): Node[];
}

/** What is used of the library, whose own declarations lack it and bring in the browser's. */
export interface XPathLibrary<Node> {
  parse(text: string): { evaluate(options: object): XValue & { nodes?: Node[] } };
  XNodeSet: { new (): NodeSet<Node>; prototype: NodeSet<Node> };
  XNumber: new () => XValue & { numberValue(): number };
  XBoolean: new () => XValue & { booleanValue(): boolean };
}

let loaded: XPathLibrary<unknown> | undefined;

export function xpathLibrary<Node>(): XPathLibrary<Node> {
  if (!loaded) {
    loaded = ownCopyOf<XPathLibrary<unknown>>('xpath');
    loaded.XNodeSet.prototype.add = add;
  }
  return loaded as XPathLibrary<Node>;
}

/** The library's own scans the whole set for each node that it adds, so n matches would take n² steps. */
function add(this: NodeSet<unknown>, node: unknown): void {
  if (!this.members && this.size > 16) this.members = new Set(this.nodes);
  if (this.members ? this.members.has(node) : this.nodes.includes(node)) return;
  this.members?.add(node);
  this.tree = null;
  this.size = this.nodes.push(node);
}

/** A copy of a package that nothing else in the process shares, and that may therefore be changed. */
function ownCopyOf<Exports>(name: string): Exports {
  const require = createRequire(import.meta.url);
  const file = require.resolve(name);
  const shared = require.cache[file];
  delete require.cache[file];
  try {
    return require(file);
  } finally {
    if (shared) require.cache[file] = shared;
    else delete require.cache[file];
  }
}
