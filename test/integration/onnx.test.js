// ONNX_FOLDER names a folder in which onnxruntime-web is installed.
import { describe, expect, it } from 'vitest';
import { appended, expectClose, fixture, predicted, readTable, temporaryFile } from '../models/support.js';

const isInstalled = Boolean(process.env.ONNX_FOLDER);
if (isInstalled) process.chdir(process.env.ONNX_FOLDER);
const rows = readTable(fixture('sklearn/expected.csv'));
const forest = fixture('sklearn/forest.onnx');

it.skipIf(isInstalled)('without the runtime, a call gives the install command', async () => {
  await expect(predicted(forest, rows, ['a', 'b', 'c'])).rejects.toThrow('npm install onnxruntime-web');
});

describe.skipIf(!isInstalled)('an ONNX model', () => {
  it.each([
    ['forest.onnx', ['a', 'b', 'c']],
    ['columns.onnx', ['colour', 'gappy', 'c', 'b', 'a']],
  ])("%s gives scikit-learn's predictions", async (name, attributes) => {
    const expected = rows.map((row) => row[name]);
    expectClose(await predicted(fixture(`sklearn/${name}`), rows, attributes), expected);
  });

  it('refuses too few values, and a file that is no model', async () => {
    await expect(predicted(forest, rows, ['a', 'b'])).rejects.toThrow(
      'give 2 values to the model\'s input "X", which takes 3',
    );
    await expect(predicted(temporaryFile('text.onnx', 'text'), rows, ['a'])).rejects.toThrow('cannot be used');
  });

  it('makes an error record of a value that does not fit', async () => {
    const [result] = await appended(`ml:predict('${forest}', 'string')`, [{ a: 'one', b: 1, c: 1 }]);
    expect(result).toContain('takes float32, not "one"');
  });
});
