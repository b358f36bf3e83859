import type { Definition } from '../../sdk/index.js';
import { aggregates } from './aggregates.js';
import { arrays } from './arrays.js';
import { casts } from './casts.js';
import { collecting } from './collecting.js';
import { conditions } from './conditions.js';
import { dateTexts } from './date-texts.js';
import { dates } from './dates.js';
import { encodings } from './encodings.js';
import { generators } from './generators.js';
import { joining } from './joining.js';
import { getJsonObject } from './json.js';
import { likes } from './like.js';
import { maps } from './maps.js';
import { math } from './math.js';
import { patterns } from './patterns.js';
import { statistics } from './statistics.js';
import { strings } from './strings.js';

/** The functions that only SQL has. All names are in lower case; those in `sql:` stand behind operators. */
export const sqlLibrary: readonly Definition[] = [
  ...casts,
  ...conditions,
  ...strings,
  ...joining,
  ...likes,
  ...patterns,
  ...encodings,
  getJsonObject,
  ...math,
  ...dates,
  ...dateTexts,
  ...arrays,
  ...maps,
  ...generators,
  ...aggregates,
  ...collecting,
  ...statistics,
];
