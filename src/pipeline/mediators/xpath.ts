import { type XValue, xpathLibrary } from '../../connectors/xml/xpath-library.js';
import { describeValue, messageOf, ValueError } from '../../sdk/index.js';
import { type Message, nodesIn, type PropertyName, textOf } from './message.js';
import { XmlNode } from './xml/node.js';

const library = xpathLibrary<XmlNode>();

const FUNCTIONS = new Set(
  `last position count id local-name namespace-uri name string concat starts-with contains substring-before
  substring-after substring string-length normalize-space translate boolean not true false lang number sum floor ceiling
  round get-property text node comment processing-instruction and or div mod`.split(/\s+/),
);
const SCOPE_OF: ReadonlyMap<string, string> = new Map([
  ['ctx', 'default'],
  ['axis2', 'axis2'],
  ['trp', 'transport'],
]);
const LONGEST = 2000;

const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.-]*`;
const TOKEN = new RegExp(String.raw`'[^']*'|"[^"]*"|(\$?)(?:(${NAME}):(?!:))?(${NAME}|\*)(\s*\()?`, 'gu');
const ONLY_PROPERTY = /^\s*get-property\(\s*(?:(['"])([^'"]*)\1\s*,\s*)?(['"])([^'"]*)\3\s*\)\s*$/;

export type XPathResult = readonly XmlNode[] | string | number | boolean;

/** XPath 1.0 with Synapse's variables and `get-property`. Throws a `ValueError` for a path that cannot work. */
export class XPath {
  /** The property, if the path is nothing but a call of `get-property`. */
  readonly property: PropertyName | undefined;
  private readonly parsed: ReturnType<typeof library.parse>;

  constructor(
    readonly text: string,
    private readonly namespaceOf: (prefix: string) => string | undefined,
  ) {
    if (text.length > LONGEST) throw new ValueError(`an XPath may have at most ${LONGEST} characters`);
    const standard = text.replace(TOKEN, (token, dollar, prefix, name, call) =>
      name === undefined
        ? token
        : dollar
          ? variable(prefix, name) + (call ?? '')
          : this.checked(token, prefix, name, call),
    );
    try {
      this.parsed = library.parse(standard);
    } catch (error) {
      throw new ValueError(`${describeValue(text)} is not an XPath: ${messageOf(error)}`);
    }
    const [, , scope = 'default', , name] = ONLY_PROPERTY.exec(text) ?? [];
    this.property = name === undefined ? undefined : { scope, name };
  }

  /** Nodes come in document order. */
  evaluate(message: Message): XPathResult {
    const getProperty = (_context: unknown, first?: XValue, second?: XValue) => {
      const name = (second ?? first)?.stringValue() ?? '';
      const property = message.get({ scope: second && first ? first.stringValue() : 'default', name }) ?? [];
      return nodesIn(property) ?? textOf(property);
    };
    const result = this.parsed.evaluate({
      node: message.envelope,
      namespaces: this.namespaceOf,
      variables: (name: string) => (name === 'body' ? message.body : (message.header ?? [])),
      functions: (name: string) => (name === 'get-property' ? getProperty : undefined),
    });
    if (result instanceof library.XNodeSet) return result.toArray().filter((node) => node instanceof XmlNode);
    if (result instanceof library.XNumber) return result.numberValue();
    return result instanceof library.XBoolean ? result.booleanValue() : result.stringValue();
  }

  private checked(token: string, prefix: string | undefined, name: string, call: string | undefined): string {
    if (call && name !== '*') {
      // Synapse's configurations often write fn:concat and synapse:get-property.
      if (FUNCTIONS.has(name)) return name + call;
      throw new ValueError(`XPath 1.0 has no function ${name}()`);
    }
    if (prefix === undefined || this.namespaceOf(prefix)) return token;
    throw new ValueError(`the prefix "${prefix}" is not declared: add xmlns:${prefix}="…" to the element`);
  }
}

function variable(prefix: string | undefined, name: string): string {
  if (prefix === undefined && (name === 'body' || name === 'header')) return `$${name}`;
  const scope = SCOPE_OF.get(prefix ?? '');
  if (scope) return `get-property('${scope}', '${name}')`;
  throw new ValueError(
    `there is no variable $${prefix ? `${prefix}:` : ''}${name}; there are $body, $header, $ctx:…, $axis2:… and $trp:…`,
  );
}
