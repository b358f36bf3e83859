import { describeValue, ValueError } from '../../../sdk/index.js';
import type { Pattern } from './tree.js';

/** Literal texts, and the numbers of the groups to insert between them. */
export type Replacement = readonly (string | number)[];

const PART = /\\(.)|\$(\d+)|\$\{(\w+)\}|([^\\$]+)|./gs;

/** Reads Java's replacement syntax: `$1`, `${name}`, and a backslash before a character that stands for itself. */
export function parseReplacement(text: string, { groupCount, groupNames }: Pattern): Replacement {
  const fail = (problem: string): never => {
    throw new ValueError(`the replacement ${describeValue(text)} ${problem}`);
  };
  return Array.from(text.matchAll(PART)).flatMap(([part, quoted, digits, name, literal = quoted]) => {
    if (literal !== undefined) return [literal];
    if (name !== undefined) return [groupNames.get(name) ?? fail(`names the group "${name}", which the pattern lacks`)];
    if (digits === undefined) return fail(`has a lone "${part}"; write "\\${part}" for the character itself`);
    // The number takes as many digits as still name a group.
    let length = 1;
    while (length < digits.length && Number(digits.slice(0, length + 1)) <= groupCount) length++;
    const group = Number(digits.slice(0, length));
    return group > groupCount ? fail(`names group ${group}, which the pattern lacks`) : [group, digits.slice(length)];
  });
}
