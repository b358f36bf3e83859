import { textOf } from './coercions.js';
import { reading } from './reading.js';
import { bare, childOf, type PipelineRecord, type Value } from './record/index.js';

/** The cells of a delimited row, which is a root list of `{header, value}` maps. */
function cellsOf({ value: root }: PipelineRecord): { readonly header: string | null; readonly text: string | null }[] {
  const textAt = (cell: Value, name: string): string | null => {
    const value = childOf(cell, name) ?? null;
    return bare(value) === null ? null : textOf(value, '');
  };
  return Array.isArray(root)
    ? root.map((cell) => ({ header: textAt(cell, 'header'), text: textAt(cell, 'value') }))
    : [];
}

function cellText(record: PipelineRecord, name: string): string | null {
  return cellsOf(record).find(({ header, text }) => header === name && text !== null)?.text ?? null;
}

const BY_HEADER = { header: 'string' } as const;

export const delimited = [
  reading(
    {
      name: 'record:dValue',
      description: 'In a list of `{header, value}` cells, the first value under a header.',
      params: BY_HEADER,
      returns: 'string',
    },
    ([record], name) => cellText(record, name),
  ),
  reading(
    {
      name: 'record:dValueAt',
      description: 'The value of the cell at an index, or null.',
      params: { index: 'int' },
      returns: 'string',
    },
    ([record], index) => cellsOf(record)[index]?.text ?? null,
  ),
  reading(
    {
      name: 'record:dExists',
      description: 'Whether a cell has this header and a value.',
      params: BY_HEADER,
      returns: 'bool',
    },
    ([record], name) => cellText(record, name) !== null,
  ),
  reading(
    {
      name: 'record:dIndex',
      description: 'The index of the first cell with this header, or -1.',
      params: BY_HEADER,
      returns: 'int',
    },
    ([record], name) => cellsOf(record).findIndex(({ header }) => header === name),
  ),
  reading(
    {
      name: 'record:dIsDupHeader',
      description: 'Whether several cells have this header.',
      params: BY_HEADER,
      returns: 'bool',
    },
    ([record], name) => cellsOf(record).filter(({ header }) => header === name).length > 1,
  ),
  reading(
    { name: 'record:dHasDupHeaders', description: 'Whether any header comes twice.', params: {}, returns: 'bool' },
    ([record]) => {
      const headers = cellsOf(record).flatMap(({ header }) => header ?? []);
      return new Set(headers).size < headers.length;
    },
  ),
  reading(
    {
      name: 'record:dToMap',
      description: 'The cells as a list-map, by header or else by index. The last of a header wins.',
      params: {},
      returns: 'any',
    },
    ([{ value: root }]) => {
      const cells = Array.isArray(root) ? root : [];
      return new Map(
        cells.map((cell, index) => [
          textOf(childOf(cell, 'header') ?? null, `${index}`),
          childOf(cell, 'value') ?? null,
        ]),
      );
    },
  ),
];
