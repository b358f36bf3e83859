import { isSqlInProject } from '../api/access';
import { send } from '../api/http';

/** Runs a query again, for all of its rows. The server guards each text that a spreadsheet would take for a formula. */
export async function downloadCsv(sql: string, fileName: string): Promise<void> {
  const response = await send('POST /api/sql', {
    body: sql,
    query: { spreadsheet: true, project: await isSqlInProject() },
    accept: 'text/csv',
  });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
