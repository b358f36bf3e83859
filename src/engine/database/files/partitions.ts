import { unescape as decodePercents } from 'node:querystring';
import { blame, ValueReader } from '../../../connectors/values/read.js';
import { textSpeller } from '../../../connectors/values/write.js';
import type { TableField } from '../../../sdk/index.js';
import { columnChecker } from '../schema.js';

/** The values of a table's partition columns for one file, each as text or null. */
export type Partition = readonly (string | null)[];

/** What Hive, Spark and DuckDB name the folder for null. */
const NULL_FOLDER = '__HIVE_DEFAULT_PARTITION__';

export function spellPartition(fields: readonly TableField[], values: readonly unknown[]): Partition {
  return fields.map(({ type, scale }, at) => (values[at] === null ? null : textSpeller(type, scale)(values[at])));
}

export function parsePartition(fields: readonly TableField[], partition: Partition): unknown[] {
  return fields.map((field, at) => {
    const text = partition[at] ?? null;
    if (text === null || (text === '' && field.type !== 'string')) return null;
    try {
      return columnChecker(field)(new ValueReader({ decimal: '.' }).text(field.type)(text, 0, text.length));
    } catch (error) {
      throw blame(`the partition ${field.name}`, error);
    }
  });
}

/** Equal for two spellings of one partition, such as `month=01` and `month=1`. */
export function partitionKey(fields: readonly TableField[], partition: Partition): string {
  return JSON.stringify(spellPartition(fields, parsePartition(fields, partition)));
}

/** Such as `year=2026/city=S%C3%A3o%20Paulo`. Whatever a value holds, it stays within one folder's name. */
export function folderOf(fields: readonly TableField[], partition: Partition): string {
  const encode = (text: string): string =>
    text.replace(/^[_.]|[^\w.-]+|\.$/g, (odd) => Buffer.from(odd).toString('hex').toUpperCase().replace(/../g, '%$&'));
  const folders = fields.map(({ name }, at) => {
    const text = partition[at] ?? null;
    return `${encode(name)}=${text === null ? NULL_FOLDER : encode(text)}`;
  });
  return folders.join('/');
}

/** The keys and values in the folders of a relative path. */
export function keysIn(path: string): Map<string, string | null> {
  const pairs = path
    .split('/')
    .slice(0, -1)
    .map((folder) => /^([^=]+)=(.*)$/s.exec(folder) ?? []);
  return new Map(
    pairs.flatMap(([, key, value = '']) =>
      key === undefined ? [] : [[decodePercents(key), value === NULL_FOLDER ? null : decodePercents(value)] as const],
    ),
  );
}
