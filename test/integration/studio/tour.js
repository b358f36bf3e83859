// A project with something in every view, and a walk through them all. Accessibility tests and screenshots share it.
import { setTimeout as pause } from 'node:timers/promises';
import { button, dialog, dismiss, editor, field, node, openFile, replaceText, showView, submit } from './actions.js';
import { exampleFile } from './harness.js';

const SYMBOLS = ['ALDR', 'BRCH', 'CEDR'];
const START = Date.parse('2026-03-02T09:00:00Z');

/** Made-up prices that wander, the same in every run. */
function trade(index) {
  const which = index % SYMBOLS.length;
  const wave = Math.sin(index / (17 + which * 6) + which * 2) * 3 + Math.sin(index * 1.7) * 0.7;
  return {
    symbol: SYMBOLS[which],
    price: Number((96 + which * 5 + wave).toFixed(2)),
    volume: 10 + ((index * 37) % 490),
  };
}

const APP = `@App:name('prices')

define stream Trades (symbol string, price double, volume long);

-- What a share costs, weighted by volume, over the last 30 trades.
@info(name = 'vwap')
from Trades[volume > 0]#window.length(30)
select symbol, trade:vwap(price, volume) as vwap
group by symbol
insert into Prices;

-- Orders whose fee is worth a second look.
@info(name = 'costly')
from Trades[trade:fee(price, volume) > 45]
select symbol, volume, trade:fee(price, volume) as fee
insert into Reviews;
`;

const FUNCTIONS = `import { aggregate } from 'millrace/sdk';

/** The broker's fee: a thousandth of the trade's worth, and at least 1. */
export function fee(price: number, volume: number): number {
  if (volume < 0) throw new Error(\`a volume cannot be negative, got \${volume}\`);
  return Math.max(1, Math.round(price * volume * 0.1) / 100);
}

export const vwap = aggregate({
  name: 'trade:vwap',
  description: 'The average price, weighted by volume.',
  params: { price: 'double', volume: 'long' },
  returns: 'double',
  examples: [{ rows: [[10, 1], [20, 3]], result: 17.5 }],
  init: () => ({ worth: 0, volume: 0 }),
  add(sums, price, volume) {
    sums.worth += price * volume;
    sums.volume += volume;
  },
  result: (sums) => (sums.volume ? sums.worth / sums.volume : null),
});

export const growth = aggregate({
  name: 'trade:growth',
  description: 'The product of all growth factors.',
  params: { factor: 'double' },
  returns: 'double',
  init: () => ({ product: 1 }),
  add(state, factor) {
    state.product *= factor;
  },
  remove(state, factor) {
    state.product /= factor;
  },
  result: (state) => state.product,
});
`;

const ROWS = Array.from({ length: 180 }, (_, index) =>
  [new Date(START + index * 1000).toISOString(), ...Object.values(trade(index))].join(),
);

export const PROJECT = {
  'prices.siddhi': APP,
  'trades.csv': `time,symbol,price,volume\n${ROWS.join('\n')}\n`,
  'functions/trade.ts': FUNCTIONS,
  'functions/dns.ts': exampleFile('private-addresses/functions/dns.ts'),
  'access.log': exampleFile('private-addresses/access.log'),
  'public.yaml': `# Requests from outside, out of a web log.\n${exampleFile('private-addresses/public.yaml')}`,
};

const QUERY = `SELECT symbol, count(*) AS trades, round(trade:vwap(price, volume), 2) AS vwap,
       round(sum(trade:fee(price, volume)), 2) AS fees
FROM 'trades.csv'
GROUP BY symbol
ORDER BY fees DESC`;

/** Sends trades at a steady pace. Returns a function that stops it. */
function feed(studio) {
  let isOn = true;
  const done = (async () => {
    for (let sent = 0; isOn; sent += 3) {
      await studio.call('POST', '/api/apps/prices/streams/Trades', [trade(sent), trade(sent + 1), trade(sent + 2)]);
      await pause(70);
    }
  })();
  return () => {
    isOn = false;
    return done;
  };
}

