import type { AggregationPlan, AppPlan, NamedWindowPlan } from './app.js';
import type { QueryPlan } from './query.js';

export function queriesOf(app: AppPlan): QueryPlan[] {
  return app.body.flatMap((part) => (part.kind === 'query' ? [part] : part.queries));
}

/** The streams and named windows whose events a query receives, each once. */
export function sourcesOf({ input }: QueryPlan): string[] {
  switch (input.kind) {
    case 'stream':
      return [input.source];
    case 'join': {
      const listening = [input.left, input.right].filter((side) => side.input.kind === 'stream' || side.triggers);
      return [...new Set(listening.map((side) => side.input.source))];
    }
    case 'pattern':
      return [...new Set(input.steps.flatMap((step) => step.operands.map((operand) => operand.source)))];
  }
}

export type FlowNode = QueryPlan | NamedWindowPlan | AggregationPlan | string;

/** How events move through an app. */
export class Flow {
  private readonly edges = new Map<FlowNode, FlowNode[]>();
  private readonly depths = new Map<FlowNode, number>();
  private readonly written = new Set<FlowNode>();
  private readonly looping = new Set<FlowNode>();

  constructor(app: AppPlan) {
    for (const window of app.windows.values()) this.connect(window, window.name);
    for (const aggregation of app.aggregations.values()) this.connect(aggregation.input.source, aggregation);
    for (const query of queriesOf(app)) {
      const { target } = query.action;
      this.connect(query, app.windows.get(target) ?? target);
      for (const source of sourcesOf(query)) this.connect(source, query);
    }
    for (const [source, readers] of [...this.edges]) {
      const faults = typeof source === 'string' ? app.streams.get(source)?.faultStream : undefined;
      if (faults) for (const reader of readers) this.connect(reader, faults);
    }
    this.layOut();
  }

  hasReaders(stream: string): boolean {
    return this.edges.has(stream);
  }

  hasWriters(stream: string): boolean {
    return this.written.has(stream);
  }

  /** Where its events go next. */
  after(node: FlowNode): readonly FlowNode[] {
    return this.edges.get(node) ?? [];
  }

  /** At least 1, and greater than that of anything upstream, loops aside. */
  depthOf(node: FlowNode): number {
    return 1 + (this.depths.get(node) ?? 0);
  }

  /** Whether its own output could come back to it. Some that merely follow a loop are counted in too. */
  mayLoop(node: FlowNode): boolean {
    return this.looping.has(node) && this.edges.get(node)?.some((next) => this.edges.has(next)) === true;
  }

  private connect(from: FlowNode, to: FlowNode): void {
    this.written.add(to);
    const targets = this.edges.get(from);
    if (targets) targets.push(to);
    else this.edges.set(from, [to]);
  }

  /** A topological sort. What it cannot reach lies on a loop or after one, and is taken in the order of the text. */
  private layOut(): void {
    const waiting = new Map<FlowNode, number>([...this.edges.keys()].map((node) => [node, 0]));
    for (const next of [...this.edges.values()].flat()) waiting.set(next, (waiting.get(next) ?? 0) + 1);
    const ready = [...waiting.keys()].filter((node) => waiting.get(node) === 0);
    for (const node of ready) {
      waiting.delete(node);
      for (const next of this.edges.get(node) ?? []) {
        this.depths.set(next, Math.max(this.depths.get(next) ?? 0, this.depthOf(node)));
        waiting.set(next, (waiting.get(next) ?? 0) - 1);
        if (waiting.get(next) === 0) ready.push(next);
      }
    }
    for (const node of waiting.keys()) {
      this.looping.add(node);
      this.depths.set(node, ready.length + this.looping.size);
    }
  }
}
