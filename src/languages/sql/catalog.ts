import { forLanguage } from '../../catalog/built-ins.js';
import type { Catalog } from '../../catalog/catalog.js';
import { sqlLibrary } from '../../library/sql/index.js';

/** Adds SQL's own functions under the user's. A layer for CREATE FUNCTION may go above or below it. */
export function sqlCatalog(catalog: Catalog): Catalog {
  return forLanguage(catalog, sqlLibrary);
}
