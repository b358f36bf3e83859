import { type Command, Option } from 'commander';
import { repeated } from '../flags.js';

export const DEFAULT_PORT = '7420';

/** The commands that run a server, or talk to one. */
export function addServerCommands(program: Command): void {
  const remote = (name: string, summary: string): Command =>
    program
      .command(name)
      .description(summary)
      .option('-s, --server <url>', 'the server (default: MILLRACE_SERVER, or the one that you run on this machine)');
  const changing = (name: string, summary: string): Command =>
    remote(name, summary)
      .option('--dry-run', 'say what would be kept, rebuilt or refused, and change nothing')
      .option('--discard-state <id>', 'start this state afresh if it no longer fits, or "all"', repeated);
  const BUNDLE = ['--bundle', 'mean the bundle, where an app has the same name'] as const;

  program
    .command('serve')
    .description('run apps, pipelines and SQL behind an HTTP API, with Studio')
    .option('--data <folder>', 'where everything is kept', '.millrace')
    .option('--port <number>', 'the port, or 0 for a free one', DEFAULT_PORT)
    .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated)
    .option('--project-sql', "let Studio's console run SQL in this folder, and read any file, as millrace sql does")
    .addOption(
      new Option('--log-level <level>', 'the least that is logged')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .optionsGroup('Beyond this machine:')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--allow-host <name>', 'a name by which clients reach the server', repeated)
    .option('--tls-cert <file>', 'serve HTTPS with this certificate chain, in PEM')
    .option('--tls-key <file>', "the certificate's key, in PEM")
    .option('--plain-http', 'listen beyond loopback without TLS, as behind a proxy that has it')
    .optionsGroup('Limits:')
    .option('--max-body <size>', 'of one request of events (default: 16MB)')
    .option('--max-connections <count>', 'open at once (default: 1024)')
    .option('--reader-timeout <duration>', 'for a client that takes none of its reply (default: 30s)')
    .option('--app-memory <size>', "of each app's process")
    .option('--app-timeout <duration>', 'for an app that is stuck in one piece of work')
    .option('--app-errors <size>', "of an app's error records, beyond which it refuses events (default: 1GB)")
    .option('--checkpoint-interval <duration>', 'the longest time between checkpoints of a busy app')
    .option('--sql-queries <count>', 'SQL requests that run at once (default: 4)')
    .option('--sql-memory <size>', 'the heap of each (default: 2GB)')
    .option('--sql-timeout <duration>', 'for each (default: 10m)')
    .action(async (flags) => (await import('../commands/serve.js')).serve(flags));

  program
    .command('studio')
    .description('write, preview and deploy in the browser, on the project in this folder')
    .option('--data <folder>', 'where deployed apps are kept', '.millrace')
    .option('--port <number>', `the port (default: ${DEFAULT_PORT}, or a free one if that is taken)`)
    .option('--no-open', 'print the link, and open no browser')
    .action(async (flags) => (await import('../commands/studio.js')).studio(flags));

  changing('deploy', "send an app, a pipeline or the project's functions to a server, in place of what runs there")
    .argument('[file]', "an app, a pipeline, a bundle or a file of functions (default: the project's functions)")
    .option('--name <name>', "its name on the server (default: the file's, or the project's)")
    .option('--set <name=value>', 'the value of ${name} in the app; it is stored, so give no secret', repeated)
    .option('--functions <path>', 'pack this file or folder of functions as well as ./functions', repeated)
    .option('--app-only', "leave out the project's functions and plugins")
    .addHelpText(
      'after',
      `
Examples:
  millrace deploy                        the project's functions
  millrace deploy fees.siddhi --dry-run  an app, with the project's functions
  MILLRACE_TOKEN=… millrace deploy geo.millrace --server https://stream.example.com:7420

The exit code is 1 if the server refused or could not be reached, and 2 for a wrong call or a compile error.`,
    )
    .action(async (file, flags) => (await import('./deploy.js')).deploy(file, flags));

  changing('rollback', 'deploy an earlier version of an app or a bundle again')
    .argument('<name>', 'the app or bundle')
    .option('--to <version>', 'the version (default: the one before the current)')
    .option(...BUNDLE)
    .action(async (name, flags) => (await import('./changes.js')).rollback(name, flags));

  remote('list', "list a server's apps and bundles")
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./inspect.js')).list(flags));

  remote('inspect', "show an app's state, counts and versions, or a bundle's functions")
    .argument('<name>', 'the app or bundle')
    .option('--text', "print the app's text")
    .option('--json', 'print JSON')
    .option(...BUNDLE)
    .action(async (name, flags) => (await import('./inspect.js')).inspect(name, flags));

  remote('tail', "print a stream's events as JSON lines, as they come")
    .argument('<app>', 'the app or pipeline')
    .argument('<stream>', "the stream, or the pipeline's stage")
    .option('-n, --count <count>', 'stop after this many')
    .option('--sample <count>', 'print at most this many each second')
    .action(async (app, stream, flags) => (await import('./tail.js')).tail(app, stream, flags));

  remote('errors', "list an app's error records, send them again, or discard them")
    .argument('<app>', 'the app or pipeline')
    .argument('[id...]', 'only these records')
    .addOption(new Option('--resend', 'send their events again').conflicts('discard'))
    .option('--discard', 'forget them')
    .option('--json', 'print JSON lines')
    .action(async (app, ids, flags) => (await import('./error-records.js')).errorRecords(app, ids, flags));

  remote('remove', 'delete an app with its state, or a bundle that no app needs')
    .argument('<name>', 'the app or bundle')
    .option(...BUNDLE)
    .action(async (name, flags) => (await import('./changes.js')).remove(name, flags));
}
