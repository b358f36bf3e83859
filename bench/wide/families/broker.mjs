// MQTT through Mosquitto, against the bare client. The broker's own time is not counted.
import mqtt from 'mqtt';
import { startMosquitto } from '../../../test/integration/servers/mosquitto.js';
import { EVENTS, publish, receive, transportRow } from '../transports.mjs';

const withBroker = (work) => async (thousands) => {
  const broker = await startMosquitto();
  return work(broker.url, thousands).finally(() => broker.stop());
};

async function bare(url, thousands) {
  const [reader, writer] = await Promise.all([mqtt.connectAsync(url), mqtt.connectAsync(url)]);
  let left = thousands * EVENTS.length;
  const done = new Promise((resolve) =>
    reader.on('message', (_, data) => JSON.parse(data) && --left === 0 && resolve()),
  );
  await reader.subscribeAsync('visits', { qos: 1 });
  for (let round = 0; round < thousands; round++)
    await Promise.all(EVENTS.map((event) => writer.publishAsync('visits', JSON.stringify(event), { qos: 1 })));
  await done;
  await Promise.all([reader.endAsync(), writer.endAsync()]);
}

function ours(url, thousands) {
  const settings = `type='mqtt', url='${url}', topic='visits'`;
  return receive(`@source(${settings})`, thousands, () => publish(`@sink(${settings})`, thousands));
}

export const rows = [transportRow('mqtt', 10, withBroker(ours), transportRow('bare client', 10, withBroker(bare)))];
