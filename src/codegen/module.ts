import { type Code, commaList, identifier, indent, js, lines, type Part, quote } from './code.js';

let modulesMade = 0;

/** One piece of generated JavaScript, with the live objects that it refers to. */
export class Module {
  private readonly bound = new Map<unknown, Code>();
  private readonly declarations: Part[] = [];
  private readonly uses = new Map<string, number>();
  /** For each function that is being written, innermost last, the temporary variables that it needs. */
  private readonly temporaries: Code[][] = [];

  /** A name that nothing else has. It ends in `_` and a number, as no name written out in a template does. */
  name(hint: string): Code {
    const stem = identifier(hint).toString();
    const count = (this.uses.get(stem) ?? 0) + 1;
    this.uses.set(stem, count);
    return identifier(`${stem}_${count}`);
  }

  /** A constant that holds this very object, which lets V8 inline it if it is a function. */
  bind(value: unknown, hint?: string): Code {
    const name = this.bound.get(value) ?? this.name(hint ?? (typeof value === 'function' ? value.name : 'value'));
    this.bound.set(value, name);
    return name;
  }

  literal(value: unknown): Code {
    if (typeof value === 'number') return js`${value}`;
    return typeof value === 'string' || typeof value === 'boolean' || value === null ? quote(value) : this.bind(value);
  }

  /** A variable of the function that is being written, for a value that an expression uses twice. */
  temporary(): Code {
    const name = this.name('t');
    this.temporaries.at(-1)?.push(name);
    return name;
  }

  declare(code: Part): void {
    this.declarations.push(code);
  }

  /** Declares a function. `name` is a hint, or a name that was given out before so that it could be called ahead. */
  function(name: string | Code, params: readonly Part[], body: () => Part): Code {
    const declared = typeof name === 'string' ? this.name(name) : name;
    this.declare(js`function ${declared}(${commaList(params)}) {
      ${this.body(body)}
    }`);
    return declared;
  }

  /** The statements of a function, with the temporaries that writing them called for. */
  body(write: () => Part): Code {
    this.temporaries.push([]);
    const statements = write();
    const temporaries = this.temporaries.pop() ?? [];
    return lines(temporaries.length > 0 && js`let ${commaList(temporaries)};`, statements);
  }

  /** Runs the module, and gives the value of `result` and the source. This is the one place where text becomes code. */
  run<T>(result: Code): { readonly value: T; readonly source: string } {
    const constants = [...this.bound.values()].map((name, index) => js`const ${name} = bound[${index}];`);
    const source = indent(lines(js`'use strict';`, constants, this.declarations, js`return ${result};`));
    // V8 shares what it learns between modules with the same text, which would slow each of them.
    const make = new Function('bound', `${source}\n//# sourceURL=millrace-generated-${++modulesMade}`);
    return { value: make([...this.bound.keys()]), source };
  }
}
