import { testFunction } from 'millrace/testing';
import { expect, test } from 'vitest';
import { builtIns } from '../../dist/catalog/built-ins.js';

const functions = builtIns.entries().filter(({ definition }) => 'parameters' in definition);

test.each(functions.map(({ name, definition }) => [name, definition]))(
  '%s passes millrace test',
  async (_, definition) => {
    const [{ checks }] = await testFunction(definition);
    expect(checks.map(({ name }) => name)).toContain('edge values');
    expect(checks.map(({ name }) => name)).not.toContain('laws not checked');
  },
);
