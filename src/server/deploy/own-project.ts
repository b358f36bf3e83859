import path from 'node:path';
import { findSources } from '../../catalog/sources.js';
import { messageOf } from '../../sdk/index.js';
import type { Services } from '../services.js';
import { isStandIn } from './bundles.js';
import { nameOfProject } from './names.js';

/** Deploys the functions of the project that the server was started in, unless a deploy has taken their place. */
export async function loadOwnProject(services: Services, project: string, extras: readonly string[]): Promise<void> {
  const { bundles, deployer, sql, log } = services;
  const name = nameOfProject(project);
  const functions = extras.map((each) => path.resolve(each));
  const deployed = bundles.current().find((bundle) => bundle.name === name);
  if (findSources(project, functions).length === 0 || (deployed && !isStandIn(deployed))) return;
  try {
    const packed = await sql.lookUp({ kind: 'pack', project, functions }, bundles.files());
    await deployer.putBundle({ name, bytes: Buffer.from(packed, 'base64') }, 'project', {});
  } catch (error) {
    log('warn', `The project's functions were not loaded: ${messageOf(error)}`, { bundle: name });
  }
}
