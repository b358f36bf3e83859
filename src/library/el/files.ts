import { type Scalar, scalar } from '../../sdk/index.js';
import { textToText } from '../shared/shapes.js';

const lastSlash = (path: string): number => Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));

/** The length of the path if its last segment has no dot. */
function extensionDot(path: string): number {
  const dot = path.lastIndexOf('.');
  return dot > lastSlash(path) ? dot : path.length;
}

function part(name: string, description: string, result: string, cut: (path: string) => string): Scalar {
  return textToText(`file:${name}`, description, ['/in/batch.tar.gz', result], (path) => (path ? cut(path) : null));
}

export const files = [
  part('fileName', 'What follows the last slash or backslash.', 'batch.tar.gz', (path) =>
    path.slice(lastSlash(path) + 1),
  ),
  part('parentPath', 'What comes before the last slash or backslash.', '/in', (path) =>
    path.slice(0, Math.max(0, lastSlash(path) || 1)),
  ),
  part('fileExtension', 'What follows the last dot of the name.', 'gz', (path) => path.slice(extensionDot(path) + 1)),
  part('removeExtension', 'A path without its extension.', '/in/batch.tar', (path) =>
    path.slice(0, extensionDot(path)),
  ),
  scalar({
    name: 'file:pathElement',
    description: 'One segment of a path, counted from 0, or back from -1. Null beyond the ends.',
    params: { path: 'string', index: 'int' },
    returns: 'string',
    examples: [{ args: ['/srv/in/a.csv', -2], result: 'in' }],
    call: (path, index) => path.split('/').filter(Boolean).at(index) ?? null,
  }),
];
