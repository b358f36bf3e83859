import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { STDERR, STDOUT, writeFully } from '../pipeline/files/descriptors.js';
import { isPipelineFile } from './files/source-text.js';
import { repeated } from './flags.js';
import { addServerCommands } from './remote/program.js';

const { version, description } = createRequire(import.meta.url)('../../package.json');

/** The commands and their flags. A command's own module is loaded only when it is called. */
export const program = new Command('millrace')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help to see how it is used.')
  .configureOutput({ writeOut: (text) => writeFully(STDOUT, text), writeErr: (text) => writeFully(STDERR, text) });

const APP = 'a SiddhiQL file, a StreamSQL file (.ssql), or a pipeline (.yaml, .json or a StreamSets export)';

function appCommand(name: string, summary: string, subject = APP): Command {
  return program
    .command(name)
    .description(summary)
    .argument('<app>', subject)
    .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated)
    .option('--set <name=value>', 'the value of ${name} in the app', repeated);
}

appCommand('run', 'run an app or a pipeline on files, standard input or its own sources')
  .optionsGroup('Input:')
  .option('-i, --input <[stream=]file>', 'read a stream from a file, or from standard input with -', repeated)
  .option('--table <table=file>', 'fill a table before the first event', repeated)
  .option(
    '--input-format <name>',
    "csv, tsv, json, jsonl, parquet, xml, lines, weblog or an extractor's name (default: by the file)",
  )
  .option('--input-option <key=value>', 'such as delimiter=; header=false decimal=, date-order=dmy', repeated)
  .option('--encoding <name>', 'the encoding of input files, such as windows-1252 or utf-16le (default: utf-8)')
  .optionsGroup('Time:')
  .option(
    '-t, --time <[stream=]column>',
    'replay by this column of dates or epoch ms; "now" is the wall clock',
    repeated,
  )
  .option('--lateness <duration>', 'put rows in order that are up to this late, such as 30s or 5m')
  .optionsGroup('Output:')
  .option('-o, --output <[stream=]file>', 'write a stream to a file, or to standard output with -', repeated)
  .option('-f, --format <name>', "table, jsonl, csv, tsv, json, parquet or an outputer's name (default: by the file)")
  .option('--output-option <key=value>', 'such as delimiter=; header=false spreadsheet=true', repeated)
  .option('--errors <file>', 'write every error record to a file, as JSON lines')
  .addHelpText(
    'after',
    `
Examples:
  millrace run alerts.siddhi --input trades.csv --time ts
  millrace run join.siddhi -i Orders=orders.csv --table Stock=stock.json -o Late=late.csv.gz
  tail -f events.jsonl | millrace run alerts.siddhi --time now
  millrace run clean.yaml --input access.log --output clean.jsonl

The exit code is 1 if there were error records, and 2 for a wrong call or a compile error.`,
  )
  .action(async (file, flags) =>
    (await (isPipelineFile(file) ? import('./pipeline/run.js') : import('./commands/run.js'))).run(file, flags),
  );

