import { didYouMean } from '../../catalog/suggest.js';
import type { Span } from '../../plan/diagnostic.js';
import { mapAll, refuse } from '../../plan/problems.js';
import { messageOf } from '../../sdk/index.js';
import { ConfigElement, type Mediator } from './element.js';
import { enrichMediator } from './enrich.js';
import type { Message } from './message.js';
import { propertyMediator } from './property.js';
import type { XmlNode } from './xml/node.js';
import { readXml, XmlError } from './xml/read.js';

const SYNAPSE = 'http://ws.apache.org/ns/synapse';
const WRAPPERS = ['definitions', 'sequence', 'inSequence', 'outSequence'];

/** Says which mediator faulted a message. */
export class MediatorError extends Error {
  override readonly name = 'MediatorError';

  constructor(
    readonly mediator: Mediator,
    cause: unknown,
  ) {
    super(`${mediator.name}: ${messageOf(cause)}`, { cause });
  }
}

/** Reads a run of mediators. Throws a `Refusal` whose spans are offsets into the text. The result throws a `MediatorError`. */
export function readSequence(text: string): (message: Message) => void {
  const spans = new Map<XmlNode, Span>();
  const elements = unwrapped(new ConfigElement(documentOf(text, spans), spans));
  const stored = elements.filter(({ name }) => name === 'localEntry');
  const entries = new Map(stored.map((entry) => [entry.required('key'), entry.node]));
  const mediators = mapAll(
    elements.filter((element) => !stored.includes(element)),
    (element): Mediator => {
      const { name, span } = element;
      if (name === 'enrich') return { name, span, mediate: enrichMediator(element, entries) };
      if (name === 'property') return { name, span, mediate: propertyMediator(element) };
      return element.refuse(
        `There is no mediator <${name}>`,
        didYouMean(name, ['enrich', 'property']) ?? 'The mediators are <enrich> and <property>.',
      );
    },
  );
  return (message) => {
    for (const mediator of mediators) {
      try {
        mediator.mediate(message);
      } catch (error) {
        throw new MediatorError(mediator, error);
      }
    }
  };
}

function documentOf(text: string, spans: Map<XmlNode, Span>): XmlNode {
  try {
    const document = readXml(text, { namespace: SYNAPSE, spans });
    return document.elements.length > 0
      ? document
      : refuse(
          'mediator',
          'There are no mediators here',
          { start: 0, end: 0 },
          'Write <enrich> or <property> elements.',
        );
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    return refuse('syntax', `The XML is refused: ${error.problem}`, { start: error.offset, end: error.offset + 1 });
  }
}

function unwrapped({ children }: ConfigElement): ConfigElement[] {
  const [, second] = children.filter(({ name }) => WRAPPERS.includes(name));
  second?.refuse('Only one sequence can be run', 'Give the mediators of one sequence.');
  return children.flatMap((child) => {
    if (!WRAPPERS.includes(child.name)) return [child];
    return child.optional('key') === undefined
      ? unwrapped(child)
      : child.refuse('A sequence cannot call another', 'Put its mediators here.');
  });
}
