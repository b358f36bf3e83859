import { testFunction } from 'millrace/testing';
import { expect, test } from 'vitest';
import { coreLibrary } from '../../dist/library/core/index.js';

const LAST_CHECK = { scalar: 'edge values', aggregate: 'snapshot', window: 'snapshot', table: 'snapshot' };

test.each(coreLibrary.map((definition) => [definition.name, definition]))(
  '%s keeps the laws',
  async (_, definition) => {
    const [{ checks }] = await testFunction(definition);
    expect(checks).toContainEqual({ name: LAST_CHECK[definition.kind], status: 'passed', details: [] });
  },
);
