// Prints the function reference, from the definitions of the built package.
//
//   node scripts/reference.mjs > docs/reference.md
import { builtIns } from '../dist/catalog/built-ins.js';
import { describeEntry, formatExample } from '../dist/catalog/describe.js';

const KIND_LABELS = {
  scalar: 'Function',
  aggregate: 'Aggregate',
  table: 'Table function',
  window: 'Window',
  streamProcessor: 'Stream processor',
};
const EXAMPLES_SHOWN = 2;
const CORE = 'No namespace';

const PREAMBLE = `# Function reference

The built-ins that all languages share. \`npm run reference\` writes this page from their definitions, whose examples run
as tests. \`millrace functions WORD\` shows the same in a terminal, and with \`--language\` the own functions of
[SQL](sql.md#built-in-functions) and of [expressions](expressions.md#functions).

A \`?\` after a name marks an optional parameter, and after a type one that takes null. \`const\` demands a constant.
The rules behind them are in [built-ins](built-ins.md) and [libraries](libraries.md).`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const cell = (lines) => [...new Set(lines)].join('<br>').replaceAll('|', '\\|').replaceAll('\n', ' ');

function row(overloads) {
  const examples = overloads.flatMap(({ name, examples }) => examples.map((example) => formatExample(name, example)));
  const cells = [
    overloads.map(({ signature }) => code(signature)),
    overloads.map(({ kind }) => KIND_LABELS[kind]),
    overloads.map(({ description }) => description),
    examples.slice(0, EXAMPLES_SHOWN).map(code),
  ];
  return `| ${cells.map(cell).join(' | ')} |`;
}

const functions = builtIns
  .entries()
  .map(describeEntry)
  .filter(({ kind }) => kind in KIND_LABELS);
const namespaces = [...groupBy(functions, ({ name }) => (name.includes(':') ? name.split(':')[0] : CORE))];
const sections = namespaces
  .toSorted(([a], [b]) => Number(b === CORE) - Number(a === CORE))
  .map(([namespace, members]) => {
    const rows = [...groupBy(members, ({ name }) => name).values()].map(row);
    return [`## ${namespace}\n`, '| Call | Kind | Meaning | Examples |', '|---|---|---|---|', ...rows].join('\n');
  });
console.log([PREAMBLE, ...sections].join('\n\n'));
