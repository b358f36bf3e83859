import type { FieldChange, Json } from '../api/types';
import { isRecord } from '../data/values';

/** A sign goes with each colour, for those who do not see it. */
const MARKS = {
  added: { Tag: 'ins', sign: '+' },
  removed: { Tag: 'del', sign: '−' },
  changed: { Tag: 'mark', sign: '~' },
} as const;

function leavesOf(value: unknown, path: string): [path: string, value: unknown][] {
  const members = Array.isArray(value)
    ? value.flatMap((item, index) => leavesOf(item, `${path}[${index}]`))
    : Object.entries(isRecord(value) ? value : {}).flatMap(([name, item]) => leavesOf(item, `${path}/${name}`));
  return members.length > 0 ? members : [[path, value]];
}

/** Without its quotes and its first slash, a pipeline's field path compares with an app's field name. */
const plain = (path: string) => path.replace(/^\/|['"\\]/g, '');

function isWithin(leaf: string, path: string): boolean {
  const [inner, outer] = [plain(leaf), plain(path)];
  return outer === '' || inner === outer || inner.startsWith(`${outer}/`) || inner.startsWith(`${outer}[`);
}

export function RecordFields({ value, changes = [] }: { value: Json; changes?: readonly FieldChange[] | undefined }) {
  return (
    <div className="record code">
      {[...leavesOf(value, '').entries()].map(([index, [path, leaf]]) => {
        const change = changes.find((one) => isWithin(path, one.path))?.change;
        const { Tag, sign } = change ? MARKS[change] : ({ Tag: 'span', sign: '' } as const);
        const text = JSON.stringify(leaf);
        return (
          <Tag key={index} className="clip" title={text}>
            <span className="record-name">
              {sign}
              {path.replace(/^\//, '')}
            </span>{' '}
            {text}
          </Tag>
        );
      })}
    </div>
  );
}