appCommand(
  'submit',
  'run an app, a pipeline, SQL or a MapReduce job on an Apache Flink cluster',
  'as for millrace run; or SQL, a .sql file, or the name of a MapReduce job',
)
  .optionsGroup('Cluster:')
  .option('--flink <url>', "the address of Flink's REST API, such as http://localhost:8081")
  .option('--local', 'start a small cluster on this machine, for as long as the job runs')
  .option('-p, --parallelism <count>', 'how many tasks share each stage (default: 1)')
  .option(
    '--shards <count>',
    'how many parts state is kept in: the most tasks that the job can ever have (default: 12)',
  )
  .option('--name <text>', "the job's name (default: the app's)")
  .option('--wait', 'return when the job has ended, and not when it has started')
  .optionsGroup('State:')
  .option('--checkpoint-interval <duration>', 'how often state is saved and output is committed (default: 10s)')
  .option('--checkpoints <folder>', "where checkpoints are kept (default: the cluster's setting)")
  .option('--resume <savepoint>', 'go on from a savepoint, at any parallelism')
  .option('--flink-option <key=value>', "one of Flink's own options for the job", repeated)
  .optionsGroup('Input:')
  .option('-i, --input <[stream=]file>', 'read a stream from a file that the task managers can reach', repeated)
  .option('--table <table=file>', 'fill a table before the first event', repeated)
  .option('--input-format <name>', 'as for millrace run')
  .option('--input-option <key=value>', 'as for millrace run', repeated)
  .option('--encoding <name>', 'as for millrace run')
  .option('-t, --time <[stream=]column>', 'as for millrace run', repeated)
  .option('--lateness <duration>', 'as for millrace run')
  .optionsGroup('For SQL and MapReduce, whose --table and --input are as for millrace sql and job:')
  .option('--type <column=type>', 'as for millrace sql', repeated)
  .option('--warehouse <folder>', 'as for millrace sql')
  .option('--memory <size>', "what each worker's sorts, groups and joins may hold before they spill to disk")
  .optionsGroup('Output:')
  .option('-o, --output <[stream=]folder>', 'write a stream to a folder, a file for each checkpoint', repeated)
  .option('-f, --format <name>', "as for millrace run (default: by the folder's name, as in out.csv)")
  .option('--output-option <key=value>', 'as for millrace run', repeated)
  .option('--parallel-output', 'let each task write its own rows, in place of one that puts all in order')
  .option('--errors <folder>', "write error records to a folder, as JSON lines (default: a task manager's log)")
  .addHelpText(
    'after',
    `
Examples:
  millrace submit alerts.siddhi --local --input trades.csv --time ts
  millrace submit alerts.siddhi --flink http://flink:8081 -p 8 -i s3://data/trades.csv -t ts -o s3://data/alerts.csv
  millrace submit alerts.siddhi --flink http://flink:8081 -p 12 --resume s3://state/savepoint-1a2b3c
  millrace submit 'SELECT region, sum(amount) FROM t GROUP BY region' --local --table t=sales.csv
  millrace submit wordCount --flink http://flink:8081 -p 8 --input /data/books -o /data/counts.csv

It prints the job's id. It needs a JDK, and Flink 2.2 in FLINK_HOME; task managers need Node.`,
  )
  .action(async (file, flags) => (await import('./commands/submit.js')).submit(file, flags));

const flink = program.command('flink').description('look at, stop or cancel the jobs on a Flink cluster');

function jobCommand(name: string, summary: string, argument: string): Command {
  return flink
    .command(name)
    .description(summary)
    .argument(argument, "the job's id or name")
    .requiredOption('--flink <url>', "the address of Flink's REST API");
}

jobCommand('status', 'list the jobs, or describe one', '[job]')
  .option('--json', 'print JSON')
  .action(async (job, flags) => (await import('./commands/flink.js')).status(job, flags));

jobCommand('stop', 'stop a job with a savepoint, and print its path for submit --resume', '<job>')
  .option('--savepoints <folder>', "where to put it (default: the cluster's setting)")
  .action(async (job, flags) => (await import('./commands/flink.js')).stop(job, flags));

jobCommand('cancel', 'end a job at once; what it has not committed is dropped', '<job>').action(async (job, flags) =>
  (await import('./commands/flink.js')).cancel(job, flags),
);

appCommand('preview', "show a pipeline's first records before and after each stage, and write nothing")
  .option('-n, --records <count>', 'how many records to read', '5')
  .option('-i, --input <file>', "read this in place of the pipeline's origin", repeated)
  .option('--input-format <name>', 'as for millrace run')
  .option('--input-option <key=value>', 'as for millrace run', repeated)
  .option('--encoding <name>', 'as for millrace run')
  .action(async (file, flags) => (await import('./commands/preview.js')).preview(file, flags));

