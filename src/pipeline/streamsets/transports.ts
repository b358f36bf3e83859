// StreamSets' origins and destinations that are sources and sinks here.
import type { Config, Settings } from './config.js';

/** A message holds JSON or lines of text. `service` has the format of a stage that keeps it apart. */
function mapOf(own: Config, service: Config, role: 'source' | 'sink'): unknown {
  const owner = service.isEmpty ? own : service;
  const isText = owner.choose('dataFormat', { JSON: false, TEXT: true });
  const config = owner.within(role === 'source' ? 'dataFormatConfig.' : 'dataGeneratorFormatConfig.');
  service.ignore(/^displayFormats$/);
  config.expect('charset', 'UTF-8');
  config.expect('compression', 'NONE');
  config.expect('removeCtrlChars');
  if (isText) {
    config.expect('useCustomDelimiter');
    config.expect('textFieldPath', '/text');
    config.expect('textFieldMissingAction', 'ERROR');
  } else config.expect('jsonMode', 'MULTIPLE_OBJECTS');
  const most = Number(config.take(isText ? 'textMaxLineLen' : 'jsonMaxObjectLen'));
  if (role === 'source' && most > 0) config.findings.note(`a record of more than ${most} characters passes whole`);
  config.ignore(/./);
  if (!isText) return undefined;
  return role === 'sink' ? 'text' : { type: 'text', options: { 'event.grouping.enabled': true, delimiter: '\n' } };
}

function source(type: string, options: Settings, config: Config, service: Config): Settings {
  config.findings.note("its records have no header attributes, such as a message's topic or a file's name");
  return { source: { type, options, map: mapOf(config, service, 'source') } };
}

function sink(type: string, options: Settings, config: Config, service: Config): Settings {
  return { sink: { type, options, map: mapOf(config, service, 'sink'), dates: 'epoch' } };
}

/** Each as `key:value`. */
function pairsIn(config: Config, name: string): string[] {
  const pairs = config.list(name).map((entry) => [entry.text('key'), entry.text('value') ?? '']);
  return pairs.flatMap(([key, value]) => (key ? `${key}:${value}` : []));
}

/** With TLS off, its other settings are only defaults. */
function withoutTls(config: Config, prefix: string): void {
  const tls = config.within(prefix);
  tls.expect('tlsEnabled');
  tls.ignore(/./);
}

function kafkaCluster(config: Config, settings: string, more: readonly string[] = []): Settings {
  const connection = config.within('connectionConfig.connection.');
  connection.expect('securityConfig.securityOption', 'PLAINTEXT');
  const servers =
    connection.text('metadataBrokerList') ?? config.text('metadataBrokerList') ?? config.text('brokerURI');
  connection.ignore(/^securityConfig\./);
  config.expect('connectionConfig.connectionSelection', 'MANUAL');
  config.expect('provideKeytab');
  config.ignore(/^(userKeytab|userPrincipal|overrideConfigurations)$/);
  const all = [...more, ...pairsIn(config, settings)];
  return { 'bootstrap.servers': servers, 'optional.configuration': all.join() || undefined };
}

function kafkaConsumer(prefix: string, settings: string) {
  return (all: Config, service: Config): Settings => {
    const config = all.within(prefix);
    const reset = config.choose('kafkaAutoOffsetReset', { EARLIEST: [], LATEST: ['auto.offset.reset:latest'] });
    config.expect('keyCaptureMode', 'NONE');
    for (const part of ['key', 'value']) config.expect(`${part}Deserializer`, 'STRING', 'DEFAULT');
    config.ignore(
      /^(zookeeperConnect|maxBatchSize|maxWaitTime|batchWaitTime|maxRatePerPartition|numberOfThreads|timestampToSearchOffsets|timestampsEnabled|keyCapture(Attribute|Field))$/,
    );
    const topics = [...config.texts('topicList'), config.text('topic')].filter(Boolean).join();
    const options = { ...kafkaCluster(config, settings, reset), 'topic.list': topics };
    return source('kafka', { ...options, 'group.id': config.text('consumerGroup') }, config, service);
  };
}

function kafkaProducer(all: Config, service: Config): Settings {
  const config = all.within('conf.');
  config.expect('partitionStrategy', 'ROUND_ROBIN', 'RANDOM');
  config.expect('messageKeyFormat', 'STRING');
  config.expect('stringMessageKey', "${record:attribute('kafkaMessageKey')}");
  for (const part of ['key', 'value']) config.expect(`${part}Serializer`, 'STRING', 'DEFAULT');
  config.ignore(/^(partition|topicExpression|topicWhiteList|avroMessageKey)$/);
  all.expect('responseConf.sendResponseToOrigin');
  all.ignore(/^responseConf\./);
  return sink(
    'kafka',
    { ...kafkaCluster(config, 'kafkaProducerConfigs'), topic: config.text('topic') },
    config,
    service,
  );
}

function mqttBroker(all: Config): Settings {
  const config = all.within('commonConf.');
  withoutTls(config, 'tlsConfig.');
  const login = { username: config.text('username'), password: config.text('password') };
  config.ignore(/^(persistenceMechanism|dataDir|cleanSession)$/);
  return {
    url: config.text('brokerUrl'),
    'client.id': config.text('clientId'),
    'quality.of.service': config.choose('qos', { AT_MOST_ONCE: 0, AT_LEAST_ONCE: 1, EXACTLY_ONCE: 2 }),
    'keep.alive': config.take('keepAlive'),
    ...(config.take('useAuth') ? login : {}),
  };
}

