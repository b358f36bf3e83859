#!/usr/bin/env node
import { reportFailure } from './failure.js';
import { program } from './program.js';

/** How long a handle that a user's function left open may keep the process alive, in milliseconds. */
const GRACE = 500;

process.on('uncaughtException', (error) => process.exit(reportFailure(error)));

// Standard output is for results, so what a user's function prints must not land among them.
console.log = console.info = console.debug = console.error;

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
setTimeout(() => process.exit(), GRACE).unref();
