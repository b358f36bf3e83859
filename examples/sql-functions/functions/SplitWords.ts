import { table } from 'millrace/sdk';

export default table({
  name: 'splitWords',
  description: 'A row for each word of a text, with the number beside it.',
  signature: 'string,bigint->string,bigint',
  examples: [
    {
      args: [' a  b\tc', 7],
      result: [
        ['a', 7],
        ['b', 7],
        ['c', 7],
      ],
    },
  ],
  process(ctx, text, number) {
    for (const word of String(text).match(/\S+/g) ?? []) ctx.emit(word, number);
  },
});
