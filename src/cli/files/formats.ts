export * from '../../pipeline/files/formats.js';
