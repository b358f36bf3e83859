import type { Catalog } from '../../catalog/catalog.js';
import { writtenParameters } from '../../catalog/catalog.js';
import { didYouMean } from '../../catalog/suggest.js';
import { compile } from '../../engine/compile.js';
import { takesCount } from '../../plan/overloads.js';
import { type FunctionDefinition, type Parameter, parseType } from '../../sdk/index.js';
import { columnType } from '../../testing/site.js';
import { quoteName } from '../../testing/stream/run.js';
import { type RunFlags, run } from '../commands/run.js';
import { CommandError } from '../exit.js';
import { logger } from '../terminal/messages.js';

export interface SampleFlags extends RunFlags {
  readonly sample?: string;
  readonly columns?: string;
}

/** For each kind, the rest of a query that shows what a call does. */
const QUERIES: Readonly<Record<FunctionDefinition['kind'], (call: string, columns: string[]) => string>> = {
  scalar: (call, columns) => ` select ${[...columns, `${call} as ${resultName(columns)}`].join(', ')}`,
  aggregate: (call) => ` select ${call} as result output last every 2147483647 events`,
  table: (call) => `#${call}`,
  streamProcessor: (call) => `#${call}`,
  window: (call, columns) => `#window.${call} select ${columns.join(', ')}, count() as rowsInWindow`,
};
const KINDS = Object.keys(QUERIES) as FunctionDefinition['kind'][];

const ITEM = /(?:'[^']*'|"[^"]*"|<.*?>+|[^,])+/g;
const CONSTANT = /^(['"]|-?\d[\d.]*[a-z]?$|\d+ (millisec|sec|min|hour|day)|(true|false|null)$)/i;
const NAME = 'sample';

function resultName(columns: readonly string[]): string {
  return columns.includes('`result`') ? 'result_' : 'result';
}

/** Runs one function over the rows of a file, as `millrace run` would in a query of its own. */
export function runSample(catalog: Catalog, words: readonly string[], file: string, flags: SampleFlags): Promise<void> {
  const [name] = words;
  if (name === undefined || words.length > 1) {
    throw new CommandError('--sample needs the name of one function, as in: millrace test fee --sample trades.csv');
  }
  const text = sampleApp(
    catalog,
    name,
    flags.columns?.match(ITEM)?.map((item) => item.trim()),
  );
  return run(NAME, { ...flags, input: [`Sample=${file}`] }, async () => ({
    source: { name: NAME, text },
    catalog,
    compile: (options) => compile(text, { ...options, catalog, file: NAME, logger }),
  }));
}

function sampleApp(catalog: Catalog, name: string, written: readonly string[] | undefined): string {
  const entries = catalog.find(KINDS, name);
  const fitting = entries.filter((each) => !written || takesCount(each, written.length));
  // Of several overloads, one for doubles can read any column of numbers.
  const takesDouble = fitting.find(({ definition }) => definition.parameters.some(({ type }) => type === 'double'));
  const entry = takesDouble ?? fitting[0] ?? entries[0];
  if (!entry) throw new CommandError(`there is no function ${name}. ${didYouMean(name, catalog.names(KINDS)) ?? ''}`);
  const parameters = writtenParameters(entry.definition);
  const items = written ?? parameters.filter(({ optional }) => !optional).map((parameter) => parameter.name);

  const attributes = new Map<string, string>();
  const args = items.map((item, index) => {
    if (CONSTANT.test(item)) return item;
    const { column, type } = columnOf(item, parameters[index] ?? parameters.at(-1));
    attributes.set(column, type);
    return column;
  });
  if (attributes.size === 0) throw new CommandError(`--columns must name a column of the file for ${name} to read`);
  const schema = [...attributes].map((attribute) => attribute.join(' ')).join(', ');
  const query = QUERIES[entry.definition.kind](`${quoteName(name)}(${args.join(', ')})`, [...attributes.keys()]);
  return `define stream Sample (${schema});\nfrom Sample${query} insert into Results;`;
}

/** Without a type of its own, a column has its parameter's. Where any will do, that is string. */
function columnOf(item: string, parameter: Parameter | undefined): { column: string; type: string } {
  const [, column = '', type] = /^([^:]*)(?::(.*))?$/s.exec(item) ?? [];
  if (column.includes('`')) throw new CommandError(`--columns cannot name a column with a backtick: ${column}`);
  const usual = parameter ? columnType(parameter, 'string') : 'string';
  return { column: `\`${column.trim()}\``, type: type === undefined ? usual : parseType(type) };
}
