// Time for each event in the geo, nlp and r libraries, at sizes that their examples do not reach.
import { compile, ManualClock } from 'millrace';
import { printHeader, printMachine, printRow } from './report.mjs';

const TRIAL_MILLISECONDS = 150;
const OBJECTS = 50_000;
const SCHEMA = 'id string, lon double, lat double, track string, town string, text string';

/** A wavy fence round 10° E, 50° N. */
function fence(corners) {
  const ring = Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / corners;
    const radius = 1 + 0.2 * Math.sin(9 * angle);
    return [10 + radius * Math.cos(angle), 50 + radius * Math.sin(angle)];
  });
  return `'${JSON.stringify({ type: 'Polygon', coordinates: [ring] })}'`;
}

const QUERIES = {
  distance: ' select geo:distance(lat, lon, 50, 10) as result',
  'within, 10 corners': ` select geo:within(lon, lat, ${fence(10)}) as result`,
  'within, 10,000 corners': ` select geo:within(lon, lat, ${fence(10_000)}) as result`,
  'withinDistance, 10,000': ` select geo:withinDistance(lon, lat, ${fence(10_000)}, 5000) as result`,
  'closestPoints, 10,000': `#geo:closestPoints(lon, lat, ${fence(10_000)})`,
  'intersects, a line': ` select geo:intersects(track, ${fence(10_000)}) as result`,
  crosses: `#geo:crosses(id, lon, lat, ${fence(10)})`,
  stationary: '#geo:stationary(id, lon, lat, 100)',
  'proximity, 50,000 ids': '#geo:proximity(id, lon, lat, 500)',
  geocode: '#geo:geocode(town)',
  reversegeocode: '#geo:reversegeocode(lon, lat)',
  findNameEntityType: "#nlp:findNameEntityType('PERSON', true, text)",
  findTokensRegexPattern: "#nlp:findTokensRegexPattern('([ner:PERSON]+) []* ([ner:MONEY]+)', text)",
  findRelationshipByVerb: "#nlp:findRelationshipByVerb('buy', text)",
  findSemgrexPattern: "#nlp:findSemgrexPattern('{}=verb >nsubj {}=who', text)",
  'r:eval': "#r:eval('y <- lon + lat', 'y double', lon, lat)",
  'r:eval, batches of 1,000': "#window.lengthBatch(1000)#r:eval('y <- cor(lon, lat)', 'y double', lon, lat)",
};

const events = Array.from({ length: OBJECTS }, (_, n) => {
  const [lon, lat] = [8.5 + 3 * ((n * 0.754_877_666) % 1), 48.5 + 3 * ((n * 0.569_840_291) % 1)];
  const coordinates = [0, 0.01].map((step) => [lon + step, lat]);
  return {
    id: `v${n}`,
    lon,
    lat,
    track: JSON.stringify({ type: 'LineString', coordinates }),
    town: ['Lyon', 'Paris, TX', 'Zurich', `Nowhere ${n}`][n % 4],
    text: `The miller said on Monday that John Smith bought two mills near Lyon for $${n}.`,
  };
});

/** By the wall clock, since R works in another process. */
function microsecondsEach(send) {
  const start = performance.now();
  for (let sent = 100; ; sent += 100) {
    for (let count = 0; count < 100; count++) send();
    const elapsed = performance.now() - start;
    if (elapsed >= TRIAL_MILLISECONDS) return (1000 * elapsed) / sent;
  }
}

printMachine();
printHeader('Call', ['µs an event']);
for (const [name, query] of Object.entries(QUERIES).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const text = `define stream S (${SCHEMA}); from S${query} insert into Out;`;
  const app = await compile(text, { clock: new ManualClock(0) }).catch((error) => {
    if (!error.message.includes('it needs R')) throw error;
  });
  if (!app) continue;
  app.on('Out', () => {});
  await app.start();
  const input = app.input('S');
  let next = 0;
  const send = () => input.send(events[next++ % OBJECTS]);
  if (query.includes('(id')) for (const event of events) input.send(event);
  printRow(name, [Math.min(...Array.from({ length: 8 }, () => microsecondsEach(send))).toFixed(2)]);
  await app.stop();
}
