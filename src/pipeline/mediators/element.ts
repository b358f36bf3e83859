import { guessOrList } from '../../catalog/suggest.js';
import type { Span } from '../../plan/diagnostic.js';
import { refuse } from '../../plan/problems.js';
import { ValueError } from '../../sdk/index.js';
import type { Message } from './message.js';
import type { XmlNode } from './xml/node.js';

export interface Mediator {
  /** `enrich` or `property`. */
  readonly name: string;
  readonly span: Span;
  /** Changes the message, or throws. */
  mediate(message: Message): void;
}

/** An element of a configuration, whose faults point at its opening tag. */
export class ConfigElement {
  constructor(
    readonly node: XmlNode,
    private readonly spans: ReadonlyMap<XmlNode, Span>,
  ) {}

  get name(): string {
    return this.node.localName;
  }

  get span(): Span {
    return this.spans.get(this.node) ?? { start: 0, end: 0 };
  }

  get children(): ConfigElement[] {
    return this.node.elements
      .filter(({ localName }) => localName !== 'description')
      .map((child) => new ConfigElement(child, this.spans));
  }

  refuse(message: string, hint?: string): never {
    return refuse('mediator', message, this.span, hint);
  }

  /** Refuses any other attribute, since a misspelt one would change the result unseen. */
  allow(...names: readonly string[]): void {
    for (const { nodeName, prefix } of this.node.attributes) {
      if (!prefix && nodeName !== 'description' && !names.includes(nodeName))
        this.refuse(
          `<${this.name}> has no attribute "${nodeName}"`,
          guessOrList(nodeName, names, 'Its attributes are'),
        );
    }
  }

  optional(attribute: string): string | undefined {
    return this.node.getAttributeNS(null, attribute);
  }

  required(attribute: string): string {
    return this.optional(attribute) || this.refuse(`This <${this.name}> needs the attribute "${attribute}"`);
  }

  /** One of some words, in any case. The first is the default. */
  choice<const Word extends string>(attribute: string, words: readonly [Word, ...Word[]]): Word {
    const written = this.optional(attribute) ?? words[0];
    return (
      words.find((word) => word.toLowerCase() === written.toLowerCase()) ??
      this.refuse(`The ${attribute} of <${this.name}> cannot be "${written}"`, guessOrList(written, words, 'It can be'))
    );
  }

  /** Turns a `ValueError`, as for a bad path, into a fault of this element. */
  checking<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      return this.refuse(`In <${this.name}>: ${error.message}`);
    }
  }
}
