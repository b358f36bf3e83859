import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { findKafkaConnector, type Installation } from '../cluster/installation.js';
import type { Job } from '../job.js';
import { engineArchive } from './engine.js';
import { operatorClasses } from './operator.js';

/** All that a cluster needs to run a job, but Node. `project` is what workers find in their current folder. */
export function jarOf(job: Job, project: Readonly<Record<string, Uint8Array>>, installation: Installation): Uint8Array {
  const ends = job.nodes.flatMap((node) => [node.sink, 'source' in node ? node.source : undefined]);
  const kafka = ends.some((end) => end?.type === 'Kafka') ? findKafkaConnector(installation) : undefined;
  const files = Object.entries(project).map(([name, bytes]) => [`project/${name}`, bytes]);
  return zipSync(
    {
      'META-INF/MANIFEST.MF': Buffer.from('Manifest-Version: 1.0\nMain-Class: millrace.Job\n'),
      ...operatorClasses(installation, kafka),
      ...(kafka && { 'lib/kafka.jar': readFileSync(kafka) }),
      'job.json': Buffer.from(JSON.stringify(job)),
      'engine.zip': engineArchive(),
      'project.zip': zipSync(Object.fromEntries(files), { level: 1 }),
    },
    { level: 0 },
  );
}