async function develop(page, studio, visit) {
  await openFile(page, 'public.yaml');
  await node(page, 'stage convert').click();
  await visit('pipeline');
  await button(page, 'Run preview').click();
  await page.getByRole('region', { name: 'Records before and after' }).waitFor();
  await visit('pipeline-preview');
  await node(page, 'stage keep').dblclick();
  await dialog(page).getByText('Name, preconditions and errors').click();
  await visit('configure-stage');
  await dismiss(page);
  await button(page, 'Add stage').click();
  await dialog(page).getByRole('option').first().waitFor();
  await visit('add-stage');
  await dismiss(page);

  await node(page, 'stage drop').press('c');
  await dialog(page).waitFor();
  await visit('connect');
  await dismiss(page);

  await page.keyboard.press('ControlOrMeta+k');
  await dialog(page).getByRole('option', { name: 'trade:fee' }).waitFor();
  await visit('palette');
  await page.keyboard.type('trade.ts');
  await page.keyboard.press('Enter');
  await button(page, 'Run tests').click();
  await page.getByText('1 failed').waitFor();
  await visit('function-tests');

  await openFile(page, 'prices.siddhi');
  await button(page, 'Preview on trades.csv').click();
  await button(page, 'Chart').click();
  await field(page, 'Result').selectOption({ label: 'Prices' });
  await node(page, 'query vwap').click();
  await visit('app-preview');
  await button(page, 'Aggregate').click();
  await field(dialog(page), 'trade:vwap').check();
  await field(page, 'Input field').selectOption('price');
  await field(page, 'Field for volume').selectOption('volume');
  await visit('aggregation');
  await dismiss(page);

  await page.getByRole('tab', { name: 'Problems' }).click();
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.insertText('\nfrom Trades[prise > 100] select trade');
  await page.keyboard.type(':');
  await page.getByRole('option', { name: /trade:fee/ }).waitFor();
  await page.getByText('As it was before the errors').waitFor();
  await visit('completion');
  await replaceText(page, APP.replace('length(30)', 'length(50)'));
  studio.write('prices.siddhi', APP.replace('second', 'closer'));
  await button(page, 'Compare').click();
  await visit('conflict');
  await submit(page, 'Use the disk’s');
}

async function functionsAndSql(page, visit) {
  await showView(page, 'Functions');
  // axe-core takes seconds over the whole list, whose items are all alike.
  await field(page, 'Search functions').fill('average');
  await page.getByRole('link', { name: /^trade:vwap/ }).click();
  await button(page, 'Call').click();
  await field(page, 'Result').getByText('17.5').waitFor();
  await visit('functions');
  await button(page, 'New function').click();
  await dialog(page).getByRole('radio').first().waitFor();
  await visit('wizard');
  await dismiss(page);

  await showView(page, 'SQL');
  await button(page, 'trades.csv').click();
  await replaceText(page, QUERY);
  await button(page, 'Run').click();
  await page.getByText(/^3 rows/).waitFor();
  await visit('sql');
}

async function operations(page, studio, visit) {
  await showView(page, 'Develop');
  await button(page, 'Deploy').click();
  await submit(page, 'Deploy');
  await studio.call('PUT', '/api/apps/prices', APP.replace('> 45', '> 40'));
  await studio.call('POST', '/api/apps/prices/streams/Trades', [{ symbol: 'BRCH', price: 101.5, volume: -20 }]);
  await field(page, 'Stream').selectOption('Prices');
  const stopFeeding = feed(studio);
  try {
    await page.getByRole('img', { name: /^Chart of vwap/ }).waitFor();
    await visit('app-live');
    await showView(page, 'Operations');
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    await visit('overview');
    await page.getByRole('link', { name: 'prices', exact: true }).click();
    await field(page, 'Stream').selectOption('Prices');
    await page.getByRole('img', { name: /^Chart of vwap/ }).waitFor();
    await node(page, 'query vwap').waitFor();
    await visit('operations-live');
    await page.getByRole('tab', { name: 'Error records' }).click();
    await button(page, 'Resend all').waitFor();
    await visit('error-records');
    await page.getByRole('tab', { name: 'Counters' }).click();
    await visit('counters');
    await page.getByRole('tab', { name: 'Versions' }).click();
    await button(page, 'Roll back to version 1').click();
    await dialog(page).getByText('kept').first().waitFor();
    await visit('rollback');
    await dismiss(page);
    await page.getByRole('link', { name: /^trading-desk/ }).click();
    await page.getByText('current').waitFor();
    await visit('bundle');
  } finally {
    await stopFeeding();
  }
}

/** Calls `visit` with the name of each view, while it shows. */
export async function tour(page, studio, visit) {
  await page.goto(studio.link.origin);
  await field(page, 'Token').fill(studio.token);
  await visit('sign-in');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Card fraud/ }).waitFor();
  await visit('start');
  await develop(page, studio, visit);
  await functionsAndSql(page, visit);
  await operations(page, studio, visit);
}

/** Calls `look` in the light theme, and then in the dark one. */
export async function inBothThemes(page, look) {
  for (const theme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`html[data-theme=${theme}]`).waitFor();
    await look(theme);
  }
}
