import type { Defined } from './definition.js';

export type Source = Defined<'source'>;
export type Sink = Defined<'sink'>;
