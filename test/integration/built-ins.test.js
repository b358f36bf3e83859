import { testFunction } from 'millrace/testing';
import { expect, test } from 'vitest';
import { builtIns } from '../../dist/catalog/built-ins.js';

// These need a file, a script or a model that another query trains, and have tests of their own.
const NEEDS_MORE =
  /^(geo:(find\w+FromIP|geocoordinate)|nlp:\w+Dictionary|pmml:\w+|r:\w+|\w*ml:(predict|bayesianRegression|perceptronClassifier))$/;

const functions = builtIns.entries().filter(({ definition }) => 'parameters' in definition);

test.each(functions.map(({ name, definition }) => [name, definition]))(
  '%s passes millrace test',
  async (name, definition) => {
    const [{ checks }] = await testFunction(definition);
    const made = checks.map((check) => check.name);
    expect(made).toContain(NEEDS_MORE.test(name) ? 'not tried on made-up values' : 'edge values');
    expect(made).not.toContain('laws not checked');
  },
);