/** What SQL needs to find its tables. */
function withTables(command: Command, heading: string): Command {
  return command
    .optionsGroup(heading)
    .option(
      '--table <[name=]path>',
      'make a table of a file, a folder or a glob, or of standard input with -',
      repeated,
    )
    .option('--type <column=type>', "a column's type, in place of the inferred one, such as zip=string", repeated)
    .option(
      '--input-format <name>',
      "csv, tsv, json, jsonl, parquet, xml, lines, weblog or an extractor's name (default: by the file)",
    )
    .option(
      '--input-option <key=value>',
      'such as delimiter=; header=false null=n/a decimal=, date-order=dmy',
      repeated,
    )
    .option('--encoding <name>', 'the encoding of input files, such as windows-1252 or utf-16le (default: utf-8)')
    .option('--warehouse <folder>', 'where tables, functions and resources are kept (default: ./warehouse)');
}

/** A command that reads tables and gives rows. */
function batchCommand(name: string, summary: string): Command {
  const command = program
    .command(name)
    .description(summary)
    .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated);
  return withTables(command, 'Tables:')
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'write the rows to a file')
    .option('-f, --format <name>', "table, jsonl, csv, tsv, json, parquet or an outputer's name (default: by the file)")
    .option('--output-option <key=value>', 'such as delimiter=; header=false compression=gzip', repeated)
    .optionsGroup('Large inputs:')
    .option('--memory <size>', 'what sorts, groups and joins may hold before they spill to disk, such as 256MB')
    .option('--workers <count>', 'the most threads that read a large table (default: one for each core)');
}

batchCommand('sql', 'run SQL on files and tables: a query, a script, standard input or a prompt')
  .argument('[query]', 'SQL, or the path of a script')
  .optionsGroup('On a server:')
  .option('-s, --server <url>', "run it there, with the server's tables and functions")
  .addHelpText(
    'after',
    `
Examples:
  millrace sql "SELECT region, sum(amount) FROM 'sales/*.csv' GROUP BY region"
  millrace sql 'SELECT * FROM t WHERE amount > 100' --table t=sales.csv --output large.parquet
  millrace sql nightly.sql --warehouse /srv/warehouse

The exit code is 1 if a statement failed as it ran, and 2 for a wrong call or a compile error.`,
  )
  .action(async (query, flags) => (await import('./commands/sql.js')).sql(query, flags));

batchCommand('job', 'run a MapReduce job')
  .argument('<name>', 'the name that mapReduce() gave it')
  .argument('[argument...]', "for the job's driver, which runs if there is no --input")
  .optionsGroup('One run:')
  .option('-i, --input <source>', 'a table, a path or a SELECT for the mapper to read', repeated)
  .option('--into <table>', "replace this table's rows with the result, or make the table")
  .option('--set <name=value>', 'a parameter of the mapper and the reducer', repeated)
  .action(async (name, args, flags) => (await import('./commands/job.js')).job(name, args, flags));

const FOR_SQL = 'For a .sql script:';

withTables(
  appCommand('check', 'report the errors in an app, a pipeline or a SQL script, without running it'),
  FOR_SQL,
).action(async (file, flags) => (await import('./commands/check.js')).check(file, flags));

withTables(
  appCommand('explain', 'show how an app, a pipeline or a SQL script will be run')
    .option('--code', 'show the generated JavaScript in place of the plan')
    .option('--flink', 'show the stages that Flink would run, each with its key or the reason why it has none')
    .option('-i, --input <source>', 'with --flink and the name of a MapReduce job: what it reads', repeated),
  FOR_SQL,
).action(async (file, flags) => (await import('./commands/explain.js')).explain(file, flags));

program
  .command('eval')
  .description('evaluate a ${…} expression on one record, and print the result as JSON')
  .argument('<expression>', 'a text with ${…} parts, in single quotes')
  .option('-r, --record <json>', 'the record (default: {})')
  .option('-a, --attribute <name=value>', "one of the record's header attributes", repeated)
  .option('--field <path>', 'the field that the f: functions read')
  .option('--set <name=value>', 'the value of the parameter ${name}', repeated)
  .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated)
  .addHelpText(
    'after',
    `
Examples:
  millrace eval '\${record:value("/price") * 2}' --record '{"price": 21}'
  millrace eval '\${str:toUpper(REGION)}' --set REGION=north

The exit code is 1 if the evaluation failed, and 2 for a wrong call or a compile error.`,
  )
  .action(async (text, flags) => (await import('./commands/eval.js')).evaluate(text, flags));

