import type { Defined } from './definition.js';

export type Extractor = Defined<'extractor'>;
export type Outputer = Defined<'outputer'>;
