import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { FUNCTION_NAME } from '../../sdk/definition.js';
import { DefinitionError } from '../../sdk/index.js';
import { type Document, isMap } from '../../vendor/yaml.js';
import type { Catalog } from '../catalog.js';
import { modulesMeantBy } from '../indirect.js';
import { javaClass } from '../java/index.js';
import { displayPath } from '../paths.js';
import { loadProject } from '../project.js';
import { replaceFile } from '../replace-file.js';
import { SETTINGS_FILE } from '../settings.js';
import { parseSettings } from '../settings-yaml.js';
import { readText } from '../sources.js';
import type { ForeignFunction } from './foreign-function.js';
import { readSiddhiMappings } from './siddhi.js';
import { readStreamBaseFunctions } from './streambase.js';

export interface ImportedFunction extends ForeignFunction {
  /** Why nothing was added for it. */
  readonly skipped: string | undefined;
  /** Where its port belongs, if a query cannot call it yet. */
  readonly portFile: string | undefined;
}

/** Adds other products' function names to `millrace.yaml`. It changes no entry, and writes nothing unless all is read. */
export async function importNames(folder: string, files: readonly string[]): Promise<ImportedFunction[]> {
  const functions = files.flatMap(readForeignFile);
  const before = await loadProject(folder);
  const file = path.join(folder, SETTINGS_FILE);
  const text = existsSync(file) ? readText(file) : '';
  const { document } = parseSettings(displayPath(file), text);

  const reasons = functions.map((foreign) => {
    const skipped = reasonToSkip(foreign, document, before.catalog);
    if (!skipped) addEntry(document, foreign);
    return skipped;
  });
  if (reasons.includes(undefined)) {
    const edited = document.toString({ lineWidth: 0 });
    replaceFile(file, text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited);
  }

  const { catalog } = await loadProject(folder);
  return functions.map((foreign, index) => {
    const isWaiting = mapsToClass(document, foreign) && catalog.findAll(foreign.name).length === 0;
    const portFile = isWaiting ? `functions/${modulesMeantBy(foreign.class).at(-1)}.ts` : undefined;
    return { ...foreign, skipped: reasons[index], portFile };
  });
}

function readForeignFile(file: string): ForeignFunction[] {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new DefinitionError(`There is no file ${file}`);
  const text = readText(file);
  const isSiddhi = /\.siddhiext$/i.test(file);
  const functions = (isSiddhi ? readSiddhiMappings : readStreamBaseFunctions)(file, text);
  if (functions.length > 0) return functions;
  throw new DefinitionError(`${file} has no ${isSiddhi ? 'lines of name=class' : '<custom-function> entries'}`);
}

function reasonToSkip(foreign: ForeignFunction, document: Document, catalog: Catalog): string | undefined {
  const { name } = foreign;
  if (!FUNCTION_NAME.test(name)) return 'a query could not spell this name';
  if (mapsToClass(document, foreign) || document.getIn(['aliases', name]) === aliasTarget(foreign)) {
    return `it is already in ${SETTINGS_FILE}`;
  }
  if (document.hasIn(['names', name]) || document.hasIn(['aliases', name])) {
    return `${SETTINGS_FILE} has another entry of this name`;
  }
  const [namesake] = catalog.findAll(name);
  return (
    namesake && `${namesake.origin.kind === 'module' ? namesake.origin.file : 'a built-in function'} has this name`
  );
}

function mapsToClass(document: Document, { name, class: owner, method }: ForeignFunction): boolean {
  return document.getIn(['names', name, 'class']) === owner && document.getIn(['names', name, 'export']) === method;
}

function aliasTarget(foreign: ForeignFunction): string {
  return `${foreign.class}.${foreign.method}`;
}

function addEntry(document: Document, foreign: ForeignFunction): void {
  const isBuiltIn = foreign.class.startsWith('java.lang.') && javaClass(foreign.class)?.has(foreign.method ?? '');
  const section = isBuiltIn ? 'aliases' : 'names';
  const value = document.createNode(
    isBuiltIn ? aliasTarget(foreign) : { class: foreign.class, export: foreign.method },
  );
  if (foreign.note && !isBuiltIn) value.commentBefore = ` ${foreign.note}`;
  if (!isMap(document.contents)) document.contents = withComments(document, document.contents);
  if (!isMap(document.get(section))) document.set(section, withComments(document, document.get(section, true)));
  document.setIn([section, foreign.name], value);
}

/** An empty map to stand where nothing was written but comments. */
function withComments(document: Document, blank: unknown) {
  const { commentBefore, comment } = Object(blank);
  const map = document.createNode({});
  map.commentBefore = [commentBefore, comment].filter(Boolean).join('\n') || undefined;
  return map;
}
