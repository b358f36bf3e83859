import type { Catalog, Entry } from '../../catalog/catalog.js';

/** Each language has functions of its own, which hide the shared ones of the same name. */
const CATALOGS = {
  siddhiql: async (catalog: Catalog) => catalog,
  sql: async (catalog: Catalog) => (await import('../../languages/sql/catalog.js')).sqlCatalog(catalog),
  el: async (catalog: Catalog) => (await import('../../languages/el/index.js')).elCatalog(catalog),
  async streamsql(catalog: Catalog) {
    const own = (await import('../../languages/streamsql/planner/app.js')).streamSqlCatalog(catalog);
    const { SYNONYMS } = await import('../../languages/streamsql/planner/expressions.js');
    const free = [...SYNONYMS].filter(([name]) => own.findAll(name).length === 0);
    return own.with(free.flatMap(([name, usual]) => own.findAll(usual).map((entry) => ({ ...entry, name }))));
  },
};

export type CallingLanguage = keyof typeof CATALOGS;

/** StreamSQL has nearly the same as SQL. */
export const LISTED_LANGUAGES = ['siddhiql', 'sql', 'el'] as const;

/** What a language can name. Those in `sql:` stand behind operators, and no query names them. */
export async function entriesIn(language: CallingLanguage, catalog: Catalog): Promise<Entry[]> {
  const entries = (await CATALOGS[language](catalog)).entries();
  return entries.filter(({ name, definition }) =>
    language === 'el' ? definition.kind === 'scalar' : !name.startsWith('sql:'),
  );
}
