// Times Studio in a real Chromium on loopback: its first view, diagnostics, a preview, and its frames under load.
import { setTimeout as pause } from 'node:timers/promises';
import { button, editor, field, openFile } from '../test/integration/studio/actions.js';
import { launchBrowser, newPage, startStudio } from '../test/integration/studio/harness.js';
import { PROJECT } from '../test/integration/studio/tour.js';

const LOADS = 5;
const EDITS = 11;
const SAVES = 3;
const BETWEEN_SAVES_MS = 3000;
const RATE = 100_000;
const REQUESTS_A_SECOND = 10;
const LOAD_MS = 8000;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const figures = [];
const report = (measure, value, target = '') => figures.push({ measure, value: Math.round(value), target });

/** From navigation until `selector` is painted, with an empty cache. `work` is the page's CPU time, which a busy machine changes little. */
async function timeToShow(browser, studio, place, selector) {
  const { page } = await newPage(browser, studio);
  await page.addInitScript(
    ([token, wanted]) => {
      sessionStorage.setItem('millrace:token', token);
      window.shown = new Promise((resolve) => {
        const look = () =>
          requestAnimationFrame(document.querySelector(wanted) ? () => resolve(performance.now()) : look);
        look();
      });
    },
    [studio.token, selector],
  );
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.goto(`${studio.link.origin}/${place}`);
  const time = await page.evaluate(() => window.shown);
  const { metrics } = await devtools.send('Performance.getMetrics');
  await page.context().close();
  return { time, work: metrics.find(({ name }) => name === 'ThreadTime').value * 1000 };
}

async function firstView(title, load) {
  const loads = [];
  while (loads.length < LOADS) loads.push(await load());
  report(`${title}, ms`, median(loads.map(({ time }) => time)), 'under 1000');
  report(`${title}, ms of the page's CPU`, median(loads.map(({ work }) => work)));
}

/** The browser's own timing of the request that `action` causes. */
async function roundTrip(page, route, action) {
  const [request] = await Promise.all([
    page.waitForEvent('requestfinished', (one) => one.url().endsWith(route)),
    action(),
  ]);
  return request.timing().responseEnd;
}

async function repeated(count, measure) {
  const times = [];
  for (let round = 0; round < count; round++) times.push(await measure(round));
  return median(times);
}

async function editing(page) {
  await openFile(page, 'prices.siddhi');
  await editor(page).press('ControlOrMeta+End');
  const edit = (round) => page.keyboard.insertText(`-- ${round}\n`);
  const diagnostics = await repeated(EDITS, (round) => roundTrip(page, '/diagnostics', () => edit(round)));
  report('Diagnostics, ms', diagnostics, 'under 100');
  report(
    'First preview, ms',
    await roundTrip(page, '/preview', () => button(page, 'Preview on trades.csv').click()),
    'under 500',
  );
  await editor(page).focus();
  report(
    'Preview after an edit, ms',
    await repeated(EDITS, (round) => roundTrip(page, '/preview', () => edit(round))),
    'under 500',
  );
}

/** The pause is a quick typist's, between two saves. */
async function diagnosticsAfterSaving(studio, round) {
  await pause(BETWEEN_SAVES_MS);
  studio.write('functions/dns.ts', `${PROJECT['functions/dns.ts']}// ${round}\n`);
  const start = performance.now();
  await studio.call('POST', '/api/studio/diagnostics', { path: 'prices.siddhi', text: PROJECT['prices.siddhi'] });
  return performance.now() - start;
}

/** Gives the rate that the app really took. */
async function flood(studio) {
  const size = RATE / REQUESTS_A_SECOND;
  const trades = Array.from(
    { length: size },
    (_, index) => `{"symbol":"S${index % 5}","price":${90 + (index % 23)},"volume":5}`,
  );
  const body = trades.join('\n');
  const start = performance.now();
  let sent = 0;
  while (performance.now() - start < LOAD_MS) {
    await studio.call('POST', '/api/apps/prices/streams/Trades', body);
    sent += size;
    await pause(Math.max(0, start + (sent / RATE) * 1000 - performance.now()));
  }
  return (sent * 1000) / (performance.now() - start);
}

function gapsBetweenFrames(milliseconds) {
  return new Promise((resolve) => {
    const times = [];
    const frame = (time) => {
      times.push(time);
      if (time - times[0] < milliseconds) requestAnimationFrame(frame);
      else resolve(times.slice(1).map((later, index) => later - times[index]));
    };
    requestAnimationFrame(frame);
  });
}

async function underLoad(page, studio) {
  await button(page, 'Deploy').click();
  await button(page, 'Save and deploy').click();
  await field(page, 'Stream').selectOption('Prices');
  await page.getByText('Waiting for events').waitFor();
  const [rate, gaps] = await Promise.all([flood(studio), page.evaluate(gapsBetweenFrames, LOAD_MS)]);
  await page.getByText('This is a sample').waitFor();
  report('Under load: events a second', rate, RATE);
  report('Under load: frames a second', (gaps.length * 1000) / LOAD_MS);
  report('Under load: longest frame, ms', Math.max(...gaps));
}

const [browser, studio] = await Promise.all([launchBrowser(), startStudio(PROJECT)]);
try {
  await firstView('Start page', () => timeToShow(browser, studio, '', '.examples'));
  await firstView('An app and its diagram', () => timeToShow(browser, studio, '#develop?at=prices.siddhi', '.node'));
  const { page } = await newPage(browser, studio);
  await page.goto(studio.link.href);
  await editing(page);
  const afterSaving = await repeated(SAVES, (round) => diagnosticsAfterSaving(studio, round));
  report('Diagnostics just after saving a function, ms', afterSaving);
  await underLoad(page, studio);
  console.table(figures);
} finally {
  await Promise.all([browser.close(), studio.stop()]);
}
