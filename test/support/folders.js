import { rm } from 'node:fs/promises';

/**
 * The children of a killed process outlive it for a moment, and may add a file. Unlike `rmSync`, this then lists the
 * folder again.
 */
export const removeFolder = (folder) => rm(folder, { recursive: true, force: true, maxRetries: 10 });
