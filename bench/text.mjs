// CPU time for each event of the costlier calls in the text, time and collection libraries.
import { compile, ManualClock } from 'millrace';
import { printHeader, printMachine, printRow } from './report.mjs';

const TRIAL_MICROSECONDS = 200_000;
const SCHEMA = 'n int, d double, t long, key string, line string, date string, json string, xml string';
const QUERIES = [
  ' select n',
  ' select math:hex(d)',
  '#window.length(1000) select math:percentile(d, 95.0)',
  " select str:concat(key, '-', d)",
  String.raw` select str:replaceAll(line, '\d+', '#')`,
  String.raw` select regex:group('^(\S+) \S+ "(.*?)" (\d{3})$', line, 2)`,
  String.raw` select regex:find('(?i)get \S++', line)`,
  ' select time:timestampInMilliseconds(date)',
  " select time:timezoneConvert(date, 'yyyy-MM-dd HH:mm:ss.SSS', 'Europe/Paris', 'PST')",
  " select json:getInt(json, '$.n')",
  ` select json:getInt(json, "$.pumps[?(@.id == 'p2')].kw")`,
  ' select map:createFromXML(xml)',
  '#window.length(100) select map:collect(key, n)',
  '#window.length(100) select list:collect(n)',
  '#window.unique:length(key, 50) select sum(n)',
];

const events = Array.from({ length: 1000 }, (_, n) => {
  const t = Date.UTC(2026, 0, 1) + n * 86_412_345;
  return {
    n,
    d: ((n * 7919) % 1000) * 1.37,
    t,
    key: `k${n % 100}`,
    line: [`10.0.0.${n % 256}`, '-', `"GET /pumps/${n}.json"`, 200].join(' '),
    date: new Date(t).toISOString().replace('T', ' ').slice(0, -1),
    json: JSON.stringify({ n, site: 'Åby', pumps: [1, 2, 3].map((kw) => ({ id: `p${kw}`, kw })) }),
    xml: `<pump><id>${n}</id><site>Åby</site><rating><kw>2.5</kw></rating></pump>`,
  };
});

function nanosecondsEach(input) {
  const start = process.cpuUsage();
  for (let sent = events.length; ; sent += events.length) {
    for (const event of events) input.send(event);
    const { user, system } = process.cpuUsage(start);
    if (user + system >= TRIAL_MICROSECONDS) return Math.round((1000 * (user + system)) / sent);
  }
}

printMachine();
printHeader('Query', ['ns an event']);
for (const query of QUERIES) {
  const text = `define stream S (${SCHEMA}); from S${query} as result insert into Out;`;
  const app = await compile(text, { clock: new ManualClock(0) });
  app.on('Out', () => {});
  await app.start();
  const trials = Array.from({ length: 4 }, () => nanosecondsEach(app.input('S')));
  printRow(`\`${query.trim()}\``, [String(Math.min(...trials))]);
  await app.stop();
}
