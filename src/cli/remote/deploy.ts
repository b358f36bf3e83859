import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isBundle } from '../../catalog/bundle/format.js';
import { type PackOptions, packProject } from '../../catalog/bundle/pack.js';
import { readPlugins } from '../../catalog/bundle/plugins.js';
import { isInside } from '../../catalog/paths.js';
import { readProjectParts } from '../../catalog/project.js';
import { SOURCE_EXTENSION } from '../../catalog/sources.js';
import { CompileError } from '../../plan/compile-error.js';
import type { Language } from '../../server/api.js';
import type { Upload } from '../../server/deploy/deployer.js';
import { nameOfFile, nameOfProject } from '../../server/deploy/names.js';
import { ApiError } from '../../server/errors.js';
import { CommandError } from '../exit.js';
import { isPipelineFile, isSqlFile, readText } from '../files/source-text.js';
import { keyValues } from '../flags.js';
import { printMessage } from '../terminal/messages.js';
import { type ChangeFlags, changeOptions, explainRefusal, reportApp, reportBundle } from './changes.js';
import { Client } from './client.js';

interface DeployFlags extends ChangeFlags {
  readonly name?: string;
  readonly set?: readonly string[];
  readonly functions?: readonly string[];
  readonly appOnly?: boolean;
}

export async function deploy(file = '.', flags: DeployFlags): Promise<void> {
  if (!existsSync(file)) throw new CommandError(`cannot read ${file}: no such file or directory`);
  if (isSqlFile(file)) throw new CommandError(`a script is not deployed, but run: millrace sql ${file} --server URL`);
  const client = new Client(flags);
  const upload = await bundleAt(file, flags.functions ?? []);
  if (!upload) return deployApp(client, file, flags);
  if (flags.set || flags.appOnly) throw new CommandError('--set and --app-only are for an app or a pipeline');
  const request = { name: flags.name ?? upload.name, body: upload.bytes, query: changeOptions(flags) };
  reportBundle(await client.call('PUT /api/bundles/:name', request).catch(explainRefusal));
}

async function deployApp(client: Client, file: string, flags: DeployFlags): Promise<void> {
  const text = readText(file);
  const uploads = flags.appOnly ? [] : await projectBundles(flags.functions ?? []);
  const bundles = uploads.map(({ name, bytes }) => ({ name, contents: Buffer.from(bytes).toString('base64') }));
  const body = { text, ...languageOfFile(file), variables: Object.fromEntries(keyValues('--set', flags.set)), bundles };
  const request = { name: flags.name ?? nameOfFile(file), body, query: changeOptions(flags) };
  const change = await client.call('PUT /api/apps/:name', request).catch((error) => {
    const diagnostics = error instanceof ApiError ? error.details.diagnostics : undefined;
    // The server knows the app's name, but an editor can open only the file.
    if (diagnostics?.length) throw new CompileError({ name: file, text }, diagnostics);
    return explainRefusal(error);
  });
  reportApp(change);
}

function languageOfFile(file: string): { language?: Language } {
  if (isPipelineFile(file)) return { language: 'pipeline' };
  return /\.ssql$/i.test(file) ? { language: 'streamsql' } : /\.siddhi$/i.test(file) ? { language: 'siddhiql' } : {};
}

/** Undefined for an app. A file of a project stands for all its functions, which are one bundle. */
async function bundleAt(file: string, functions: readonly string[]): Promise<Upload | undefined> {
  const [here, whole] = [process.cwd(), path.resolve(file)];
  const isFolder = statSync(file).isDirectory();
  if (!isFolder && (file.endsWith('.millrace') || isBundle(file))) return readBundle(file);
  if (!isFolder && !SOURCE_EXTENSION.test(file)) return undefined;
  if (whole === here || isInside(path.join(here, 'functions'), whole)) return pack(here, { functions });
  if (existsSync(path.join(whole, 'functions'))) return pack(whole, { functions });
  return { ...(await pack(here, { functions: [file, ...functions], alone: true })), name: nameOfFile(whole) };
}

/** All that an app of this project may call. */
async function projectBundles(functions: readonly string[]): Promise<Upload[]> {
  const { folder, sources, settings } = await readProjectParts(process.cwd(), { functions });
  const hasOwn =
    sources.length > 0 ||
    Object.keys({ ...settings.aliases, ...settings.names }).length > 0 ||
    settings.allow.length > 0;
  const plugins = readPlugins(folder).map(({ file }) => readBundle(file));
  return hasOwn ? [...plugins, await pack(process.cwd(), { functions })] : plugins;
}

async function pack(folder: string, options: PackOptions): Promise<Upload> {
  const { bytes, notices } = await packProject(folder, { ...options, withAllowed: true });
  for (const notice of notices) printMessage(notice);
  return { name: nameOfProject(folder), bytes };
}

function readBundle(file: string): Upload {
  return { name: nameOfFile(file), bytes: readFileSync(file) };
}
