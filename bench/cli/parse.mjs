// Parses the trades into typed rows and does nothing else: `node parse.mjs millrace|papaparse FILE`.
import { createReadStream } from 'node:fs';

const [parser, path] = process.argv.slice(2);
const FIELDS = Object.entries({ ts: 'long', symbol: 'string', price: 'double', volume: 'long' });

let volume = 0;
function take(row) {
  volume += row[3];
}

const PARSERS = {
  async millrace() {
    const { connectors } = await import('../../dist/connectors/index.js');
    const csv = connectors.find(({ kind, name }) => kind === 'extractor' && name === 'csv');
    const fields = FIELDS.map(([name, type]) => ({ name, type }));
    const reader = csv.open({ fields, options: {}, emit: take, reject: console.error });
    const decoder = new TextDecoder('utf-8', { fatal: true });
    for await (const chunk of createReadStream(path)) reader.read(decoder.decode(chunk, { stream: true }));
    reader.end();
  },

  // Typing by hand is faster than its own `dynamicTyping`.
  async papaparse() {
    const { default: Papa } = await import('papaparse');
    const chunk = ({ data }) => {
      for (const row of data) if (row[0] !== 'ts') take([Number(row[0]), row[1], Number(row[2]), Number(row[3])]);
    };
    await new Promise((complete) => Papa.parse(createReadStream(path, 'utf8'), { chunk, complete }));
  },
};

await PARSERS[parser]();
console.log(volume);
