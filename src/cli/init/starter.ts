export const RUN_ARGUMENTS = 'run fees.siddhi --input data/trades.csv --time time';

/** What a new project is there to show. If one of these exists, nothing is written. */
export const STARTER: Readonly<Record<string, string>> = {
  'functions/trade.ts': `import { scalar } from 'millrace/sdk';

export const fee = scalar({
  name: 'trade:fee',
  description: "The broker's fee: a thousandth of a trade's value, but at least 1.",
  params: { price: 'double', volume: 'long' },
  returns: 'double',
  examples: [
    { args: [100, 50], result: 5 },
    { args: [2, 10], result: 1 },
  ],
  call: (price, volume) => Math.max(1, (price * volume) / 1000),
});
`,
  'fees.siddhi': `define stream Trades (time timestamp, symbol string, price double, volume long);

-- What each symbol has cost in fees over the last five minutes.
from Trades#window.time(5 min)
select time, symbol, sum(trade:fee(price, volume)) as fees
group by symbol
insert into Fees;
`,
  'data/trades.csv': `time,symbol,price,volume
2025-03-03T09:00:00Z,ACME,100,50
2025-03-03T09:01:00Z,BOLT,2,10
2025-03-03T09:03:00Z,ACME,101,200
2025-03-03T09:07:00Z,ACME,99.5,100
2025-03-03T09:08:00Z,BOLT,2.5,4000
`,
  'test/fees.test.yaml': `app: ../fees.siddhi
tests:
  - name: a fee counts for five minutes
    steps:
      - send:
          Trades:
            - { symbol: ACME, price: 100, volume: 50 }
            - { symbol: ACME, price: 100, volume: 20 }
      - expect:
          Fees: [{ fees: 5 }, { fees: 7 }]
      - wait: 5 min
      - send:
          Trades: [{ symbol: ACME, price: 2, volume: 10 }]
      - expect:
          Fees: [{ symbol: ACME, fees: 1 }]
`,
};

/** What a folder may have already, and then keeps. */
export const SETTINGS: Readonly<Record<string, string>> = {
  'tsconfig.json': `{
  "compilerOptions": {
    "target": "es2022",
    "lib": ["es2023", "webworker"],
    "module": "preserve",
    "moduleResolution": "bundler",
    "allowImportingTsExtensions": true,
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`,
  '.gitignore': 'node_modules/\n',
  'README.md': `# A Millrace project

\`\`\`sh
npx millrace ${RUN_ARGUMENTS}
npx millrace test      # add --watch to keep it running
npx millrace new       # starts another function
npx millrace pack      # bundles the functions for another project's plugins/
\`\`\`
`,
};
