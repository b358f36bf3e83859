import { SaxesParser } from 'saxes';

const DEEPEST = 1000;

/** Elements that describe a model or its training, and take no part in scoring. */
const DESCRIPTIVE_ELEMENTS = new Set(
  `Extension Header MiningBuildTask ModelStats ModelExplanation ModelVerification Partition KohonenMap Covariances
  PCovMatrix Decisions`.split(/\s+/),
);

const DESCRIPTIVE_ATTRIBUTES = new Set(
  `algorithmName baselineMethod contrastMatrixType description df displayName displayValue distribution id
  importance isCyclic label missingValueTreatment modelDF modelName n name nbCorrect numberOfAttributes numberOfClusters
  numberOfCoefficients numberOfFields numberOfInputs numberOfLayers numberOfNeurons numberOfOutputs
  numberOfSupportVectors numberOfVectors optype recordCount referencePoint size splitCharacteristic targetFieldName
  targetVariableName`.split(/\s+/),
);

const NUMBER = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*$/;
const SPECIAL_NUMBER = /^([-+]?)(INF|Inf|Infinity|NaN)$/;

/** The number that a text spells, if any. */
export function parseNumber(text: string): number | undefined {
  if (NUMBER.test(text)) return Number(text);
  const [, sign, word] = SPECIAL_NUMBER.exec(text) ?? [];
  if (word === undefined) return undefined;
  return word === 'NaN' ? Number.NaN : Number(`${sign}Infinity`);
}

/** An element that remembers what was asked of it, so that whatever no reader knows is refused, never ignored. */
export class Element {
  text = '';
  readonly children: Element[] = [];
  private state: 'unread' | 'read' | 'skipped' = 'unread';
  private readonly asked: string[] = [];

  constructor(
    readonly name: string,
    private readonly attributes: Readonly<Record<string, string>>,
    private readonly line: number,
  ) {}

  fail(problem: string): never {
    throw new Error(`line ${this.line}: <${this.name}> ${problem}`);
  }

  /** Declares that nothing in these children can change a result, unless they are read after all. */
  skipAll(...names: string[]): Element[] {
    const found = this.children.filter(({ name }) => names.includes(name));
    for (const child of found) child.skip();
    return found;
  }

  skip(): void {
    if (this.state === 'unread') this.state = 'skipped';
  }

  read(): this {
    this.state = 'read';
    return this;
  }

  all(...names: string[]): Element[] {
    return this.children.filter(({ name }) => names.includes(name)).map((child) => child.read());
  }

  first(...names: string[]): Element | undefined {
    return this.children.find(({ name }) => names.includes(name))?.read();
  }

  /** The child that must be there, under one of these names. */
  one(...names: string[]): Element {
    const child = this.first(...names);
    if (child) return child;
    const stranger = this.children.find(({ state }) => state === 'unread');
    const wanted = names.map((name) => `<${name}>`).join(' or ');
    if (names.length > 1 && stranger) stranger.fail(`is not supported: expected ${wanted}`);
    return this.fail(`needs ${wanted}`);
  }

  /** Exporters wrote `x-name` for an attribute until the standard took it in. */
  optional(attribute: string): string | undefined {
    this.asked.push(attribute);
    return this.attributes[attribute] ?? this.attributes[`x-${attribute}`];
  }

  required(attribute: string): string {
    return this.optional(attribute) ?? this.fail(`needs the attribute ${attribute}`);
  }

  optionalNumber(attribute: string): number | undefined {
    const text = this.optional(attribute);
    return text === undefined ? undefined : this.toNumber(text);
  }

  number(attribute: string, standard?: number): number {
    return this.optionalNumber(attribute) ?? standard ?? this.toNumber(this.required(attribute));
  }

  toNumber(text: string): number {
    return parseNumber(text) ?? this.fail(`has "${text}" where a number is due`);
  }

  flag(attribute: string, standard: boolean): boolean {
    return this.pick(attribute, { true: true, 1: true, false: false, 0: false }, String(standard));
  }

  /** The attribute's value, which must be one of these words. */
  word<const Word extends string>(attribute: string, words: readonly Word[], standard?: NoInfer<Word>): Word {
    const text = this.optional(attribute) ?? standard ?? this.required(attribute);
    return (
      words.find((word) => word === text.replace(/^x-/, '')) ?? this.fail(`${attribute}="${text}" is not supported`)
    );
  }

  pick<T>(attribute: string, choices: Readonly<Record<string, T>>, standard?: string): T {
    return choices[this.word(attribute, Object.keys(choices), standard)] as T;
  }

  /** The members of an `<Array>`: words, or texts in quotes. */
  members(): string[] {
    this.word('type', ['int', 'real', 'string'], 'string');
    return Array.from(
      this.text.matchAll(/"((?:\\"|[^"])*)"|\S+/g),
      ([word, quoted]) => quoted?.replaceAll('\\"', '"') ?? word,
    );
  }

  numbers(count: number): Float64Array {
    const numbers = Float64Array.from(this.members(), (text) => this.toNumber(text));
    return numbers.length === count ? numbers : this.fail(`has ${numbers.length} numbers, but needs ${count}`);
  }

  refuseUnread(): void {
    if (this.state === 'skipped') return;
    if (this.state === 'unread') this.fail('is not supported here');
    for (const attribute in this.attributes) {
      const isKnown = this.asked.includes(attribute.replace(/^x-/, '')) || DESCRIPTIVE_ATTRIBUTES.has(attribute);
      if (!isKnown && !/^xmlns|:/.test(attribute)) this.fail(`has the attribute ${attribute}, which is not supported`);
    }
    for (const child of this.children) child.refuseUnread();
  }
}

/** The root element. Entities that a document declares for itself are never expanded or fetched. */
export function parseXml(text: string): Element {
  const parser = new SaxesParser();
  const document = new Element('document', {}, 1);
  const open = [document];
  parser.on('opentag', ({ name, attributes }) => {
    const element = new Element(name.slice(name.indexOf(':') + 1), attributes, parser.line);
    if (open.length > DEEPEST) element.fail(`nests more than ${DEEPEST} deep`);
    if (!DESCRIPTIVE_ELEMENTS.has(element.name)) open.at(-1)?.children.push(element);
    open.push(element);
  });
  const append = (piece: string): void => {
    const element = open.at(-1);
    if (element?.children.length === 0) element.text += piece;
  };
  parser.on('text', append);
  parser.on('cdata', append);
  parser.on('closetag', () => open.pop());
  parser.on('error', ({ message }) => {
    throw new Error(`line ${parser.line}: it is not well-formed XML: ${message.replace(/^\d+:\d+: /, '')}`);
  });
  parser.write(text).close();
  return (document.children[0] ?? document).read();
}
