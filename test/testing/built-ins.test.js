import { testFunction } from 'millrace/testing';
import { expect, test } from 'vitest';
import { coreLibrary } from '../../dist/library/core/index.js';

// The integration tests do the same for all other built-ins.
const aggregates = coreLibrary.filter(({ kind }) => kind === 'aggregate');

test.each(aggregates.map((definition) => [definition.name, definition]))('%s keeps the laws', async (_, definition) => {
  const [{ checks }] = await testFunction(definition);
  expect(checks).toContainEqual({ name: 'snapshot', status: 'passed', details: [] });
});
