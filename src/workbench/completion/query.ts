import { keyOf } from '../../languages/shared/cursor.js';
import type { Token } from '../../languages/shared/token.js';
import { spellFields } from '../../plan/spell.js';
import { type Field, SIMPLE_TYPES } from '../../sdk/index.js';
import type { Completion, Completions, Cursor } from '../api.js';
import { type QueryLanguage, quoteName, type Statement, statementsOf } from '../statements.js';
import type { Bench } from '../worker/bench.js';
import { functionItems } from './functions.js';
import { expectationAfter } from './keywords.js';
import { type Schema, schemasOf } from './schemas.js';
import { wordBefore } from './word.js';

/** The parsers look these up in tables of their own, where a probe does not see them. */
const OPERATORS = {
  siddhiql: ['and', 'or', 'is', 'in'],
  sql: ['and', 'or', 'is', 'in', 'like', 'between'],
  streamsql: ['and', 'or'],
};
const JOINS = ['join', 'left outer join', 'right outer join', 'full outer join', 'unidirectional'];
const SQL_TYPES = [
  'boolean',
  'int',
  'bigint',
  'double',
  'decimal',
  'string',
  'binary',
  'date',
  'timestamp',
  'array',
  'map',
  'struct',
];
const BEFORE_SOURCE = /^(from|join|into|of|every|->|overwrite|update|delete|describe)$/;
const IN_COMMENT = /--[^\n]*$|\/\*(?!.*\*\/)/s;

