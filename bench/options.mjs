// The command line that run.mjs and scale.mjs share.
import { Command, InvalidArgumentError } from 'commander';

/** A command that takes some of `names` as its arguments, and the size of the run as options. */
export function benchCommand(names, defaults) {
  const command = new Command();
  return command
    .addArgument(command.createArgument('[names...]', 'what to measure').choices(names).default(names, 'all'))
    .option('--rounds <count>', 'measurements of each, of which the fastest counts', positiveInteger, defaults.rounds)
    .option('--events <count>', 'events in each measurement', positiveInteger, defaults.events);
}

function positiveInteger(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}
