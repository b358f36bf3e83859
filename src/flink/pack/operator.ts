import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { FlinkError } from '../cluster/flink-error.js';
import { filesLike, type Installation } from '../cluster/installation.js';
import { cached, PACKAGE } from './cache.js';

/** The classes of flink/, by their names in a jar. They are compiled on first use. */
export function operatorClasses(
  installation: Installation,
  kafkaConnector: string | undefined,
): Record<string, Uint8Array> {
  const all = filesLike(path.join(PACKAGE, 'flink', 'millrace'), /\.java$/);
  const sources = all.filter((file) => kafkaConnector || !path.basename(file).startsWith('Kafka'));
  const jars = filesLike(path.join(installation.home, 'lib'), /^(flink-dist|flink-connector-files).*\.jar$/);
  if (kafkaConnector) jars.push(kafkaConnector);
  const name = kafkaConnector ? 'kafka_operator' : 'operator';
  return unzipSync(cached(name, [...sources, ...jars], () => compile(installation.javac, sources, jars)));
}

function compile(javac: string, sources: readonly string[], jars: readonly string[]): Uint8Array {
  const folder = mkdtempSync(path.join(tmpdir(), 'millrace-operator-'));
  try {
    const options = ['--release', '11', '-proc:none', '-nowarn', '-cp', jars.join(path.delimiter), '-d', folder];
    const { status, stderr, error } = spawnSync(javac, [...options, ...sources], { encoding: 'utf8' });
    if (status !== 0)
      throw new FlinkError(
        `${javac} cannot compile the operator, which needs Java 11 or later:\n${error?.message ?? stderr}`,
      );
    const classes = filesLike(path.join(folder, 'millrace'), /\.class$/);
    return zipSync(Object.fromEntries(classes.map((file) => [`millrace/${path.basename(file)}`, readFileSync(file)])));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