export async function completeQuery(cursor: Cursor, language: QueryLanguage, bench: Bench): Promise<Completions> {
  const { text, offset } = cursor;
  const span = wordBefore(text, offset, /[\p{L}\d_:]/u);
  const all = statementsOf(text, language);
  const started = all.findLast((each) => each.span.start <= span.start);
  const isWithin = started && !(started.isEnded && started.span.end <= span.start);
  const current: Statement = isWithin ? started : { tokens: [], span, isEnded: false };
  const before = current.tokens.filter((token) => token.span.end <= span.start);
  const gap = text.slice(
    before.at(-1)?.span.end ?? all.findLast((each) => each.span.end <= span.start)?.span.end ?? 0,
    span.start,
  );
  if (IN_COMMENT.test(gap)) return { span, items: [] };
  if (/^\s*['"]/.test(gap) || before.at(-1)?.kind === 'invalid')
    return { span, items: await insideQuotes(cursor, bench) };

  const schemas = await schemasOf(cursor, language, { all, current }, bench);
  const items = await new Place(language, current, before, schemas, bench).items(text);
  return { span, items: items.filter(({ label }, index) => items.findIndex((each) => each.label === label) === index) };
}

/** The type of a `@source` or a `@sink`. */
async function insideQuotes({ text, offset }: Cursor, { catalog }: Bench): Promise<Completion[]> {
  const [, kind] =
    /@(source|sink)\s*\([^()@]*\btype\s*=\s*['"][\w-]*$/i.exec(text.slice(Math.max(0, offset - 500), offset)) ?? [];
  return kind ? functionItems('siddhiql', catalog, [kind.toLowerCase() as 'source' | 'sink']) : [];
}

/** Where the cursor stands in a statement. */
class Place {
  constructor(
    private readonly language: QueryLanguage,
    private readonly statement: Statement,
    private readonly before: readonly Token[],
    private readonly schemas: readonly Schema[],
    private readonly bench: Bench,
  ) {}

  async items(text: string): Promise<Completion[]> {
    const { language, before } = this;
    const { catalog } = this.bench;
    const [third, second, last = ''] = [-3, -2, -1].map((at) => before.at(at)).map((token) => token && keyOf(token));
    if (last === '.' && second === 'window' && third === '#') return functionItems(language, catalog, ['window']);
    if (last === '.') return this.fieldItems(this.qualifiedBy(before.at(-2)?.text ?? ''));
    if (last === '#') {
      const steps = await functionItems(language, catalog, ['table', 'streamProcessor']);
      return [{ label: 'window.', kind: 'keyword' }, ...steps];
    }

    const { keywords, wanted, isReached } = expectationAfter(before, language, text);
    const wantsValue = /^a value/.test(wanted);
    const follows = isReached && !wantsValue && keywords.length > 0 && this.isInExpression() ? OPERATORS[language] : [];
    const joins =
      language === 'siddhiql' && keywords.includes('select') && !before.some((token) => keyOf(token) === 'join')
        ? JOINS
        : [];
    const types = /\btype\b/.test(wanted) ? (language === 'sql' ? SQL_TYPES : SIMPLE_TYPES) : [];
    const words = [...keywords, ...joins, ...follows, ...types].map(
      (word): Completion => ({
        label: language === 'siddhiql' ? word : word.toUpperCase(),
        kind: 'keyword',
      }),
    );
    const wantsSource = !wantsValue && (BEFORE_SOURCE.test(last) || /\b(stream|table)\b/.test(wanted));
    if (wantsSource) return [...this.sourceItems(), ...words];
    if (wantsValue || !isReached) {
      const functions = await functionItems(
        language,
        catalog,
        language === 'sql' ? ['scalar', 'aggregate', 'table'] : ['scalar', 'aggregate'],
      );
      return [...this.fieldItems(this.mentioned()), ...this.aliasItems(), ...functions, ...words];
    }
    return /attribute|column|field/.test(wanted) ? [...this.fieldItems(this.mentioned()), ...words] : words;
  }

  private isInExpression(): boolean {
    const clause = this.before
      .map(keyOf)
      .findLast((key) => /^(select|from|where|having|on|into|as|by|\[|\])$/.test(key ?? ''));
    return /^(select|where|having|on|\[)$/.test(clause ?? '');
  }

  private named(token: Token | undefined): Schema | undefined {
    const isSame = (name: string): boolean =>
      name.replace(/^#/, '') === token?.text ||
      (this.language === 'sql' && name.toLowerCase() === token?.text.toLowerCase());
    return this.schemas.find(({ name }) => isSame(name));
  }

  /** Those that the statement reads. Until it names one, all of them. */
  private mentioned(): readonly Schema[] {
    const { tokens } = this.statement;
    const found = tokens.flatMap((token, at) =>
      /^into$/i.test(tokens[at - 1]?.text ?? '') ? [] : (this.named(token) ?? []),
    );
    return found.length > 0 ? found : this.schemas;
  }

  /** A name, an alias after a name, or a pattern's `e1 = Trades`. */
  private qualifiedBy(name: string): readonly Schema[] {
    const { tokens } = this.statement;
    const at = tokens.findIndex((token, index) => token.text === name && tokens[index + 1]?.text !== '.');
    const isDefined = tokens[at + 1]?.text === '=' && this.named(tokens[at + 2]);
    const nearest = tokens.slice(0, at + 1).findLast((token) => this.named(token));
    const schema = this.schemas.find((each) => each.name === name) ?? (isDefined || this.named(nearest));
    return schema ? [schema] : this.mentioned();
  }

  private fieldItems(schemas: readonly Schema[]): Completion[] {
    return schemas.flatMap(({ name: owner, fields }) =>
      fields.map(
        ({ name, type }): Completion => ({
          label: name,
          kind: 'field',
          detail: type,
          description: `Of ${owner}`,
          ...this.quoted(name),
        }),
      ),
    );
  }

  private aliasItems(): Completion[] {
    const { before } = this;
    return before
      .filter((_, at) => /^as$/i.test(before[at - 1]?.text ?? ''))
      .map(({ text }) => ({ label: text, kind: 'field' }));
  }

  private sourceItems(): Completion[] {
    const files =
      this.language === 'sql' ? this.bench.files.list().files.filter(({ language }) => language === 'data') : [];
    return [
      ...this.schemas.map(({ name, kind, fields }) => ({ label: name, kind, detail: spellFields(fields as Field[]) })),
      ...files.map(({ path }): Completion => ({ label: `'${path.replaceAll("'", "''")}'`, kind: 'table' })),
    ];
  }

  private quoted(name: string): Pick<Completion, 'snippet'> {
    return /^[A-Za-z_]\w*$/.test(name) ? {} : { snippet: quoteName(name, this.language).replace(/[$}\\]/g, '\\$&') };
  }
}
