import type { Definition } from '../../sdk/index.js';
import { weblogMapping } from '../weblog.js';
import { csvMapping } from './csv.js';
import { jsonMapping } from './json.js';
import { keyValueMappings } from './key-value.js';
import { textMapping } from './text.js';
import { xmlMapping } from './xml.js';

export const mappings: Definition[] = [
  jsonMapping,
  csvMapping,
  xmlMapping,
  textMapping,
  weblogMapping,
  ...keyValueMappings,
];
