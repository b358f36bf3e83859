import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { DeployReply, DeployRequest, Diagram } from '../../workbench/api.js';
import { isApp } from '../../workbench/languages.js';
import type { Upload } from '../deploy/deployer.js';
import { nameOfFile, nameOfProject } from '../deploy/names.js';
import { ApiError } from '../errors.js';
import type { Services } from '../services.js';

const EXTENSIONS = { siddhiql: '.siddhi', streamsql: '.ssql', pipeline: '.yaml' };

/** Does what `millrace deploy` does in the project: the app and its functions change over together, or neither does. */
export async function deployProject(request: DeployRequest, { workbench, deployer }: Services): Promise<DeployReply> {
  const { folder } = workbench.files;
  const options = request.discardState ? { discardState: ['all'] } : {};
  const file = request.path === undefined ? undefined : workbench.files.read(request.path);
  const { own: bytes, plugins } = await workbench.ask('pack', undefined);
  const own: Upload | undefined = bytes && { name: nameOfProject(folder), bytes };
  if (!file) {
    if (!own) throw new ApiError('invalid', 'There is nothing to deploy: no file in functions/ exports a function');
    await deployer.putBundle(own, 'upload', options);
    return { bundle: own.name };
  }

  const { text, language } = file;
  if (!isApp(language) && language !== 'pipeline') throw new ApiError('invalid', `${file.path} is no app or pipeline`);
  const installed = plugins.map((each) => ({ name: nameOfFile(each), bytes: readFileSync(path.join(folder, each)) }));
  const app = request.name || nameOfFile(file.path);
  const bundles = [...installed, ...(own ? [own] : [])];
  await deployer.putApp(app, { text, language, variables: request.variables ?? {}, bundles }, options);
  return { bundle: own?.name, app };
}

export async function drawDeployed(name: string, { apps, bundles, sql }: Services): Promise<Diagram> {
  const [{ text, language, variables }] = apps.history(name);
  const draft = { path: name + EXTENSIONS[language], text, variables };
  return JSON.parse(await sql.lookUp({ kind: 'diagram', draft }, bundles.files()));
}
