export * from '../../pipeline/files/input-file.js';
