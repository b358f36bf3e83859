import { test } from 'vitest';
import { cases } from '../../flink/cases.js';
import { expectRowsOfLocalRun, useCluster } from './cluster.js';

const cluster = useCluster();
const { 'the flights example': _, ...others } = cases(100_000);

test.each(Object.entries(others))('%s gives the rows of a local run', (_name, app) =>
  expectRowsOfLocalRun(cluster(), app),
);
