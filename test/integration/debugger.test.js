import { SourceMap } from 'node:module';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../cli/millrace.js';

const SOURCE = `interface Unused {
  lines: 'that the build drops';
}
export function shout(text: string): string {
  const loud: string = text.toUpperCase();
  return loud;
}
`;

/** Enough of the protocol that editors speak. */
async function attach(url) {
  const socket = new WebSocket(url);
  onTestFinished(() => socket.close());
  const messages = [];
  socket.onmessage = ({ data }) => messages.push(JSON.parse(data));
  await new Promise((resolve) => socket.addEventListener('open', resolve));
  async function take(isWanted) {
    while (!messages.some(isWanted)) await new Promise((go) => socket.addEventListener('message', go, { once: true }));
    return messages.splice(messages.findIndex(isWanted), 1)[0];
  }
  let lastId = 0;
  return {
    close: () => socket.close(),
    event: async (name, fits = () => true) =>
      (await take(({ method, params }) => method === name && fits(params))).params,
    async send(method, params) {
      const id = ++lastId;
      socket.send(JSON.stringify({ id, method, params }));
      return (await take((message) => message.id === id)).result;
    },
  };
}

test('--inspect stops at a breakpoint on a line of the TypeScript source', async () => {
  const { child, until, result } = project({ 'functions/a.ts': SOURCE }).start('test --inspect 0');
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  await until('stderr', 'Waiting for a debugger');
  const { send, event, close } = await attach(/ws:\S+/.exec(stderr)[0]);
  await send('Debugger.enable');
  await send('Runtime.runIfWaitingForDebugger');
  await event('Debugger.paused');

  const { scriptId, sourceMapURL, endLine } = await event('Debugger.scriptParsed', ({ url }) =>
    /-functions-/.test(url),
  );
  const map = new SourceMap(JSON.parse(Buffer.from(sourceMapURL.split(',')[1], 'base64')));
  const lineNumber = [...new Array(endLine).keys()].find((line) => {
    const { originalSource, originalLine } = map.findEntry(line, 2);
    return /^file:.*functions\/a\.ts$/.test(originalSource) && originalLine === 5;
  });
  await send('Debugger.setBreakpoint', { location: { scriptId, lineNumber } });
  await send('Debugger.resume');
  const [{ callFrameId }] = (await event('Debugger.paused')).callFrames;
  expect((await send('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'loud' })).result.value).toBe('A');

  close();
  expect(await result).toMatchObject({ code: 0, stdout: expect.stringContaining('1 passed') });
});
