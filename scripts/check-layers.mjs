// Checks that each part of the source imports only from the layers below its own.
//
//   node scripts/check-layers.mjs SOURCE_FOLDER
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

/** Lowest first. Parts that share a layer may not import each other. `index` is the package's entry, index.ts. */
const LAYERS = [
  ['sdk', 'vendor'],
  ['library', 'connectors'],
  ['catalog'],
  ['plan'],
  ['languages'],
  ['runtime'],
  ['codegen'],
  ['engine'],
  ['pipeline'],
  ['testing'],
  ['index'],
  ['host', 'workbench', 'flink'],
  ['server', 'lsp'],
  ['cli'],
];

const root = process.argv[2];
const files = readdirSync(root, { recursive: true })
  .filter((name) => /\.[cm]?[jt]sx?$/.test(name))
  .map((name) => join(root, name));
const problems = files.length > 0 ? files.flatMap(problemsIn) : [`${root} holds no source files`];

for (const problem of problems) console.error(problem);
console.log(`Layers: files read: ${files.length}, problems: ${problems.length}`);
process.exitCode = problems.length > 0 ? 1 : 0;

function problemsIn(file) {
  const part = partAt(file);
  if (layerOf(part) < 0) return [`${file}: ${part} is in no layer; add it to LAYERS`];
  const text = readFileSync(file, 'utf8');
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) return [`${file}: ${errors[0].message}`];

  return specifiersIn(program).flatMap(({ value, start }) => {
    const target = partImported(value, file);
    if (target === undefined || target === part || isBelow(target, part)) return [];
    const line = text.slice(0, start).split('\n').length;
    return [`${file}:${line}: ${part} may not import ${target}`];
  });
}

/** The literal specifiers of all imports and re-exports: of values or of types, static or dynamic. */
function specifiersIn(program) {
  const specifiers = [];
  const collect = ({ source }) => {
    // Of a template, the fixed start is enough to tell the part.
    const value = source?.quasis?.[0].value.cooked ?? source?.value;
    if (typeof value === 'string') specifiers.push({ value, start: source.start });
  };
  new Visitor({
    ImportDeclaration: collect,
    ImportExpression: collect,
    TSImportType: collect,
    ExportAllDeclaration: collect,
    ExportNamedDeclaration: collect,
  }).visit(program);
  return specifiers;
}

/** The part that a specifier leads to. Other packages, and data such as package.json, belong to none. */
function partImported(specifier, file) {
  if (extname(specifier) === '.json') return undefined;
  if (specifier.startsWith('.')) return partAt(join(dirname(file), specifier));
  const [name, entry = 'index'] = specifier.split('/');
  return name === 'millrace' ? entry : undefined;
}

function partAt(path) {
  return relative(root, path)
    .split(sep)[0]
    .replace(/\.\w+$/, '');
}

function layerOf(part) {
  return LAYERS.findIndex((parts) => parts.includes(part));
}

function isBelow(lower, upper) {
  return layerOf(lower) >= 0 && layerOf(lower) < layerOf(upper);
}
