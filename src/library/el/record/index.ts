export * from './json.js';
export * from './path.js';
export * from './pattern.js';
export * from './record.js';
export * from './values.js';
