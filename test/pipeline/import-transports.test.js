import { pipeline } from 'millrace';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { importPipeline } from '../../dist/pipeline/streamsets/index.js';

function exportOf(...ends) {
  const stages = ends.map(([kind, settings], index) => ({
    instanceName: `Stage_${index}`,
    stageName: `com_streamsets_pipeline_stage_${kind}`,
    configuration: Object.entries(settings).map(([name, value]) => ({ name, value })),
    inputLanes: index > 0 ? ['lane'] : [],
    outputLanes: index > 0 ? [] : ['lane'],
  }));
  return JSON.stringify({ pipelineConfig: { stages } });
}

const BROKER = { 'commonConf.brokerUrl': 'tcp://broker:1883', 'commonConf.qos': 'AT_LEAST_ONCE' };
const MQTT = { url: 'tcp://broker:1883', 'quality.of.service': 1 };
const TRASH = ['NullDTarget', {}];
const DATA = ['RawDataDSource', { rawData: '{}' }];

test.each([
  [
    'KafkaDSource',
    {
      'kafkaConfigBean.metadataBrokerList': 'a:9092',
      'kafkaConfigBean.topic': 'in',
      'kafkaConfigBean.consumerGroup': 'g',
      'kafkaConfigBean.kafkaConsumerConfigs': [{ key: 'client.id', value: 'c' }, {}],
      'kafkaConfigBean.dataFormat': 'TEXT',
    },
    { 'bootstrap.servers': 'a:9092', 'topic.list': 'in', 'group.id': 'g', 'optional.configuration': 'client.id:c' },
  ],
  [
    'MultiKafkaDSource',
    { 'conf.brokerURI': 'a:9092', 'conf.topicList': ['a', 'b'], 'conf.consumerGroup': 'g' },
    { 'bootstrap.servers': 'a:9092', 'topic.list': 'a,b', 'group.id': 'g' },
  ],
  [
    'KafkaDTarget',
    { 'conf.metadataBrokerList': 'a:9092', 'conf.topic': 'out' },
    { 'bootstrap.servers': 'a:9092', topic: 'out' },
  ],
  ['MqttClientDSource', { ...BROKER, 'subscriberConf.topicFilters': ['a/#'] }, { ...MQTT, topic: 'a/#' }],
  ['MqttClientDTarget', { ...BROKER, 'publisherConf.topic': 'b' }, { ...MQTT, topic: 'b' }],
  [
    'HttpServerDPushSource',
    { 'httpConfigs.port': 8000, 'httpConfigs.appId': 'id', dataFormat: 'JSON' },
    { 'receiver.url': 'http://127.0.0.1:8000/', token: 'id' },
  ],
  [
    'HttpClientDTarget',
    { 'conf.resourceUrl': 'http://example.com/', 'conf.headers': [{ key: 'A', value: 'b' }] },
    { 'publisher.url': 'http://example.com/', headers: "'A:b'" },
  ],
  ['WebSocketServerDPushSource', { 'webSocketConfigs.port': 8080 }, { port: '8080' }],
  ['WebSocketClientDSource', { 'conf.resourceUrl': 'ws://example.com/' }, { url: 'ws://example.com/' }],
  ['WebSocketDTarget', { 'conf.resourceUrl': 'ws://example.com/' }, { url: 'ws://example.com/' }],
  ['FileTailDSource', { 'conf.fileInfos': [{ fileFullPath: '/logs/a.log' }] }, { 'file.uri': '/logs/a.log' }],
])('%s becomes a source or a sink that compiles', async (kind, settings, options) => {
  const isSink = kind.endsWith('Target');
  const text = isSink ? exportOf(DATA, [kind, settings]) : exportOf([kind, settings], TRASH);
  const { yaml } = importPipeline({ name: 'export.json', text });
  const [first, last] = parse(yaml).stages;
  expect((isSink ? last.sink : first.source).options).toEqual(options);
  (await pipeline(yaml)).end();
});

test.each([
  ['conf.dataFormat', 'AVRO'],
  ['conf.runtimeTopicResolution', true],
  ['conf.partitionStrategy', 'EXPRESSION'],
])('%s = %s is refused by name', async (name, value) => {
  await expect(pipeline(exportOf(DATA, ['KafkaDTarget', { [name]: value }]))).rejects.toThrow(name.slice(5));
});
