/** JavaScript that is safe to run. Only this file makes it, and a plain string can get in only through `quote`. */
class Fragment {
  // A private field makes the type nominal: no other object passes for one.
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

export type Code = Fragment;

/** A list stands one item to a line. `false` and `undefined` stand for nothing, so that a part can be conditional. */
export type Part = Code | number | false | undefined | readonly Part[];

function render(part: Part): string {
  if (part === false || part === undefined) return '';
  if (typeof part === 'number') return part < 0 || Object.is(part, -0) ? `(-${-part})` : String(part);
  return part instanceof Fragment ? part.toString() : part.map(render).filter(Boolean).join('\n');
}

export function js(template: TemplateStringsArray, ...parts: Part[]): Code {
  return new Fragment(template.reduce((text, piece, index) => text + render(parts[index - 1]) + piece));
}

export const NOTHING = js``;

export function lines(...parts: Part[]): Code {
  return new Fragment(render(parts));
}

export function joined(parts: readonly Part[], separator: Code): Code {
  return new Fragment(parts.map(render).filter(Boolean).join(separator.toString()));
}

export function commaList(parts: readonly Part[]): Code {
  return joined(parts, js`, `);
}

export function isNothing(part: Part): boolean {
  return render(part).trim() === '';
}

/** Runs `body` only if all of the conditions hold. With none, it always runs. */
export function when(conditions: readonly (Code | false | undefined)[], body: Part): Code {
  if (isNothing(conditions)) return lines(body);
  return js`if (${joined(conditions, js` && `)}) {
    ${body}
  }`;
}

/** A block, followed by `after` even if it throws. */
export function finallyDo(body: Part, after: Part): Code {
  if (isNothing(after)) return js`{\n${body}\n}`;
  return js`try {
    ${body}
  } finally {
    ${after}
  }`;
}

export function quote(value: string | boolean | null): Code {
  return new Fragment(JSON.stringify(value));
}

/** An object literal, which is several times as fast as setting its fields one by one. */
export function objectOf(fields: readonly { readonly name: string }[], value: (index: number) => Part): Code {
  // Only as a computed key does `__proto__` make a property.
  const key = (name: string): Code => (name === '__proto__' ? js`[${quote(name)}]` : quote(name));
  return js`{ ${commaList(fields.map(({ name }, index) => js`${key(name)}: ${value(index)}`))} }`;
}

/** A name to read: it keeps only the ASCII letters and digits of `hint`. */
export function identifier(hint: string): Code {
  return new Fragment(hint.replace(/[^\w$]/g, '_').replace(/^(?=\d|$)/, '_'));
}

/** One line of anything, made harmless. */
export function comment(text: string): Code {
  return new Fragment(
    `// ${text
      .replace(/[^\x20-\x7e]/g, ' ')
      .replace(/^[#@]/, '')
      .slice(0, 200)}`,
  );
}

/** Lays code out by its braces. A line that holds quoted text never starts or ends inside it. */
export function indent(code: Code): string {
  let depth = 0;
  const laidOut: string[] = [];
  for (const line of code
    .toString()
    .split('\n')
    .map((each) => each.trim())) {
    if (line === '') continue;
    const isComment = line.startsWith('//');
    if (line.startsWith('}')) depth = Math.max(depth - 1, 0);
    const startsPart =
      depth === 0 && (isComment || /^(function|class) /.test(line)) && !laidOut.at(-1)?.startsWith('//');
    laidOut.push(...(startsPart ? [''] : []), '  '.repeat(depth) + line);
    if (line.endsWith('{') && !isComment) depth++;
  }
  return laidOut.join('\n');
}