function mqttSubscriber(all: Config, service: Config): Settings {
  const config = all.within('subscriberConf.');
  const options = { 'clean.session': all.take('commonConf.cleanSession'), ...mqttBroker(all) };
  return source('mqtt', { ...options, topic: config.texts('topicFilters').join() }, config, service);
}

function mqttPublisher(all: Config, service: Config): Settings {
  const config = all.within('publisherConf.');
  config.ignore(/^(topicExpression|topicWhiteList)$/);
  const options = {
    ...mqttBroker(all),
    topic: config.text('topic'),
    'message.retain': config.unless('retained', false),
  };
  return sink('mqtt', options, config, service);
}

/** What the HTTP Server and the WebSocket Server share. */
function listening(all: Config, prefix: string): { port: string; token: string | undefined } {
  const config = all.within(prefix);
  withoutTls(config, 'tlsConfigBean.');
  const ids = [config.text('appId'), ...config.list('appIds').map((entry) => entry.text('credential'))].filter(Boolean);
  if (ids.length > 1) config.findings.lack('only one application ID is supported', 'appIds');
  config.findings.note('it listens on loopback, and senders give the application ID as "Authorization: Bearer ID"');
  config.expect('spnegoConfigBean.spnegoEnabled');
  config.ignore(
    /^(maxConcurrentRequests|appIdViaQueryParamAllowed|idleTimeout|maxRequestSizeMB|serviceName|spnegoConfigBean\..*)$/,
  );
  all.ignore(/^maxRequestSizeMB$/);
  return { port: config.text('port') ?? '8000', token: ids[0] };
}

function httpServer(all: Config, service: Config): Settings {
  const { port, token } = listening(all, 'httpConfigs.');
  return source('http', { 'receiver.url': `http://127.0.0.1:${port}/`, token }, all, service);
}

function webSocketServer(all: Config, service: Config): Settings {
  all.expect('responseConfig.sendRawResponse');
  all.ignore(/^responseConfig\./);
  return source('websocket-server', listening(all, 'webSocketConfigs.'), all, service);
}

function headersOf(config: Config): string | undefined {
  return (
    pairsIn(config, 'headers')
      .map((pair) => `'${pair}'`)
      .join() || undefined
  );
}

function httpClient(all: Config, service: Config): Settings {
  const config = all.within('conf.');
  const client = config.within('client.');
  withoutTls(client, 'tlsConfig.');
  for (const flag of ['useProxy', 'useOAuth2']) client.expect(flag);
  client.expect('httpCompression', 'NONE');
  const login = {
    'basic.auth.username': client.text('basicAuth.username'),
    'basic.auth.password': client.text('basicAuth.password'),
  };
  const options = {
    'publisher.url': config.text('resourceUrl'),
    method: config.choose('httpMethod', { POST: undefined, PUT: 'PUT', PATCH: 'PATCH', DELETE: 'DELETE' }),
    headers: headersOf(config),
    ...client.choose<Settings>('authType', { NONE: {}, BASIC: login }),
  };
  client.ignore(/./);
  if (config.take('singleRequestPerBatch')) config.findings.note('each record is sent in a request of its own');
  config.expect('responseConf.sendResponseToOrigin');
  config.ignore(/^(rateLimit|maxRequestCompletionSecs|methodExpression|responseConf\..*)$/);
  return sink('http', options, config, service);
}

function webSocketClient(end: typeof sink) {
  return (all: Config, service: Config): Settings => {
    const config = all.within('conf.');
    withoutTls(config, 'tlsConfig.');
    config.expect('authType', 'NONE');
    config.ignore(/^(maxRequestCompletionSecs|maxMessageSize|basicAuth\..*)$/);
    return end('websocket', { url: config.text('resourceUrl'), headers: headersOf(config) }, config, service);
  };
}

function fileTail(all: Config, service: Config): Settings {
  const config = all.within('conf.');
  const [file, other] = config.list('fileInfos');
  if (other) config.findings.lack('only one file can be tailed', 'fileInfos');
  file?.expect('fileRollMode', 'REVERSE_COUNTER', 'DATE_YYYY_MM_DD', 'DATE_YYYY_MM', 'DATE_YYYY_MM_DD_HH');
  file?.ignore(/^(tag|patternForToken)$/);
  config.expect('postProcessing', 'NONE');
  config.ignore(/^(batchSize|maxWaitTimeSecs|allowLateDirectory|archiveDir)$/);
  return source('file', { 'file.uri': file?.text('fileFullPath') }, config, service);
}

/** As `ENDS`. */
export const TRANSPORTS: Readonly<Record<string, (config: Config, service: Config) => Settings>> = {
  KafkaDSource: kafkaConsumer('kafkaConfigBean.', 'kafkaConsumerConfigs'),
  MultiKafkaDSource: kafkaConsumer('conf.', 'kafkaOptions'),
  KafkaDTarget: kafkaProducer,
  MqttClientDSource: mqttSubscriber,
  MqttClientDTarget: mqttPublisher,
  HttpServerDPushSource: httpServer,
  HttpClientDTarget: httpClient,
  WebSocketServerDPushSource: webSocketServer,
  WebSocketClientDSource: webSocketClient(source),
  WebSocketDTarget: webSocketClient(sink),
  FileTailDSource: fileTail,
};
