import { builtIns } from '../catalog/built-ins.js';
import type { Catalog } from '../catalog/catalog.js';
import { DefinitionError, describeValue, isDefinition } from '../sdk/index.js';
import type { CompileOptions } from './api.js';

export function catalogFor({ catalog = builtIns, functions = [] }: CompileOptions): Catalog {
  return catalog.with(
    [functions].flat(2).map((definition) => {
      if (isDefinition(definition)) return { name: definition.name, definition, origin: { kind: 'object' } };
      throw new DefinitionError(
        `"functions" takes what the builders of millrace/sdk return, such as scalar({ … }), not ${describeValue(definition)}`,
      );
    }),
  );
}
