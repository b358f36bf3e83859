// Loaded into each timed process, to print its peak resident memory in bytes.
process.on('exit', () => require('node:fs').writeSync(2, String(process.resourceUsage().maxRSS * 1024)));
