import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { FlinkError } from './flink-error.js';

export const FLINK_VERSION = '2.2';
const OLDEST_JAVA = 11;
const KAFKA_CONNECTOR = 'org.apache.flink:flink-sql-connector-kafka:5.0.0-2.2';

const HOW_TO_GET_JAVA =
  'Install a JDK, such as with "apt install openjdk-17-jdk-headless" or "brew install openjdk@17", and put it on the PATH or in JAVA_HOME';
const HOW_TO_GET_FLINK = `Unpack Flink ${FLINK_VERSION} from https://flink.apache.org/downloads/ and set FLINK_HOME to its folder, or run "pip install apache-flink-libraries==${FLINK_VERSION}.1"`;

/** The JDK and the Flink distribution on this machine. */
export interface Installation {
  readonly java: string;
  readonly javac: string;
  readonly home: string;
  readonly version: string;
}

export function findInstallation(): Installation {
  const [java, javac] = ['java', 'javac'].map(findJavaTool) as [string, string];
  const { FLINK_HOME } = process.env;
  const home = FLINK_HOME || homeOnPath() || homeInPython();
  if (!home)
    throw new FlinkError(`submitting a job needs Flink's libraries, which were not found. ${HOW_TO_GET_FLINK}`);
  const version = versionAt(home);
  if (!version) throw new FlinkError(`FLINK_HOME is ${home}, which has no lib/flink-dist-*.jar. ${HOW_TO_GET_FLINK}`);
  if (!isSupported(version))
    throw new FlinkError(`${home} holds Flink ${version}, but Millrace needs ${FLINK_VERSION}. ${HOW_TO_GET_FLINK}`);
  return { java, javac, home: path.resolve(home), version };
}

export function isSupported(version: string): boolean {
  return version.startsWith(`${FLINK_VERSION}.`);
}

export function findKafkaConnector({ home }: Installation): string {
  const [jar] = ['lib', 'opt'].flatMap((folder) =>
    filesLike(path.join(home, folder), /^flink-sql-connector-kafka-.*\.jar$/),
  );
  if (jar) return jar;
  throw new FlinkError(
    `the app uses Kafka, but ${home} lacks Flink's connector for it. Fetch it with:\n` +
      `  mvn dependency:copy -Dartifact=${KAFKA_CONNECTOR} -DoutputDirectory=${path.join(home, 'opt')}`,
  );
}

function findJavaTool(name: string): string {
  const { JAVA_HOME } = process.env;
  const tool = JAVA_HOME ? path.join(JAVA_HOME, 'bin', name) : name;
  if (JAVA_HOME ? existsSync(tool) || existsSync(`${tool}.exe`) : onPath(name)) return tool;
  const where = JAVA_HOME ? `in JAVA_HOME (${JAVA_HOME})` : 'on the PATH';
  throw new FlinkError(
    `submitting a job to Flink needs Java ${OLDEST_JAVA} or later, but there is no "${name}" ${where}. ${HOW_TO_GET_JAVA}`,
  );
}

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => [path.join(folder, name), path.join(folder, `${name}.exe`)])
    .find(existsSync);
}

function homeOnPath(): string | undefined {
  const script = onPath('flink');
  const home = script && path.join(realpathSync(script), '..', '..');
  return home && versionAt(home) ? home : undefined;
}

/** PyPI's packages hold the whole distribution. */
function homeInPython(): string | undefined {
  const program = "import importlib.util as u; print(*u.find_spec('pyflink').submodule_search_locations, sep='\\n')";
  const { stdout } = spawnSync('python3', ['-c', program], { encoding: 'utf8' });
  return stdout?.split(/\r?\n/).find((folder) => folder !== '' && versionAt(folder));
}

function versionAt(home: string): string | undefined {
  const [jar = ''] = filesLike(path.join(home, 'lib'), /^flink-dist.*\.jar$/);
  return /-(\d+\.\d+[^/\\]*)\.jar$/.exec(path.basename(jar))?.[1];
}

export function filesLike(folder: string, pattern: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => pattern.test(name)).map((name) => path.join(folder, name));
}
