import { testFunction } from 'millrace/testing';
import { expect, test } from 'vitest';
import { sqlLibrary } from '../../dist/library/sql/index.js';

test("each of SQL's aggregates keeps the laws of merging and removing", async () => {
  const withoutAliases = new Map(sqlLibrary.map((definition) => [definition.examples, definition])).values();
  for (const definition of [...withoutAliases].filter(({ kind }) => kind === 'aggregate')) {
    const [{ checks }] = await testFunction(definition);
    expect(
      checks.filter(({ status }) => status === 'failed'),
      definition.name,
    ).toEqual([]);
    expect(checks).toContainEqual({ name: 'snapshot', status: 'passed', details: [] });
  }
});
