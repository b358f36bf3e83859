import { readdirSync } from 'node:fs';
import { describe, it } from 'vitest';
import { appended, expectClose, fixture, predicted, readTable } from './support.js';

const INPUTS = ['a', 'b', 'c', 'gappy', 'colour'];

describe.each(['sklearn', 'r'])('a model from %s gives its own predictions', (folder) => {
  const rows = readTable(fixture(`${folder}/expected.csv`));
  const column = (name) => rows.map((row) => row[name]);
  const models = readdirSync(fixture(folder)).flatMap((file) => /^(.*)\.pmml$/.exec(file)?.[1] ?? []);

  it.each(models)('%s', async (model) => {
    const file = fixture(`${folder}/${model}.pmml`);
    expectClose(await predicted(file, rows, INPUTS), column(model));
    const results = await appended(`pmml:predict('${file}')`, rows, INPUTS);
    for (const name of Object.keys(rows[0]).filter((name) => name.startsWith(`${model}:`))) {
      const outputs = results.map((result) => result[name.slice(model.length + 1)]);
      expectClose(outputs, column(name));
    }
  });
});
