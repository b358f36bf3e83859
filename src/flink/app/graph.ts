import type { AppPlan } from '../../plan/app.js';
import type { Field } from '../../sdk/index.js';
import type { Route, Stage } from '../plan/index.js';
import type { Destination } from '../rows/outbox.js';

/** All that decides an app's graph, besides its stages. Nodes are numbered: sources, then stages, then writers. */
export interface Shape {
  /** For each source, the streams and tables that it feeds. */
  readonly sources: readonly (readonly string[])[];
  /** For each writer, its stream. */
  readonly writers: readonly string[];
  readonly shards: number;
  /** True if each task writes what its own shards give. Otherwise one task puts all rows of an output in order. */
  readonly writesInParallel: boolean;
}

/** The way of one stream's rows to one node. */
export interface Edge extends Destination {
  readonly stream: string;
  readonly route: Route | { readonly kind: 'same' };
}

/** Which node sends what to which. The command line and every worker work it out alike. */
export class Graph {
  constructor(
    readonly plan: AppPlan,
    readonly stages: readonly Stage[],
    readonly shape: Shape,
  ) {}

  nodeOfStage(stage: number): number {
    return this.shape.sources.length + stage;
  }

  nodeOfWriter(writer: number): number {
    return this.nodeOfStage(this.stages.length) + writer;
  }

  stageAt(node: number): Stage | undefined {
    return this.stages[node - this.nodeOfStage(0)];
  }

  shardsOf(node: number): number {
    const stage = this.stageAt(node);
    return (stage ? stage.placement.kind !== 'single' : this.shape.writesInParallel) ? this.shape.shards : 1;
  }

  fieldsOf(name: string): readonly Field[] {
    const { streams, windows, tables } = this.plan;
    return (streams.get(name) ?? windows.get(name) ?? tables.get(name))?.fields ?? [];
  }

  edgesFrom(sender: number): Edge[] {
    const fed = this.shape.sources[sender];
    const edge = (stream: string, node: number, input: number, route: Edge['route']): Edge => {
      const types = this.fieldsOf(stream).map(({ type }) => type);
      return { stream, node, input, route, types, shards: this.shardsOf(node) };
    };
    const toStages = this.stages.flatMap(({ inputs }, stage) =>
      inputs.flatMap(({ name, route, external, from }, input) => {
        const isSent = fed ? external && fed.includes(name) : from.includes(sender - this.nodeOfStage(0));
        return isSent ? edge(name, this.nodeOfStage(stage), input, route) : [];
      }),
    );
    // What a named window gives is not what enters it.
    const given = fed?.filter((name) => this.plan.streams.has(name)) ?? this.stageAt(sender)?.outputs ?? [];
    const toWriters = this.shape.writers.flatMap((stream, writer) =>
      given.includes(stream) ? edge(stream, this.nodeOfWriter(writer), 0, { kind: 'same' }) : [],
    );
    return [...toStages, ...toWriters];
  }

  /** A source moves the clock of every stage, and ends the input of every writer, whether or not it has rows for them. */
  targetsOf(sender: number): number[] {
    const first = this.nodeOfStage(0);
    if (sender < first)
      return Array.from({ length: this.stages.length + this.shape.writers.length }, (_, at) => first + at);
    return [...new Set(this.edgesFrom(sender).map(({ node }) => node))];
  }
}
