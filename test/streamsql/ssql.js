import { start } from '../support/running.js';

export const ssql = (text, options) => start(text, { language: 'streamsql', ...options });
