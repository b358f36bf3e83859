export * from './calendar.js';
export { FIELD_VALUES, momentOf } from './format.js';
export * from './pattern.js';
export { toInstant, UTC, type Zone, zoneOf } from './zones.js';
