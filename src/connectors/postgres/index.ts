import { store } from '../../sdk/index.js';
import { OPTIONS, readSettings } from './settings.js';

export const rdbmsStore = store({
  name: 'rdbms',
  description: "Keeps a table's rows in PostgreSQL, where other clients can read and change them.",
  options: OPTIONS,
  check: readSettings,
  open: async (ctx) => (await import('./table.js')).openTable(ctx, readSettings(ctx)),
  probe: async (ctx) => (await import('./table.js')).probeTable(ctx, readSettings(ctx)),
});