program
  .command('functions')
  .description('list functions with their signatures, examples and origins')
  .argument('[word]', 'list only those whose name, description, kind or origin has this word')
  .addOption(
    new Option('-l, --language <name>', 'list what this language can call')
      .choices(['siddhiql', 'sql', 'el'])
      .default('siddhiql'),
  )
  .option('--json', 'print a JSON array')
  .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated)
  .action(async (word, flags) => (await import('./commands/functions.js')).listFunctions(word, flags));

program
  .command('pack')
  .description("pack the project's functions, packages and resources into one file for another project's plugins/")
  .option('-o, --out <file>', "the bundle's file, or a folder for it (default: <project>.millrace)")
  .option('--functions <path>', 'pack this file or folder of functions as well as ./functions', repeated)
  .action(async (flags) => (await import('./commands/pack.js')).pack(flags));

program
  .command('import')
  .description("turn a StreamSets export into YAML, or add StreamBase's and Siddhi's function names to millrace.yaml")
  .argument('<file...>', 'a StreamSets .json export, or StreamBase .sbconf and Siddhi <namespace>.siddhiext files')
  .option('-o, --out <file>', 'write the YAML to this new file (default: standard output)')
  .action(async (files, flags) => (await import('./commands/import.js')).importFiles(files, flags));

program
  .command('init')
  .description('make a project with a function, an app, sample data and a test')
  .argument('<folder>', 'where to make it; no file in it is overwritten')
  .action(async (folder) => (await import('./commands/init.js')).init(folder));

program
  .command('new')
  .description('add starting code for a function to ./functions; on a terminal, it asks for what is left out')
  .argument('[kind]', 'such as scalar, aggregate, table, window, streamProcessor, extractor or sink')
  .argument('[name]', 'what queries will call it, such as fee or trade:fee')
  .option('-s, --signature <types>', "parameters and results, such as 'string->bool' or 'price:double,n:int->double'")
  .option('-d, --description <text>', 'what it does, in a sentence')
  .action(async (kind, name, flags) => (await import('./commands/new.js')).newFunction(kind, name, flags));

program
  .command('test')
  .description("try the project's functions on their examples, edge values and laws, and run its *.test.yaml files")
  .argument('[word...]', 'test only what has one of these words in its name or file')
  .option('--functions <path>', 'load this file or folder of functions as well as ./functions', repeated)
  .option('-w, --watch', 'run again whenever a file changes')
  .option('--inspect [port]', 'wait for a debugger, by default on port 9229')
  .optionsGroup('One function over a file:')
  .option('--sample <file>', 'show what the named function gives for the rows of this file')
  .option('--columns <list>', "its arguments: columns, column:type or constants (default: its parameters' names)")
  .option('--input-format <name>', 'as for millrace run')
  .option('--input-option <key=value>', 'as for millrace run', repeated)
  .option('--encoding <name>', 'as for millrace run')
  .option('-f, --format <name>', 'as for millrace run')
  .addHelpText(
    'after',
    `
Examples:
  millrace test
  millrace test trade --watch
  millrace test trade:fee --sample trades.csv --columns price,volume

The exit code is 1 if a test failed, and 2 for a wrong call or functions that do not load.`,
  )
  .action(async (words, flags) => (await import('./commands/test.js')).test(words, flags));

addServerCommands(program);

program
  .command('lsp')
  .description('serve diagnostics, completion and hover to an editor, on standard input and output')
  .addOption(new Option('--stdio', 'some editors always add this').hideHelp())
  .addOption(new Option('--clientProcessId <id>', "end when the editor's process does").hideHelp())
  .action(async () => (await import('../lsp/index.js')).serveLanguages(version));
