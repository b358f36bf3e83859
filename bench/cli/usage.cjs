// Loaded into each timed process, to print the processor time and the peak memory that it took.
process.on('exit', () => require('node:fs').writeSync(2, JSON.stringify(process.resourceUsage())));
