// A user's program, compiled and run against the installed package.
import { type App, compile } from 'millrace';
import { scalar } from 'millrace/sdk';

const fee = scalar({
  name: 'trade:fee',
  params: { price: 'double', volume: 'long' },
  returns: 'double',
  call(price, volume) {
    // @ts-expect-error: it is a number, and would be `any` if the package's types were missing.
    price satisfies string;
    return (price * volume) / 1000;
  },
});

const app: App = await compile(
  `define stream Trades (symbol string, price double, volume long);
  from Trades select symbol, trade:fee(price, volume) as fee insert into Fees;`,
  { functions: [fee] },
);
app.on('Fees', (event) => console.log(JSON.stringify(event)));
await app.start();
app.input('Trades').send({ symbol: 'ACME', price: 100, volume: 50 });
await app.stop();
