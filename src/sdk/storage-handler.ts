import { type Defined, define, type Named } from './definition.js';
import { DefinitionError } from './errors.js';
import type { Extractor, Outputer } from './format.js';

export interface StorageHandlerOptions extends Named {
  /** Without it, the table can only be written. */
  readonly extractor?: Extractor | undefined;
  /** Without it, the table can only be read. */
  readonly outputer?: Outputer | undefined;
}

export interface StorageHandler extends Defined<'storageHandler'> {
  readonly extractor: Extractor | undefined;
  readonly outputer: Outputer | undefined;
}

/** The format of a table, for `STORED BY`. Each of its SERDEPROPERTIES goes to the halves that have such an option. */
export function storageHandler(options: StorageHandlerOptions): StorageHandler {
  return define('storageHandler', options, () => {
    const { extractor, outputer } = options;
    if (!extractor && !outputer) throw new DefinitionError('it needs an "extractor", an "outputer" or both');
    for (const [kind, half] of Object.entries({ extractor, outputer })) {
      if (half && half.kind !== kind) throw new DefinitionError(`"${kind}" must be what ${kind}({ … }) returns`);
    }
    return { extractor, outputer };
  });
}
