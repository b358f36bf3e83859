import { scalar } from 'millrace/sdk';

export default scalar({
  name: 'toLower',
  description: 'The text in lower case.',
  params: { text: 'string' },
  returns: 'string',
  examples: [
    { args: ['ABC'], result: 'abc' },
    { args: [null], result: null },
  ],
  call: (text) => text.toLowerCase(),
});
