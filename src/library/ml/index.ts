import type { Definition } from '../../sdk/index.js';
import { bayesian } from './bayesian.js';
import { kMeans } from './k-means.js';
import { perceptron } from './perceptron.js';
import { predict } from './predict.js';

const learners = (namespace: string): Definition[] => [perceptron, kMeans, bayesian].flatMap((make) => make(namespace));

/** Siddhi 5 has the learners under `streamingml`. */
export const library: Definition[] = [predict, ...learners('ml'), ...learners('streamingml')];
