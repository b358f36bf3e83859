import { mediate } from '../mediators/stage.js';
import type { StageKind } from '../stage.js';
import { aggregate } from './aggregate.js';
import { call } from './call.js';
import { convert } from './convert.js';
import { deduplicate } from './deduplicate.js';
import { flatten } from './flatten.js';
import { hash } from './hash.js';
import { map } from './map.js';
import { mask } from './mask.js';
import { order } from './order.js';
import { parseJsonField } from './parse-json.js';
import { pivot } from './pivot.js';
import { keep, remove } from './remove.js';
import { rename } from './rename.js';
import { replace } from './replace.js';
import { drop, route } from './route.js';
import { set } from './set.js';
import { split } from './split.js';

/** Every stage that is neither an origin nor a destination. */
export const processors: readonly StageKind[] = [
  set,
  drop,
  route,
  remove,
  keep,
  rename,
  convert,
  replace,
  map,
  mask,
  hash,
  flatten,
  split,
  pivot,
  order,
  parseJsonField,
  deduplicate,
  aggregate,
  call,
  mediate,
];

export const processorOf = (key: string): StageKind | undefined => processors.find((each) => each.key === key);
