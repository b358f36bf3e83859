import { printable } from '../../catalog/marked-line.js';
import { STDOUT } from '../../pipeline/files/descriptors.js';
import { comparePictures, type Picture } from '../../pipeline/picture.js';
import { shortened } from '../../sdk/shortened.js';
import { styled } from '../terminal/text.js';

const LONGEST_VALUE = 100;
const MOST_ALIGNED = 40;
const MARKS = { added: '+', removed: '-', changed: '~' } as const;
const STYLES = { '+': 'green', '-': 'red', '~': 'yellow', ' ': 'dim' } as const;

const clipped = (text = ''): string => shortened(text, LONGEST_VALUE);

/** Each field once: `+` if it is new, `-` if it is gone, and `~` with both values if it has changed. */
export function changeLines(before: Picture, after: Picture): string[] {
  const fields = comparePictures(before, after);
  const width = Math.min(
    MOST_ALIGNED,
    fields.reduce((most, { path }) => Math.max(most, path.length), 0),
  );
  return fields.map(({ path, change, old, now }) => {
    const mark = change ? MARKS[change] : ' ';
    const value = mark === '~' ? `${clipped(old)} → ${clipped(now)}` : clipped(now ?? old);
    return styled(STDOUT, STYLES[mark], printable(`  ${mark} ${path.padEnd(width)}  ${value}`));
  });
}
