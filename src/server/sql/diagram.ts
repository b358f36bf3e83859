import type { Catalog } from '../../catalog/catalog.js';
import type { Diagram, Draft } from '../../workbench/api.js';
import { diagramOf } from '../../workbench/diagram/index.js';
import { ProjectFiles } from '../../workbench/files.js';
import { Bench } from '../../workbench/worker/bench.js';

/** Draws an app with the deployed functions, which the server's own project need not have. */
export function deployedDiagram(draft: Draft, catalog: Catalog): Promise<Diagram> {
  const bench = new Bench(new ProjectFiles(process.cwd()), undefined, { catalog, entries: [], notices: [] });
  // Looking at a deployed pipeline must not call its functions, so its fields stay unknown.
  return diagramOf(draft, bench, async () => new Map());
}
