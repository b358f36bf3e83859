export * from '../../pipeline/files/rows.js';
