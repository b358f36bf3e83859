import { test } from 'vitest';
import { cases } from '../../flink/cases.js';
import { expectRowsOfLocalRun, useCluster } from './cluster.js';

const cluster = useCluster();

test('the flights example gives the rows of a local run on two task managers', () =>
  expectRowsOfLocalRun(cluster(), cases(0)['the flights example']));
