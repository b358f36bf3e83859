// Colours only. All that Studio knows of a text's meaning, the server tells it.
import { javascript } from '@codemirror/lang-javascript';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Language } from '../api/types';

const wordsOf = (text: string) => new Set(text.split(/\s+/));

const KEYWORDS = wordsOf(`add advance aggregate aggregation all alter and as asc begin between by case cast create
  cross current define delete desc describe distinct drop else end error events every except exists expired explain
  external first for foreach from full function group having if in index inner input insert intersect into is join
  key last lateral left like limit memory not of offset on or order outer output over overwrite partition partitioned
  pattern per primary return right schema select set show size snapshot stream table then trigger tuples
  unidirectional union update using values view when where window with within`);
const TYPES = wordsOf(`any array bigint blob bool boolean byte bytes date datetime decimal double float int integer list
  long map object short smallint string struct timestamp tinyint tuple varchar`);
const LITERALS = wordsOf('true false null');

function wordStyle(word: string, stream: StringStream): string | null {
  if (KEYWORDS.has(word)) return 'keyword';
  if (LITERALS.has(word)) return 'atom';
  if (TYPES.has(word)) return 'typeName';
  return stream.match(/^(:\w+)?(?=\()/) ? 'variableName.function' : null;
}

/** SiddhiQL, StreamSQL and SQL look alike enough to share one tokenizer. */
const queries = StreamLanguage.define({
  languageData: { commentTokens: { line: '--' } },
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match('/*')) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.match(/^--.*/)) return 'comment';
    if (stream.match(/^('[^']*'?|"[^"]*"?)/)) return 'string';
    if (stream.match(/^\d[\w.]*/)) return 'number';
    if (stream.match(/^@[\w:.]+/)) return 'meta';
    if (stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) return wordStyle(stream.current().toLowerCase(), stream);
    stream.next();
    return null;
  },
});

const inExpressions = new MatchDecorator({
  regexp: /(\$\{|(?<=\$\{[^}]*)\})|([\w:]+(?=\())|('[^']*')/g,
  decoration([, bracket, call]) {
    const token = bracket ? 'keyword' : call ? 'function' : 'string';
    return Decoration.mark({ class: `cm-expression-${token}` });
  },
});

/** To YAML, a pipeline's `${…}` is plain text. */
const expressions = ViewPlugin.define(
  (view: EditorView) => ({
    marks: inExpressions.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = inExpressions.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.meta], color: 'var(--syntax-keyword)' },
    { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--syntax-function)' },
    { tag: [tags.typeName, tags.className, tags.definition(tags.propertyName)], color: 'var(--syntax-type)' },
    { tag: [tags.string, tags.regexp], color: 'var(--syntax-string)' },
    { tag: [tags.number, tags.atom, tags.bool, tags.null], color: 'var(--syntax-number)' },
    { tag: tags.comment, color: 'var(--syntax-comment)' },
  ]),
);

function grammarOf(language: Language, path: string): Extension {
  if (language === 'function' || /\.([cm]?[jt]s|jsonl?)$/.test(path)) return javascript({ typescript: true });
  if (language === 'pipeline') return [yaml(), expressions];
  if (language === 'data' || language === 'text') return /\.ya?ml$/.test(path) ? yaml() : [];
  return queries;
}

export function highlighting(language: Language, path: string): Extension {
  return [grammarOf(language, path), colours];
}
