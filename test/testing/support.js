import { TestFailure, testFunction } from 'millrace/testing';
import { expect } from 'vitest';

/** The checks that a definition fails. It must fail some. */
export async function failuresOf(definition) {
  const error = await testFunction(definition).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TestFailure);
  return error.reports.flatMap(({ checks }) => checks).filter(({ status }) => status === 'failed');
}

/** The checks with this status, of a definition that must fail none. */
export async function checksOf(definition, wanted, options) {
  const reports = await testFunction(definition, options);
  return reports.flatMap(({ checks }) => checks).filter(({ status }) => status === wanted);
}

export const names = (checks) => checks.map(({ name }) => name);
