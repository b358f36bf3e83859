import { setTimeout } from 'node:timers/promises';

export async function start({ factor }) {
  if (factor === 0) throw new Error('the factor is 0');
  return async (request) => {
    if (request === 'exit') process.exit();
    while (request === 'spin');
    if (request < 0) throw new Error(`${request} is negative`);
    return setTimeout(0, request * factor);
  };
}
